//! The bytes of each primitive type, by its id in the specification.

use crate::value::basic_type::{PRIMITIVE, SHORT_STRING};
use crate::{Error, Variant, table};

fn fixed<const N: usize>(input: &mut &[u8]) -> Result<[u8; N], Error> {
    table::take(input, N)?.try_into().map_err(|_| Error::Truncated)
}

fn length_prefixed<'a>(input: &mut &'a [u8]) -> Result<&'a [u8], Error> {
    let len = table::number(input, 4)?;
    table::take(input, len)
}

fn checked_scale(scale: u8) -> Result<u8, Error> {
    if scale <= 38 { Ok(scale) } else { Err(Error::Scale(scale)) }
}

/// Splits a value of the primitive type `id` off the front of `input`.
pub(crate) fn take<'a>(id: u8, input: &mut &'a [u8]) -> Result<Variant<'a>, Error> {
    let scale = if let 8..=10 = id { checked_scale(fixed::<1>(input)?[0])? } else { 0 };
    Ok(match id {
        0 => Variant::Null,
        1 | 2 => Variant::Boolean(id == 1),
        3 => Variant::Int8(i8::from_le_bytes(fixed(input)?)),
        4 => Variant::Int16(i16::from_le_bytes(fixed(input)?)),
        5 => Variant::Int32(i32::from_le_bytes(fixed(input)?)),
        6 => Variant::Int64(i64::from_le_bytes(fixed(input)?)),
        7 => Variant::Double(f64::from_le_bytes(fixed(input)?)),
        8 => Variant::Decimal4(i32::from_le_bytes(fixed(input)?), scale),
        9 => Variant::Decimal8(i64::from_le_bytes(fixed(input)?), scale),
        10 => Variant::Decimal16(i128::from_le_bytes(fixed(input)?), scale),
        11 => Variant::Date(i32::from_le_bytes(fixed(input)?)),
        12 | 13 => {
            Variant::TimestampMicros { ticks: i64::from_le_bytes(fixed(input)?), utc: id == 12 }
        }
        14 => Variant::Float(f32::from_le_bytes(fixed(input)?)),
        15 => Variant::Binary(length_prefixed(input)?),
        16 => Variant::String(str::from_utf8(length_prefixed(input)?)?),
        17 => Variant::Time(i64::from_le_bytes(fixed(input)?)),
        18 | 19 => {
            Variant::TimestampNanos { ticks: i64::from_le_bytes(fixed(input)?), utc: id == 18 }
        }
        20 => Variant::Uuid(fixed(input)?),
        _ => return Err(Error::UnknownType(id)),
    })
}

/// Appends `value`, unless it is an array or an object.
pub(crate) fn write(value: &Variant<'_>, out: &mut Vec<u8>) -> Result<(), Error> {
    let size = |len| u32::try_from(len).map(u32::to_le_bytes).map_err(|_| Error::TooLarge);
    // The prefix is a decimal's scale, or the length of text or bytes.
    let (id, prefix, body): (u8, &[u8], &[u8]) = match *value {
        Variant::Null => (0, &[], &[]),
        Variant::Boolean(value) => (if value { 1 } else { 2 }, &[], &[]),
        Variant::Int8(value) => (3, &[], &value.to_le_bytes()),
        Variant::Int16(value) => (4, &[], &value.to_le_bytes()),
        Variant::Int32(value) => (5, &[], &value.to_le_bytes()),
        Variant::Int64(value) => (6, &[], &value.to_le_bytes()),
        Variant::Double(value) => (7, &[], &value.to_le_bytes()),
        Variant::Decimal4(units, scale) => (8, &[checked_scale(scale)?], &units.to_le_bytes()),
        Variant::Decimal8(units, scale) => (9, &[checked_scale(scale)?], &units.to_le_bytes()),
        Variant::Decimal16(units, scale) => (10, &[checked_scale(scale)?], &units.to_le_bytes()),
        Variant::Date(days) => (11, &[], &days.to_le_bytes()),
        Variant::TimestampMicros { ticks, utc } => {
            (if utc { 12 } else { 13 }, &[], &ticks.to_le_bytes())
        }
        Variant::Float(value) => (14, &[], &value.to_le_bytes()),
        Variant::Binary(bytes) => (15, &size(bytes.len())?, bytes),
        Variant::String(text) if text.len() < 64 => {
            out.push((text.len() as u8) << 2 | SHORT_STRING);
            out.extend_from_slice(text.as_bytes());
            return Ok(());
        }
        Variant::String(text) => (16, &size(text.len())?, text.as_bytes()),
        Variant::Time(micros) => (17, &[], &micros.to_le_bytes()),
        Variant::TimestampNanos { ticks, utc } => {
            (if utc { 18 } else { 19 }, &[], &ticks.to_le_bytes())
        }
        Variant::Uuid(ref bytes) => (20, &[], bytes),
        Variant::Array(_) | Variant::Object(_) => return Ok(()),
    };
    out.push(id << 2 | PRIMITIVE);
    out.extend_from_slice(prefix);
    out.extend_from_slice(body);
    Ok(())
}
