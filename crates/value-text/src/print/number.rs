//! Integers, floats in the fewest digits that read back exactly, and decimals in all of theirs.

use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_schema::DataType;

use super::digits;
use super::printer::{Style, Write};

pub fn values(style: Style, array: &dyn Array) -> Option<Write<'_>> {
    use DataType::*;

    Some(match *array.data_type() {
        Int8 => signed::<Int8Type>(array),
        Int16 => signed::<Int16Type>(array),
        Int32 => signed::<Int32Type>(array),
        Int64 => signed::<Int64Type>(array),
        UInt8 => unsigned::<UInt8Type>(array),
        UInt16 => unsigned::<UInt16Type>(array),
        UInt32 => unsigned::<UInt32Type>(array),
        UInt64 => unsigned::<UInt64Type>(array),
        Float16 => each::<Float16Type>(array, move |value, out| float(value.to_f32(), style, out)),
        Float32 => each::<Float32Type>(array, move |value, out| float(value, style, out)),
        Float64 => each::<Float64Type>(array, move |value, out| double(value, style, out)),
        Decimal32(_, scale) => decimals::<Decimal32Type>(array, scale, |units| Some(units.into())),
        Decimal64(_, scale) => decimals::<Decimal64Type>(array, scale, Some),
        Decimal128(_, scale) => {
            decimals::<Decimal128Type>(array, scale, |units| units.try_into().ok())
        }
        Decimal256(_, scale) => {
            decimals::<Decimal256Type>(array, scale, |units| units.to_i128()?.try_into().ok())
        }
        _ => return None,
    })
}

fn each<'a, T: ArrowPrimitiveType>(
    array: &'a dyn Array,
    write: impl Fn(T::Native, &mut Vec<u8>) + 'a,
) -> Write<'a> {
    let values: &[T::Native] = array.as_primitive::<T>().values();
    Box::new(move |index, out| write(values[index], out))
}

fn signed<T: ArrowPrimitiveType<Native: Into<i64>>>(array: &dyn Array) -> Write<'_> {
    each::<T>(array, |value, out| digits::signed(value.into(), out))
}

fn unsigned<T: ArrowPrimitiveType<Native: Into<u64>>>(array: &dyn Array) -> Write<'_> {
    each::<T>(array, |value, out| digits::unsigned(value.into(), out))
}

/// Most collected numbers are whole or have two decimals, and those need no search for the shortest
/// digits: two decimal numbers of at most 15 digits never round to the same double.
#[inline]
fn double(value: f64, style: Style, out: &mut Vec<u8>) {
    let magnitude = value.abs();
    let hundredths = (magnitude * 100.0 + 0.5) as i64;
    if hundredths >= 10i64.pow(15) || hundredths as f64 / 100.0 != magnitude {
        return float(value, style, out);
    }
    digits::append_start(b"-", usize::from(value.is_sign_negative()), out);
    digits::unsigned(hundredths as u64 / 100, out);
    let fraction = (hundredths % 100) as u8;
    let second_digit = fraction % 10;
    let text = [b'.', b'0' + fraction / 10, b'0' + second_digit, 0];
    digits::append_start(&text, 2 + usize::from(second_digit != 0), out);
}

#[inline]
fn float<F: zmij::Float + Into<f64> + Copy>(value: F, style: Style, out: &mut Vec<u8>) {
    let wide: f64 = value.into();
    if wide.is_finite() {
        return out.extend_from_slice(zmij::Buffer::new().format_finite(value).as_bytes());
    }
    let name = match wide {
        f64::INFINITY => "Infinity",
        f64::NEG_INFINITY => "-Infinity",
        _ => "NaN",
    };
    let quote = if style == Style::Json { "\"" } else { "" };
    for part in [quote, name, quote] {
        out.extend_from_slice(part.as_bytes());
    }
}

/// `narrow` gives the value if it fits 64 bits, where digits are cheap.
fn decimals<'a, T: ArrowPrimitiveType<Native: ToString>>(
    array: &'a dyn Array,
    scale: i8,
    narrow: impl Fn(T::Native) -> Option<i64> + 'a,
) -> Write<'a> {
    let one = 10u64.pow(scale.clamp(0, 8) as u32);
    each::<T>(array, move |value, out| match narrow(value) {
        Some(units) if scale == 0 => digits::signed(units, out),
        Some(units) if (1..=8).contains(&scale) => {
            digits::append_start(b"-", usize::from(units < 0), out);
            digits::unsigned(units.unsigned_abs() / one, out);
            out.push(b'.');
            digits::padded(units.unsigned_abs() % one, scale as usize, out);
        }
        Some(units) => {
            let start = out.len();
            digits::signed(units, out);
            insert_point(start, scale, out);
        }
        None => {
            let start = out.len();
            out.extend_from_slice(value.to_string().as_bytes());
            insert_point(start, scale, out);
        }
    })
}

/// Puts the last `scale` digits of the integer at `start` after a point.
fn insert_point(start: usize, scale: i8, out: &mut Vec<u8>) {
    let places = usize::from(scale.unsigned_abs());
    if scale <= 0 {
        if out[start] != b'0' {
            out.resize(out.len() + places, b'0');
        }
        return;
    }
    let first_digit = start + usize::from(out[start] == b'-');
    let missing = (places + 1).saturating_sub(out.len() - first_digit);
    out.splice(first_digit..first_digit, std::iter::repeat_n(b'0', missing));
    out.insert(out.len() - places, b'.');
}
