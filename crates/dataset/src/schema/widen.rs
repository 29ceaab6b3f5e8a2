//! The narrowest type that holds the values of two others.

use arrow_schema::DataType::{self, *};
use arrow_schema::{DECIMAL128_MAX_PRECISION, DECIMAL256_MAX_PRECISION};

/// The wider of two different types that have no children.
///
/// A few values do not fit even so: a 64-bit integer may have no equal among floats or signed
/// integers, and a far date none in a finer unit. Converting such a value is an error.
pub(super) fn wider_type(first: &DataType, second: &DataType) -> Option<DataType> {
    let widest_of = |narrow_to_wide: &[DataType]| {
        let rank = |data_type| narrow_to_wide.iter().position(|other| other == data_type);
        Some(narrow_to_wide[rank(first)?.max(rank(second)?)].clone())
    };
    let is_float_or_integer =
        |data_type: &DataType| data_type.is_floating() || data_type.is_integer();
    match (first, second) {
        (Utf8 | LargeUtf8 | Utf8View, _) => widest_of(&[Utf8, LargeUtf8, Utf8View]),
        (Binary | LargeBinary | BinaryView, _) => widest_of(&[Binary, LargeBinary, BinaryView]),
        (Date32 | Date64, _) => widest_of(&[Date32, Date64]),
        // A zone says how to show a moment, not which it is. Without one there is no moment.
        (Timestamp(unit, zone), Timestamp(other, other_zone)) => (zone.is_some()
            == other_zone.is_some())
        .then(|| Timestamp(*unit.max(other), zone.clone())),
        (Duration(unit), Duration(other)) => Some(Duration(*unit.max(other))),
        (Time32(unit) | Time64(unit), Time32(other) | Time64(other)) => {
            Some(if unit < other { second.clone() } else { first.clone() })
        }
        _ if first.is_integer() && second.is_integer() => wider_integer(first, second),
        _ if first.is_floating() && second.is_floating() => widest_of(&[Float16, Float32, Float64]),
        // pandas writes a column of integers as floats once it has a null.
        _ if is_float_or_integer(first) && is_float_or_integer(second) => Some(Float64),
        _ => wider_decimal(digits(first)?, digits(second)?),
    }
}

fn wider_integer(first: &DataType, second: &DataType) -> Option<DataType> {
    let is_signed = first.is_signed_integer() || second.is_signed_integer();
    let bytes_needed = |data_type: &DataType| {
        let needs_sign_bit = is_signed && data_type.is_unsigned_integer();
        Some(data_type.primitive_width()? * if needs_sign_bit { 2 } else { 1 })
    };
    Some(match (bytes_needed(first)?.max(bytes_needed(second)?), is_signed) {
        (2, true) => Int16,
        (4, true) => Int32,
        (_, true) => Int64,
        (2, false) => UInt16,
        (4, false) => UInt32,
        (_, false) => UInt64,
    })
}

/// How many decimal digits a type has on each side of the point.
#[derive(Clone, Copy)]
struct Digits {
    whole: i16,
    fraction: i16,
}

fn digits(data_type: &DataType) -> Option<Digits> {
    let (precision, scale) = match *data_type {
        Decimal32(precision, scale)
        | Decimal64(precision, scale)
        | Decimal128(precision, scale)
        | Decimal256(precision, scale) => (precision, scale),
        Int8 | UInt8 => (3, 0),
        Int16 | UInt16 => (5, 0),
        Int32 | UInt32 => (10, 0),
        Int64 => (19, 0),
        UInt64 => (20, 0),
        _ => return None,
    };
    Some(Digits { whole: i16::from(precision) - i16::from(scale), fraction: scale.into() })
}

fn wider_decimal(first: Digits, second: Digits) -> Option<DataType> {
    let scale = first.fraction.max(second.fraction);
    let precision = u8::try_from(first.whole.max(second.whole) + scale).ok()?;
    let scale = i8::try_from(scale).ok()?;
    Some(match precision {
        ..=DECIMAL128_MAX_PRECISION => Decimal128(precision, scale),
        _ => Decimal256(precision.min(DECIMAL256_MAX_PRECISION), scale),
    })
}
