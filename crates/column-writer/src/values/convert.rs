//! From Arrow's fixed-width types to Parquet's. Nothing is rounded or wrapped.

use std::fmt::Debug;

use arrow_buffer::{MutableBuffer, i256};
use arrow_schema::{DataType, IntervalUnit, TimeUnit};
use bytemuck::{Pod, cast_slice, cast_slice_mut};
use fearless_simd::dispatch;
use lamella_schema::PhysicalType;

use crate::Error;

const MILLIS_PER_DAY: i64 = 86_400_000;
const NANOS_PER_MILLI: i64 = 1_000_000;

const SECONDS: &str = "Parquet counts milliseconds, and that many seconds overflow";
const DAYS: &str = "a date must be a whole number of days that fits 32 bits";
const DIGITS: &str = "that unscaled decimal has more digits than its precision allows";
const INTERVAL: &str = "Parquet's intervals count whole milliseconds and cannot be negative";

/// Appends the `values` of `data_type` to `out`, each as `width` bytes of `physical_type`.
pub(super) fn append(
    data_type: &DataType,
    values: &[u8],
    physical_type: PhysicalType,
    width: usize,
    out: &mut MutableBuffer,
) -> Result<(), Error> {
    use {DataType as T, PhysicalType as P};
    match (data_type, physical_type) {
        (T::Int8, _) => each(values, out, "", |it: i8| (i32::from(it), true)),
        (T::Int16, _) => each(values, out, "", |it: i16| (i32::from(it), true)),
        (T::UInt8, _) => each(values, out, "", |it: u8| (i32::from(it), true)),
        (T::UInt16, _) => each(values, out, "", |it: u16| (i32::from(it), true)),
        (T::Time32(TimeUnit::Second), _) => each(values, out, SECONDS, |it: i32| {
            (it.wrapping_mul(1000), it.checked_mul(1000).is_some())
        }),
        (T::Timestamp(TimeUnit::Second, _), _) => each(values, out, SECONDS, |it: i64| {
            (it.wrapping_mul(1000), it.checked_mul(1000).is_some())
        }),
        (T::Date64, _) => each(values, out, DAYS, |millis: i64| {
            let days = (millis / MILLIS_PER_DAY) as i32;
            (days, i64::from(days) * MILLIS_PER_DAY == millis)
        }),
        (T::Interval(IntervalUnit::YearMonth), _) => {
            each(values, out, INTERVAL, |months: i32| ([months, 0, 0], months >= 0))
        }
        (T::Interval(IntervalUnit::DayTime), _) => {
            each(values, out, INTERVAL, |[days, millis]: [i32; 2]| {
                ([0, days, millis], days | millis >= 0)
            })
        }
        (T::Interval(IntervalUnit::MonthDayNano), _) => {
            each(values, out, INTERVAL, |it: Interval| {
                let [months, days, ..] = it;
                let nanos = bytemuck::cast::<_, [i64; 2]>(it)[1];
                let millis = (nanos / NANOS_PER_MILLI) as u32;
                let is_exact = i64::from(millis) * NANOS_PER_MILLI == nanos;
                ([months, days, millis as i32], is_exact && months | days >= 0)
            })
        }
        (T::Decimal64(..), P::Int32) => {
            each(values, out, DIGITS, |it: i64| (it as i32, i32::try_from(it).is_ok()))
        }
        (T::Decimal128(..), P::Int32) => {
            each(values, out, DIGITS, |it: i128| (it as i32, i32::try_from(it).is_ok()))
        }
        (T::Decimal128(..), P::Int64) => {
            each(values, out, DIGITS, |it: i128| (it as i64, i64::try_from(it).is_ok()))
        }
        (T::Decimal128(..), _) if width <= 16 => big_endian(cast_slice(values), width, out),
        _ => match data_type.primitive_width().filter(|_| data_type.is_decimal()) {
            Some(from) if from != width || physical_type == P::FixedLenByteArray => {
                any_decimal(values, from, physical_type, width, out)
            }
            _ => {
                out.extend_from_slice(values);
                Ok(())
            }
        },
    }
}

/// Months, days, and the low and high halves of the nanoseconds.
type Interval = [i32; 4];

/// A plain loop under the dispatch, which the compiler turns into vectors. `convert` also says
/// whether it kept the value.
fn each<A: Pod + Debug, B: Pod>(
    values: &[u8],
    out: &mut MutableBuffer,
    limit: &'static str,
    convert: impl Fn(A) -> (B, bool),
) -> Result<(), Error> {
    let (values, start): (&[A], _) = (cast_slice(values), out.len());
    out.resize(start + values.len() * size_of::<B>(), 0);
    let out: &mut [B] = cast_slice_mut(&mut out[start..]);
    let kept_all = dispatch!(lamella_kernels::level(), _ => {
        let mut kept_all = true;
        for (&value, out) in values.iter().zip(out) {
            let (converted, kept) = convert(value);
            *out = converted;
            kept_all &= kept;
        }
        kept_all
    });
    let lost = if kept_all { None } else { values.iter().find(|&&value| !convert(value).1) };
    lost.map_or(Ok(()), |value| Err(Error::Value { value: format!("{value:?}"), limit }))
}

/// Each store has sixteen bytes, of which the next overwrites the spare ones.
fn big_endian(values: &[i128], width: usize, out: &mut MutableBuffer) -> Result<(), Error> {
    let start = out.len();
    let spare_bits = 8 * (16 - width);
    let end = start + values.len() * width;
    out.resize(end + 16, 0);
    for (&value, at) in values.iter().zip((start..).step_by(width)) {
        if value << spare_bits >> spare_bits != value {
            return Err(Error::Value { value: value.to_string(), limit: DIGITS });
        }
        out[at..at + 16].copy_from_slice(&(value << spare_bits).to_be_bytes());
    }
    out.truncate(end);
    Ok(())
}

fn any_decimal(
    values: &[u8],
    from: usize,
    physical_type: PhysicalType,
    width: usize,
    out: &mut MutableBuffer,
) -> Result<(), Error> {
    let extend = |value: &[u8]| {
        let mut wide = [(value[value.len() - 1] as i8 >> 7) as u8; 32];
        wide[..value.len()].copy_from_slice(value);
        wide
    };
    for mut wide in values.chunks_exact(from).map(extend) {
        if wide.get(..width).is_none_or(|narrow| extend(narrow) != wide) {
            return Err(Error::Value {
                value: i256::from_le_bytes(wide).to_string(),
                limit: DIGITS,
            });
        }
        if physical_type == PhysicalType::FixedLenByteArray {
            wide[..width].reverse();
        }
        out.extend_from_slice(&wide[..width]);
    }
    Ok(())
}
