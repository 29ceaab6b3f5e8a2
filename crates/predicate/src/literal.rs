//! Constants, as they were written. They get a type when they meet a column.

use std::fmt;

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, TimeZone};

/// A constant in a filter. Rust's numbers, strings and bytes and chrono's types convert into it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Literal {
    /// SQL's `NULL`. No comparison with it is true or false.
    Null,
    /// `TRUE` or `FALSE`.
    Boolean(bool),
    /// A number in decimal notation, such as `-12.5e3`, or `NaN` or `inf`. No digit is lost.
    Number(String),
    /// Text, which may spell a number, an ISO 8601 date or time, or a UUID.
    Text(String),
    /// Raw bytes.
    Bytes(Vec<u8>),
}

macro_rules! literals {
    ($($($type:ty),+ => |$value:ident| $literal:expr;)+) => {$($(
        impl From<$type> for Literal {
            fn from($value: $type) -> Self {
                $literal
            }
        }
    )+)+};
}

literals! {
    bool => |value| Self::Boolean(value);
    i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize => |value| Self::Number(value.to_string());
    // The shortest form of a large whole float pads it with zeros in place of its real digits.
    f32, f64 => |value| Self::Number(if value.fract() == 0.0 { format!("{value:.0}") } else { value.to_string() });
    &str, &String, String, NaiveDate, NaiveTime, NaiveDateTime => |value| Self::Text(value.to_string());
    &[u8] => |value| Self::Bytes(value.into());
    Vec<u8> => |value| Self::Bytes(value);
}

impl<const N: usize> From<&[u8; N]> for Literal {
    fn from(value: &[u8; N]) -> Self {
        Self::Bytes(value.into())
    }
}

impl<Zone: TimeZone> From<DateTime<Zone>> for Literal {
    fn from(value: DateTime<Zone>) -> Self {
        Self::Text(value.to_rfc3339())
    }
}

impl<T: Into<Literal>> From<Option<T>> for Literal {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("NULL"),
            Self::Boolean(value) => f.write_str(if *value { "TRUE" } else { "FALSE" }),
            Self::Number(digits) if digits.contains(char::is_numeric) => f.write_str(digits),
            Self::Number(text) | Self::Text(text) => write!(f, "'{}'", text.replace('\'', "''")),
            Self::Bytes(bytes) => write!(f, "X'{}'", hex::encode(bytes)),
        }
    }
}
