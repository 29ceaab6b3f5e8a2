//! Constants, as they were written. They get a type when they meet a column.

use std::fmt;

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, TimeZone};

/// A constant in a filter. Rust's numbers, strings and bytes and chrono's types convert into it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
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
    /// A number that stands for the nearest 64-bit float. Against a narrower float it is not rounded
    /// again, so `0.1` does not equal the 32-bit float that is nearest to it.
    Double(String),
    /// A date, such as `2024-01-31`.
    Date(String),
    /// A date and time, with or without an offset, such as `2024-01-31 13:45:00+01:00`.
    Timestamp(String),
    /// A length of time in ISO 8601, such as `PT2.5S` or `-P1DT2H`.
    Duration(String),
}

impl Literal {
    /// A [`Literal::Duration`] of so many nanoseconds.
    pub(crate) fn duration(nanoseconds: i128) -> Self {
        let sign = if nanoseconds < 0 { "-" } else { "" };
        let whole = nanoseconds.unsigned_abs() / 1_000_000_000;
        let fraction = nanoseconds.unsigned_abs() % 1_000_000_000;
        let seconds = format!("{whole}.{fraction:09}");
        let seconds = seconds.trim_end_matches('0').trim_end_matches('.');
        Self::Duration(format!("{sign}PT{seconds}S"))
    }

    /// The literal as the text of a value. `None` for null and for bytes.
    pub(crate) fn as_text(&self) -> Option<&str> {
        match self {
            Self::Null | Self::Bytes(_) => None,
            Self::Boolean(value) => Some(if *value { "true" } else { "false" }),
            Self::Number(text)
            | Self::Text(text)
            | Self::Double(text)
            | Self::Date(text)
            | Self::Timestamp(text)
            | Self::Duration(text) => Some(text),
        }
    }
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
    &str, &String, String, NaiveTime => |value| Self::Text(value.to_string());
    NaiveDate => |value| Self::Date(value.to_string());
    NaiveDateTime => |value| Self::Timestamp(value.to_string());
    TimeDelta => |value| Self::duration(i128::from(value.num_seconds()) * 1_000_000_000 + i128::from(value.subsec_nanos()));
    std::time::Duration => |value| Self::duration(value.as_nanos() as i128);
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
        Self::Timestamp(value.to_rfc3339())
    }
}

impl<T: Into<Literal>> From<Option<T>> for Literal {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |text: &str| format!("'{}'", text.replace('\'', "''"));
        match self {
            Self::Null => f.write_str("NULL"),
            Self::Boolean(value) => f.write_str(if *value { "TRUE" } else { "FALSE" }),
            Self::Number(digits) if digits.contains(char::is_numeric) => f.write_str(digits),
            Self::Number(text) | Self::Text(text) => f.write_str(&quoted(text)),
            Self::Double(text) => write!(f, "{}::DOUBLE", quoted(text)),
            Self::Date(text) => write!(f, "DATE {}", quoted(text)),
            Self::Timestamp(text) => write!(f, "TIMESTAMP {}", quoted(text)),
            Self::Duration(text) => write!(f, "INTERVAL {}", quoted(text)),
            Self::Bytes(bytes) => {
                f.write_str("X'")?;
                for byte in bytes {
                    write!(f, "{byte:02x}")?;
                }
                f.write_str("'")
            }
        }
    }
}
