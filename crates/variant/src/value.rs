//! The types of values.

use crate::metadata::Metadata;
use crate::table::Table;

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
#[allow(missing_docs, reason = "the names are those of the specification")]
pub enum Variant<'a> {
    Null,
    Boolean(bool),
    Int8(i8),
    Int16(i16),
    Int32(i32),
    Int64(i64),
    Float(f32),
    Double(f64),
    /// The digits in 4 bytes, and how many of them follow the point.
    Decimal4(i32, u8),
    /// The digits in 8 bytes, and how many of them follow the point.
    Decimal8(i64, u8),
    /// The digits in 16 bytes, and how many of them follow the point.
    Decimal16(i128, u8),
    /// Days since 1970.
    Date(i32),
    /// Microseconds since midnight.
    Time(i64),
    /// Microseconds since 1970: an instant if `utc`, else what a clock shows.
    TimestampMicros {
        ticks: i64,
        utc: bool,
    },
    /// Nanoseconds since 1970: an instant if `utc`, else what a clock shows.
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

/// A list of values.
#[derive(Clone, Copy)]
pub struct Array<'a> {
    pub(crate) metadata: Metadata<'a>,
    pub(crate) len: usize,
    pub(crate) offsets: Table<'a>,
    pub(crate) values: &'a [u8],
    /// How many arrays and objects enclose this one.
    pub(crate) depth: usize,
}

/// Named values. Some writers do not sort the names by their bytes, so no order is relied on.
#[derive(Clone, Copy)]
pub struct Object<'a> {
    /// The number in the metadata of each field's name.
    pub(crate) ids: Table<'a>,
    pub(crate) values: Array<'a>,
}
