//! `ARROW:schema`: the Arrow schema that the data had before it was written.
//!
//! The flatbuffer is read in place, so that only the wanted fields are ever converted.

use arrow_ipc as ipc;
use arrow_schema::{DataType, FieldRef, TimeUnit};
use flatbuffers::{ForwardsUOffset, Vector, VerifierOptions};
use lamella_schema::{Field, MAX_DEPTH};

type Tables<'a, T> = Vector<'a, ForwardsUOffset<T>>;

/// The IPC message in a hint.
pub(crate) fn decode(base64: &[u8]) -> Option<Vec<u8>> {
    let decoded = base64_simd::STANDARD.decode_to_vec(base64);
    decoded.or_else(|_| base64_simd::forgiving_decode_to_vec(base64)).ok()
}

#[derive(Clone, Copy)]
pub(crate) struct SchemaHint<'a>(ipc::Schema<'a>);

impl<'a> SchemaHint<'a> {
    /// `None` unless `message` is a valid schema with as many fields as `root` has.
    pub fn parse(message: &'a [u8], root: Field<'_>) -> Option<Self> {
        // Tables can share their parts, which would let a small message stand for a vast one.
        let limits = VerifierOptions {
            max_depth: MAX_DEPTH + 4,
            max_tables: message.len(),
            max_apparent_size: message.len().saturating_mul(64),
            ..VerifierOptions::default()
        };
        // A continuation marker and a length, a length alone, or nothing precedes the flatbuffer.
        let starts: &[usize] = if message.starts_with(&[0xFF; 4]) { &[8] } else { &[4, 0] };
        let schema = starts.iter().find_map(|&start| {
            ipc::root_as_message_with_opts(&limits, message.get(start..)?).ok()?.header_as_schema()
        })?;
        (schema.fields()?.len() == root.children().len()).then_some(Self(schema))
    }

    pub fn field(self, field: Field<'_>) -> Option<Hint<'a>> {
        Hint::at(self.0.fields()?, field.position())?.named_as(field)
    }

    pub fn metadata(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        entries(self.0.custom_metadata())
    }
}

/// What one field was.
#[derive(Clone, Copy)]
pub(crate) struct Hint<'a>(ipc::Field<'a>);

impl<'a> Hint<'a> {
    fn at(fields: Tables<'a, ipc::Field<'a>>, position: usize) -> Option<Self> {
        let field = (position < fields.len()).then(|| fields.get(position))?;
        match field.type_type() {
            // Runs are expanded on writing: what is stored are their values.
            ipc::Type::RunEndEncoded => Self::at(field.children()?, 1),
            _ => Some(Self(field)),
        }
    }

    /// A tool that renames or reorders columns may leave the old hint behind.
    fn named_as(self, field: Field<'_>) -> Option<Self> {
        (self.0.name().unwrap_or_default() == field.name()).then_some(self)
    }

    /// The child at `position`, if this is a struct of `len` fields.
    pub fn child(self, position: usize, len: usize) -> Option<Self> {
        let children = self.0.children().filter(|children| children.len() == len)?;
        Self::at(children, position).filter(|_| self.0.type_type() == ipc::Type::Struct_)
    }

    /// The hint for `member` of the struct `group`.
    pub fn member(self, group: Field<'_>, member: Field<'_>) -> Option<Self> {
        self.child(member.position(), group.children().len())?.named_as(member)
    }

    /// A list's element or a map's entries. Their names differ between Arrow and Parquet.
    pub fn element(self) -> Option<Self> {
        use ipc::Type as T;
        match self.0.type_type() {
            T::List | T::LargeList | T::FixedSizeList | T::ListView | T::LargeListView | T::Map => {
                Self::at(self.0.children()?, 0)
            }
            _ => None,
        }
    }

    /// A list of `element` in the layout that this had, if it was a list.
    pub fn list_of(self, element: FieldRef) -> Option<DataType> {
        Some(match self.0.type_type() {
            ipc::Type::List => DataType::List(element),
            ipc::Type::LargeList => DataType::LargeList(element),
            ipc::Type::ListView => DataType::ListView(element),
            ipc::Type::LargeListView => DataType::LargeListView(element),
            _ => {
                let size = self.0.type_as_fixed_size_list()?.listSize();
                (size >= 0).then_some(DataType::FixedSizeList(element, size))?
            }
        })
    }

