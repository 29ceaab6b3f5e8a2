use crate::{Array, Error, MAX_DEPTH, Metadata, Object, primitive, table};

/// The low two bits of a value's first byte.
pub(crate) mod basic_type {
    pub const PRIMITIVE: u8 = 0;
    pub const SHORT_STRING: u8 = 1;
    pub const OBJECT: u8 = 2;
    pub const ARRAY: u8 = 3;
}

/// One value, borrowed from its bytes. Values are equal if their types and contents are.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Variant<'a> {
    Null,
    Boolean(bool),
    Int8(i8),
    Int16(i16),
    Int32(i32),
    Int64(i64),
    Float(f32),
    Double(f64),
    /// The digits, and how many of them follow the point.
    Decimal4(i32, u8),
    Decimal8(i64, u8),
    Decimal16(i128, u8),
    /// Days since 1970.
    Date(i32),
    /// Microseconds since midnight.
    Time(i64),
    /// Since 1970: an instant if `utc`, else what a clock shows.
    TimestampMicros {
        ticks: i64,
        utc: bool,
    },
    TimestampNanos {
        ticks: i64,
        utc: bool,
    },
    Binary(&'a [u8]),
    String(&'a str),
    Uuid([u8; 16]),
    Array(Array<'a>),
    Object(Object<'a>),
}

impl<'a> Variant<'a> {
    /// Reads the outermost level of `value`. What is nested in it is read when it is asked for.
    #[inline]
    pub fn new(metadata: &'a [u8], value: &'a [u8]) -> Result<Self, Error> {
        Self::with_metadata(Metadata::parse(metadata)?.0, value)
    }

    /// The same, for values that share their metadata.
    #[inline]
    pub fn with_metadata(metadata: Metadata<'a>, mut value: &'a [u8]) -> Result<Self, Error> {
        Self::take(metadata, &mut value, 0)
    }

    /// Splits one value off the front of `input`.
    pub(crate) fn take(
        metadata: Metadata<'a>,
        input: &mut &'a [u8],
        depth: usize,
    ) -> Result<Self, Error> {
        if depth > MAX_DEPTH {
            return Err(Error::TooDeep);
        }
        let first = table::take(input, 1)?[0];
        let header = first >> 2;
        match first & 3 {
            basic_type::PRIMITIVE => primitive::take(header, input),
            basic_type::SHORT_STRING => {
                Ok(Self::String(str::from_utf8(table::take(input, header.into())?)?))
            }
            basic_type::OBJECT => Object::take(metadata, header, input, depth).map(Self::Object),
            _ => Array::take(metadata, header, input, depth).map(Self::Array),
        }
    }

    /// Checks all that is nested in the value.
    pub fn validate(&self) -> Result<(), Error> {
        match self {
            Self::Array(array) => array.iter().try_for_each(|element| element?.validate()),
            Self::Object(object) => {
                object.check_names()?;
                object.iter().try_for_each(|field| field?.1.validate())
            }
            _ => Ok(()),
        }
    }
}
