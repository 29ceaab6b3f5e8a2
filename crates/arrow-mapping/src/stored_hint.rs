//! `ARROW:schema`: the Arrow schema that the data had before it was written.
//!
//! The hint is read in place, so that only the wanted fields are ever converted. The numbers below
//! are those of Arrow's `Message.fbs` and `Schema.fbs`.

use arrow_schema::{DataType, FieldRef, IntervalUnit, TimeUnit};
use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD};
use lamella_schema::Field;

use crate::flatbuffer::{Flatbuffer, Table, Tables};

const MESSAGE_HEADER_TYPE: usize = 1;
const MESSAGE_HEADER: usize = 2;
const HEADER_IS_SCHEMA: u8 = 1;

const SCHEMA_FIELDS: usize = 1;
const SCHEMA_METADATA: usize = 2;

const FIELD_NAME: usize = 0;
const FIELD_KIND: usize = 2;
const FIELD_TYPE: usize = 3;
const FIELD_DICTIONARY: usize = 4;
const FIELD_CHILDREN: usize = 5;
const FIELD_METADATA: usize = 6;

const DICTIONARY_INDEX_TYPE: usize = 1;
const DICTIONARY_IS_ORDERED: usize = 2;

/// The members of the union `Type`.
mod kind {
    pub const NULL: u8 = 1;
    pub const INT: u8 = 2;
    pub const FLOATING_POINT: u8 = 3;
    pub const BINARY: u8 = 4;
    pub const UTF8: u8 = 5;
    pub const BOOL: u8 = 6;
    pub const DECIMAL: u8 = 7;
    pub const DATE: u8 = 8;
    pub const TIME: u8 = 9;
    pub const TIMESTAMP: u8 = 10;
    pub const INTERVAL: u8 = 11;
    pub const LIST: u8 = 12;
    pub const STRUCT: u8 = 13;
    pub const FIXED_SIZE_BINARY: u8 = 15;
    pub const FIXED_SIZE_LIST: u8 = 16;
    pub const MAP: u8 = 17;
    pub const DURATION: u8 = 18;
    pub const LARGE_BINARY: u8 = 19;
    pub const LARGE_UTF8: u8 = 20;
    pub const LARGE_LIST: u8 = 21;
    pub const RUN_END_ENCODED: u8 = 22;
    pub const BINARY_VIEW: u8 = 23;
    pub const UTF8_VIEW: u8 = 24;
    pub const LIST_VIEW: u8 = 25;
    pub const LARGE_LIST_VIEW: u8 = 26;
}

/// The IPC message in a hint. Some writers break its lines or leave out the padding.
pub(crate) fn decode(base64: &[u8]) -> Option<Vec<u8>> {
    if let Ok(message) = BASE64_STANDARD.decode(base64) {
        return Some(message);
    }
    let mut digits = base64.to_vec();
    digits.retain(|&byte| !byte.is_ascii_whitespace() && byte != b'=');
    BASE64_STANDARD_NO_PAD.decode(digits).ok()
}

/// What the whole schema was.
#[derive(Clone, Copy)]
pub(crate) struct SchemaHint<'a>(Table<'a>);

impl<'a> SchemaHint<'a> {
    /// `None` unless `message` is a schema with as many fields as `root` has.
    pub fn parse(message: &'a Flatbuffer<'a>, root: Field<'_>) -> Option<Self> {
        // A continuation marker and a length, a length alone, or nothing precedes the flatbuffer.
        [8, 4, 0].into_iter().find_map(|start| {
            let message = message.table_from(start)?;
            let schema = message.table(MESSAGE_HEADER)?;
            let fits = message.byte(MESSAGE_HEADER_TYPE)? == HEADER_IS_SCHEMA
                && schema.tables(SCHEMA_FIELDS)?.len() == root.children().len();
            fits.then_some(Self(schema))
        })
    }