    /// A map of `entries`, sorted as this was, if it was a map.
    pub fn map_of(self, entries: FieldRef) -> Option<DataType> {
        Some(DataType::Map(entries, self.0.type_as_map()?.keysSorted()))
    }

    /// The keys to use if this was a dictionary. A chunk can have more distinct values than any
    /// of the batches it was written from, so narrow keys are widened unless `narrow`.
    pub fn dictionary_keys(self, narrow: bool) -> Option<DataType> {
        let keys = self.0.dictionary()?.indexType().and_then(integer);
        Some(
            keys.filter(|keys| narrow || keys.primitive_width() >= Some(4))
                .unwrap_or(DataType::Int32),
        )
    }

    pub fn is_ordered(self) -> bool {
        self.0.dictionary().is_some_and(|dictionary| dictionary.isOrdered())
    }

    pub fn metadata(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        entries(self.0.custom_metadata())
    }

    /// The type of a leaf, or of its dictionary's values.
    pub fn value_type(self) -> Option<DataType> {
        let field = self.0;
        Some(match field.type_type() {
            ipc::Type::Null => DataType::Null,
            ipc::Type::Bool => DataType::Boolean,
            ipc::Type::Int => integer(field.type_as_int()?)?,
            ipc::Type::FloatingPoint => match field.type_as_floating_point()?.precision() {
                ipc::Precision::HALF => DataType::Float16,
                ipc::Precision::SINGLE => DataType::Float32,
                _ => DataType::Float64,
            },
            ipc::Type::Utf8 => DataType::Utf8,
            ipc::Type::LargeUtf8 => DataType::LargeUtf8,
            ipc::Type::Utf8View => DataType::Utf8View,
            ipc::Type::Binary => DataType::Binary,
            ipc::Type::LargeBinary => DataType::LargeBinary,
            ipc::Type::BinaryView => DataType::BinaryView,
            ipc::Type::FixedSizeBinary => {
                DataType::FixedSizeBinary(field.type_as_fixed_size_binary()?.byteWidth())
            }
            ipc::Type::Decimal => decimal(field.type_as_decimal()?)?,
            ipc::Type::Date => match field.type_as_date()?.unit() {
                ipc::DateUnit::DAY => DataType::Date32,
                _ => DataType::Date64,
            },
            ipc::Type::Time => match time_unit(field.type_as_time()?.unit())? {
                unit @ (TimeUnit::Second | TimeUnit::Millisecond) => DataType::Time32(unit),
                unit => DataType::Time64(unit),
            },
            ipc::Type::Timestamp => {
                let timestamp = field.type_as_timestamp()?;
                let zone = timestamp.timezone().filter(|zone| !zone.is_empty());
                DataType::Timestamp(time_unit(timestamp.unit())?, zone.map(Into::into))
            }
            ipc::Type::Duration => DataType::Duration(time_unit(field.type_as_duration()?.unit())?),
            _ => return None,
        })
    }
}

fn entries<'a>(
    metadata: Option<Tables<'a, ipc::KeyValue<'a>>>,
) -> impl Iterator<Item = (&'a str, &'a str)> {
    metadata.into_iter().flatten().filter_map(|entry| Some((entry.key()?, entry.value()?)))
}

fn integer(int: ipc::Int<'_>) -> Option<DataType> {
    crate::leaf::integer(int.bitWidth(), int.is_signed())
}

fn decimal(decimal: ipc::Decimal<'_>) -> Option<DataType> {
    let of_width = match decimal.bitWidth() {
        32 => DataType::Decimal32,
        64 => DataType::Decimal64,
        128 => DataType::Decimal128,
        256 => DataType::Decimal256,
        _ => return None,
    };
    Some(of_width(decimal.precision().try_into().ok()?, decimal.scale().try_into().ok()?))
}

fn time_unit(unit: ipc::TimeUnit) -> Option<TimeUnit> {
    match unit {
        ipc::TimeUnit::SECOND => Some(TimeUnit::Second),
        ipc::TimeUnit::MILLISECOND => Some(TimeUnit::Millisecond),
        ipc::TimeUnit::MICROSECOND => Some(TimeUnit::Microsecond),
        ipc::TimeUnit::NANOSECOND => Some(TimeUnit::Nanosecond),
        _ => None,
    }
}
