//! Decimals: from Arrow's little-endian integers to INT32, INT64 or big-endian bytes.

use arrow_buffer::{MutableBuffer, i256};
use bytemuck::cast_slice;
use lamella_schema::PhysicalType;

use super::convert::{StoredType, convert_each, widen};
use crate::error::Error;

const DIGITS: &str = "that unscaled decimal has more digits than its precision allows";

/// Appends `values`, decimals of `arrow_width` bytes, to `out`.
pub(super) fn append(
    arrow_width: usize,
    values: &[u8],
    stored: &StoredType,
    out: &mut MutableBuffer,
) -> Result<(), Error> {
    // A 12-byte timestamp is read as decimal seconds, and is the one little-endian byte array.
    let is_big_endian =
        stored.physical_type == PhysicalType::FixedLenByteArray && stored.unit.is_none();
    match (arrow_width, stored.physical_type) {
        (4, PhysicalType::Int32) | (8, PhysicalType::Int64) => {
            out.extend_from_slice(values);
            Ok(())
        }
        (4, PhysicalType::Int64) => widen::<i32, i64>(values, out),
        (8, PhysicalType::Int32) => convert_each(values, out, DIGITS, |value: i64| {
            (value as i32, i32::try_from(value).is_ok())
        }),
        (16, PhysicalType::Int32) => convert_each(values, out, DIGITS, |value: i128| {
            (value as i32, i32::try_from(value).is_ok())
        }),
        (16, PhysicalType::Int64) => convert_each(values, out, DIGITS, |value: i128| {
            (value as i64, i64::try_from(value).is_ok())
        }),
        (16, _) if is_big_endian && stored.width <= 16 => {
            append_big_endian(cast_slice(values), stored.width, out)
        }
        _ => append_any(values, arrow_width, stored.width, is_big_endian, out),
    }
}

/// Each value is stored as 16 bytes, and the next one overwrites those past `width`.
fn append_big_endian(values: &[i128], width: usize, out: &mut MutableBuffer) -> Result<(), Error> {
    let start = out.len();
    let end = start + values.len() * width;
    let spare_bits = 8 * (16 - width);
    out.resize(end + 16, 0);
    for (&value, at) in values.iter().zip((start..).step_by(width)) {
        let shifted = value << spare_bits;
        if shifted >> spare_bits != value {
            return Err(Error::Value { value: value.to_string(), limit: DIGITS });
        }
        out[at..at + 16].copy_from_slice(&shifted.to_be_bytes());
    }
    out.truncate(end);
    Ok(())
}

fn append_any(
    values: &[u8],
    arrow_width: usize,
    width: usize,
    is_big_endian: bool,
    out: &mut MutableBuffer,
) -> Result<(), Error> {
    for value in values.chunks_exact(arrow_width) {
        let mut wide = sign_extended(value);
        if wide.get(..width).is_none_or(|narrow| sign_extended(narrow) != wide) {
            let value = i256::from_le_bytes(wide).to_string();
            return Err(Error::Value { value, limit: DIGITS });
        }
        if is_big_endian {
            wide[..width].reverse();
        }
        out.extend_from_slice(&wide[..width]);
    }
    Ok(())
}

/// A little-endian integer in 32 bytes.
fn sign_extended(value: &[u8]) -> [u8; 32] {
    let is_negative = value[value.len() - 1] >= 0x80;
    let mut wide = [if is_negative { 0xFF } else { 0 }; 32];
    wide[..value.len()].copy_from_slice(value);
    wide
}