    pub fn field(self, field: Field<'_>) -> Option<StoredHint<'a>> {
        StoredHint::at(self.0.tables(SCHEMA_FIELDS)?, field.position())?.named_as(field)
    }

    pub fn metadata(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        key_values(self.0.tables(SCHEMA_METADATA))
    }
}

/// What one field was.
#[derive(Clone, Copy)]
pub(crate) struct StoredHint<'a> {
    field: Table<'a>,
    /// The same table, unless the field was run-end encoded. Runs are expanded on writing, so what
    /// is stored has the type of their values.
    values: Table<'a>,
}

impl<'a> StoredHint<'a> {
    fn at(fields: Tables<'a>, position: usize) -> Option<Self> {
        let field = fields.get(position)?;
        let values = match field.byte(FIELD_KIND)? {
            kind::RUN_END_ENCODED => field.tables(FIELD_CHILDREN)?.get(1)?,
            _ => field,
        };
        Some(Self { field, values })
    }

    fn kind(self) -> u8 {
        self.values.byte(FIELD_KIND).unwrap_or_default()
    }

    /// A tool that renames or reorders columns may leave the old hint behind.
    fn named_as(self, field: Field<'_>) -> Option<Self> {
        let name = self.field.string(FIELD_NAME).unwrap_or_default();
        (name == field.name()).then_some(self)
    }

    /// The child at `position`, if this is a struct of `len` fields.
    pub fn child(self, position: usize, len: usize) -> Option<Self> {
        let children = self.values.tables(FIELD_CHILDREN)?;
        if self.kind() != kind::STRUCT || children.len() != len {
            return None;
        }
        Self::at(children, position)
    }

    /// The hint for `member` of the struct `group`.
    pub fn member(self, group: Field<'_>, member: Field<'_>) -> Option<Self> {
        self.child(member.position(), group.children().len())?.named_as(member)
    }

    /// A list's element or a map's entries. Their names differ between Arrow and Parquet.
    pub fn element(self) -> Option<Self> {
        use kind::{FIXED_SIZE_LIST, LARGE_LIST, LARGE_LIST_VIEW, LIST, LIST_VIEW, MAP};
        match self.kind() {
            LIST | LARGE_LIST | FIXED_SIZE_LIST | LIST_VIEW | LARGE_LIST_VIEW | MAP => {
                Self::at(self.values.tables(FIELD_CHILDREN)?, 0)
            }
            _ => None,
        }
    }

    /// A list of `element` in the layout that this had, if it was a list.
    pub fn list_of(self, element: FieldRef) -> Option<DataType> {
        match self.kind() {
            kind::LIST => Some(DataType::List(element)),
            kind::LARGE_LIST => Some(DataType::LargeList(element)),
            kind::LIST_VIEW => Some(DataType::ListView(element)),
            kind::LARGE_LIST_VIEW => Some(DataType::LargeListView(element)),
            kind::FIXED_SIZE_LIST => {
                let size = self.values.table(FIELD_TYPE)?.int(0).unwrap_or(0);
                (size >= 0).then_some(DataType::FixedSizeList(element, size))
            }
            _ => None,
        }
    }

    /// A map of `entries`, sorted as this was, if it was a map.
    pub fn map_of(self, entries: FieldRef) -> Option<DataType> {
        let keys_are_sorted = self.values.table(FIELD_TYPE)?.flag(0);
        (self.kind() == kind::MAP).then_some(DataType::Map(entries, keys_are_sorted))
    }

    /// The type of the keys, if this was a dictionary.
    pub fn dictionary_keys(self) -> Option<DataType> {
        let keys = self.values.table(FIELD_DICTIONARY)?.table(DICTIONARY_INDEX_TYPE);
        Some(keys.and_then(hinted_integer).unwrap_or(DataType::Int32))
    }

    pub fn is_ordered(self) -> bool {
        let dictionary = self.values.table(FIELD_DICTIONARY);
        dictionary.is_some_and(|dictionary| dictionary.flag(DICTIONARY_IS_ORDERED))
    }

