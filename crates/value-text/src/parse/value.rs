//! One text as a value of one field's type.

use std::borrow::Cow;

use arrow_schema::{DataType, Field, TimeUnit};
use half::f16;

use super::bytes::{binary, uuid};
use super::error::Error;
use super::number::{Units, boolean, decimal, has_digits};
use super::period::Period;
use super::time::{Clock, Moment};
use crate::calendar::{DAY, nanoseconds};
use crate::extension;

/// What a text stands for in a column.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// A boolean.
    Boolean(bool),
    /// An integer, an unscaled decimal, or a count of the units of a date, time or duration.
    Units(Units),
    /// The float of the column's width that is nearest to the text.
    Float {
        /// The float's bits, in the low 16, 32 or 64.
        bits: u64,
        /// Whether the float is an infinity though the text is a finite number.
        has_overflowed: bool,
    },
    /// Text, binary or a UUID.
    Bytes(Cow<'a, [u8]>),
    /// An interval.
    Period(Period),
}

/// Reads `text` as a value of `field`, or of its entries if it is a dictionary. White space around
/// anything but text and binary is ignored.
pub fn value<'a>(text: &'a str, field: &Field) -> Result<Value<'a>, Error> {
    use DataType::*;

    let trimmed = text.trim();
    Ok(match *value_type(field) {
        Utf8 | LargeUtf8 | Utf8View => Value::Bytes(text.as_bytes().into()),
        FixedSizeBinary(16) if extension::is_uuid(field) => bytes(uuid(text)?.into()),
        FixedSizeBinary(width) => bytes(fixed_binary(text, width as usize)),
        Binary | LargeBinary | BinaryView => bytes(binary(text)),
        Boolean => Value::Boolean(boolean(trimmed)?),
        Float16 => {
            let float = f16::from_f64(trimmed.parse().map_err(|_| Error::NotANumber)?);
            float_value(float.to_bits().into(), float.is_infinite(), trimmed)
        }
        Float32 => {
            let float: f32 = trimmed.parse().map_err(|_| Error::NotANumber)?;
            float_value(float.to_bits().into(), float.is_infinite(), trimmed)
        }
        Float64 => {
            let float: f64 = trimmed.parse().map_err(|_| Error::NotANumber)?;
            float_value(float.to_bits(), float.is_infinite(), trimmed)
        }
        Interval(_) => Value::Period(Period::parse(trimmed.as_bytes())?),
        _ => Value::Units(units(trimmed, field)?),
    })
}

/// The type of a dictionary's entries, or any other type itself.
pub(super) fn value_type(field: &Field) -> &DataType {
    match field.data_type() {
        DataType::Dictionary(_, entries) => entries,
        other => other,
    }
}

fn bytes(bytes: Vec<u8>) -> Value<'static> {
    Value::Bytes(bytes.into())
}

fn float_value(bits: u64, is_infinite: bool, text: &str) -> Value<'static> {
    Value::Float { bits, has_overflowed: is_infinite && has_digits(text) }
}

/// The width tells hexadecimal from text. Many writers store a UUID without saying that it is one.
fn fixed_binary(text: &str, width: usize) -> Vec<u8> {
    if width == 16
        && let Ok(uuid) = uuid(text)
    {
        return uuid.into();
    }
    let bytes = binary(text);
    if bytes.len() != width && text.len() == width { text.into() } else { bytes }
}

fn units(text: &str, field: &Field) -> Result<Units, Error> {
    use DataType::*;

    match value_type(field) {
        Date32 => moment(text, DAY, None),
        Date64 => moment(text, nanoseconds(TimeUnit::Millisecond), None),
        Timestamp(unit, zone) => moment(text, nanoseconds(*unit), zone.as_deref()),
        Time32(unit) | Time64(unit) => {
            let clock = Clock::parse(text.as_bytes())?;
            Ok(Units::of_nanoseconds(clock.nanoseconds, clock.is_exact, nanoseconds(*unit)))
        }
        Duration(unit) => decimal(text, 0).or_else(|_| duration(text, *unit)),
        Decimal32(_, scale) | Decimal64(_, scale) | Decimal128(_, scale) | Decimal256(_, scale) => {
            match (decimal(text, *scale), extension::wide_timestamp_is_utc(field)) {
                (Err(_), Some(is_utc)) => moment(text, 1, is_utc.then_some("UTC")),
                (number, _) => number,
            }
        }
        integer if integer.is_integer() => decimal(text, 0),
        _ => Err(Error::UnsupportedType),
    }
}

fn moment(text: &str, unit: i64, zone: Option<&str>) -> Result<Units, Error> {
    let moment = Moment::parse(text.as_bytes())?;
    Ok(Units::of_nanoseconds(moment.nanoseconds_in(zone)?, moment.is_exact(), unit))
}

fn duration(text: &str, unit: TimeUnit) -> Result<Units, Error> {
    let period = Period::parse(text.as_bytes())?;
    if period.months != 0 {
        return Err(Error::NotAPeriod);
    }
    let total = period.days * i128::from(DAY) + period.nanoseconds;
    Ok(Units::of_nanoseconds(total, period.is_exact, nanoseconds(unit)))
}
