//! Floats in the fewest digits that read back exactly, and decimals in all of theirs.

use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_schema::DataType;

use super::{Values, each, token};

pub fn values<const JSON: bool>(array: &dyn Array) -> Option<Values<'_>> {
    Some(match *array.data_type() {
        DataType::Float16 => floats::<JSON, Float16Type, _>(array, |value| value.to_f32()),
        DataType::Float32 => floats::<JSON, Float32Type, _>(array, |value| value),
        DataType::Float64 => floats::<JSON, Float64Type, _>(array, |value| value),
        DataType::Decimal32(_, scale) => {
            decimals::<Decimal32Type>(array, scale, |v| Some(v.into()))
        }
        DataType::Decimal64(_, scale) => decimals::<Decimal64Type>(array, scale, Some),
        DataType::Decimal128(_, scale) => {
            decimals::<Decimal128Type>(array, scale, |v| v.try_into().ok())
        }
        DataType::Decimal256(_, scale) => {
            decimals::<Decimal256Type>(array, scale, |v| v.to_i128()?.try_into().ok())
        }
        _ => return None,
    })
}

fn floats<'a, const JSON: bool, T: ArrowPrimitiveType, F: zmij::Float + Into<f64>>(
    array: &'a dyn Array,
    widen: impl Fn(T::Native) -> F + 'a,
) -> Values<'a> {
    let values = array.as_primitive::<T>().values();
    each(move |index, out| {
        let name = match widen(values[index]).into() {
            f64::INFINITY => "Infinity",
            f64::NEG_INFINITY => "-Infinity",
            value if value.is_nan() => "NaN",
            _ => {
                let mut digits = zmij::Buffer::new();
                return out
                    .extend_from_slice(digits.format_finite(widen(values[index])).as_bytes());
            }
        };
        // JSON has no such numbers, and null would say that the value is missing.
        token::<JSON>(out, |out| out.extend(name.bytes()));
    })
}

/// `narrow` gives the value if it fits 64 bits, where digits are cheap.
fn decimals<'a, T: ArrowPrimitiveType<Native: ToString>>(
    array: &'a dyn Array,
    scale: i8,
    narrow: impl Fn(T::Native) -> Option<i64> + 'a,
) -> Values<'a> {
    let values = array.as_primitive::<T>().values();
    each(move |index, out| match narrow(values[index]) {
        Some(units) => decimal(itoa::Buffer::new().format(units), scale, out),
        None => decimal(&values[index].to_string(), scale, out),
    })
}

/// Writes the integer `units` with its last `scale` digits after the point.
#[inline]
fn decimal(units: &str, scale: i8, out: &mut Vec<u8>) {
    let Ok(scale @ 1..) = usize::try_from(scale) else {
        let zeros = if units == "0" { 0 } else { scale.unsigned_abs().into() };
        return out.extend(units.bytes().chain(std::iter::repeat_n(b'0', zeros)));
    };
    let digits = units.strip_prefix('-').inspect(|_| out.push(b'-')).unwrap_or(units).as_bytes();
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(scale));
    out.extend_from_slice(if whole.is_empty() { b"0" } else { whole });
    out.push(b'.');
    out.extend(std::iter::repeat_n(b'0', scale - fraction.len()));
    out.extend_from_slice(fraction);
}