    pub fn metadata(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        key_values(self.field.tables(FIELD_METADATA))
    }

    /// The type of a leaf, or of its dictionary's values.
    pub fn value_type(self) -> Option<DataType> {
        // The first field of most types is a unit or a size. Each type has its own default.
        let details = self.values.table(FIELD_TYPE)?;
        let unit = details.short(0);
        Some(match self.kind() {
            kind::NULL => DataType::Null,
            kind::BOOL => DataType::Boolean,
            kind::INT => hinted_integer(details)?,
            kind::FLOATING_POINT => match unit.unwrap_or(0) {
                0 => DataType::Float16,
                1 => DataType::Float32,
                _ => DataType::Float64,
            },
            kind::UTF8 => DataType::Utf8,
            kind::LARGE_UTF8 => DataType::LargeUtf8,
            kind::UTF8_VIEW => DataType::Utf8View,
            kind::BINARY => DataType::Binary,
            kind::LARGE_BINARY => DataType::LargeBinary,
            kind::BINARY_VIEW => DataType::BinaryView,
            kind::FIXED_SIZE_BINARY => DataType::FixedSizeBinary(details.int(0).unwrap_or(0)),
            kind::DECIMAL => decimal(details)?,
            kind::DATE if unit == Some(0) => DataType::Date32,
            kind::DATE => DataType::Date64,
            kind::TIME => match time_unit(unit.unwrap_or(1))? {
                unit @ (TimeUnit::Second | TimeUnit::Millisecond) => DataType::Time32(unit),
                unit => DataType::Time64(unit),
            },
            kind::TIMESTAMP => {
                let zone = details.string(1).filter(|zone| !zone.is_empty());
                DataType::Timestamp(time_unit(unit.unwrap_or(0))?, zone.map(Into::into))
            }
            kind::DURATION => DataType::Duration(time_unit(unit.unwrap_or(1))?),
            kind::INTERVAL if unit == Some(2) => DataType::Interval(IntervalUnit::MonthDayNano),
            _ => return None,
        })
    }
}

fn key_values<'a>(entries: Option<Tables<'a>>) -> impl Iterator<Item = (&'a str, &'a str)> {
    let entries = entries.into_iter().flat_map(Tables::iter);
    entries.filter_map(|entry| Some((entry.string(0)?, entry.string(1)?)))
}

/// The Arrow integer of `bit_width` bits, if there is one.
pub(crate) fn integer(bit_width: i32, is_signed: bool) -> Option<DataType> {
    let (signed, unsigned) = match bit_width {
        8 => (DataType::Int8, DataType::UInt8),
        16 => (DataType::Int16, DataType::UInt16),
        32 => (DataType::Int32, DataType::UInt32),
        64 => (DataType::Int64, DataType::UInt64),
        _ => return None,
    };
    Some(if is_signed { signed } else { unsigned })
}

fn hinted_integer(details: Table<'_>) -> Option<DataType> {
    integer(details.int(0)?, details.flag(1))
}

fn decimal(details: Table<'_>) -> Option<DataType> {
    let precision = details.int(0).unwrap_or(0).try_into().ok()?;
    let scale = details.int(1).unwrap_or(0).try_into().ok()?;
    match details.int(2).unwrap_or(128) {
        32 => Some(DataType::Decimal32(precision, scale)),
        64 => Some(DataType::Decimal64(precision, scale)),
        128 => Some(DataType::Decimal128(precision, scale)),
        256 => Some(DataType::Decimal256(precision, scale)),
        _ => None,
    }
}

fn time_unit(number: i16) -> Option<TimeUnit> {
    match number {
        0 => Some(TimeUnit::Second),
        1 => Some(TimeUnit::Millisecond),
        2 => Some(TimeUnit::Microsecond),
        3 => Some(TimeUnit::Nanosecond),
        _ => None,
    }
}
