//! Timestamps: in another unit, as INT96, or as 12-byte integers.

use arrow_buffer::MutableBuffer;
use arrow_schema::TimeUnit;
use lamella_schema::PhysicalType;

use super::convert::{StoredType, convert_each};
use crate::error::Error;

const NANOS_PER_SECOND: i64 = 1_000_000_000;
const SECONDS_PER_DAY: i64 = 86_400;
/// The Julian day of 1970-01-01.
const JULIAN_EPOCH: i64 = 2_440_588;

const OVERFLOW: &str = "that timestamp would overflow in the file's finer unit";
const TRUNCATED: &str = "that timestamp would lose data in the file's coarser unit";
const JULIAN_DAYS: &str = "INT96 has no day for that timestamp";

/// Appends `values`, timestamps in `unit`, to `out`.
pub(super) fn append(
    unit: TimeUnit,
    values: &[u8],
    stored: &StoredType,
    out: &mut MutableBuffer,
) -> Result<(), Error> {
    let per_second = match unit {
        TimeUnit::Second => 1,
        TimeUnit::Millisecond => 1_000,
        TimeUnit::Microsecond => 1_000_000,
        TimeUnit::Nanosecond => NANOS_PER_SECOND,
    };
    let stored_per_second = match stored.unit {
        None => per_second,
        Some(lamella_schema::TimeUnit::Millis) => 1_000,
        Some(lamella_schema::TimeUnit::Micros) => 1_000_000,
        Some(_) => NANOS_PER_SECOND,
    };
    match stored.physical_type {
        PhysicalType::Int96 => append_int96(per_second, values, out),
        PhysicalType::FixedLenByteArray => {
            let factor = i128::from(stored_per_second / per_second);
            convert_each(values, out, "", |ticks: i64| {
                let [low, middle, high, _] =
                    bytemuck::cast::<_, [u32; 4]>(i128::from(ticks) * factor);
                ([low, middle, high], true)
            })
        }
        _ if stored_per_second > per_second => {
            let factor = stored_per_second / per_second;
            convert_each(values, out, OVERFLOW, |ticks: i64| {
                let (product, has_overflowed) = ticks.overflowing_mul(factor);
                (product, !has_overflowed)
            })
        }
        _ if stored_per_second < per_second => {
            let divisor = per_second / stored_per_second;
            // The quotient is rounded toward zero, as it is in pyarrow.
            convert_each(values, out, TRUNCATED, |ticks: i64| {
                (ticks / divisor, stored.may_truncate || ticks % divisor == 0)
            })
        }
        _ => {
            out.extend_from_slice(values);
            Ok(())
        }
    }
}

/// An INT96 is the nanoseconds since midnight in eight bytes, and then the Julian day in four.
fn append_int96(per_second: i64, values: &[u8], out: &mut MutableBuffer) -> Result<(), Error> {
    let per_day = per_second * SECONDS_PER_DAY;
    let nanos_per_tick = NANOS_PER_SECOND / per_second;
    convert_each(values, out, JULIAN_DAYS, |ticks: i64| {
        let day = ticks.div_euclid(per_day) + JULIAN_EPOCH;
        let nanos = ticks.rem_euclid(per_day) * nanos_per_tick;
        ([nanos as u32, (nanos >> 32) as u32, day as u32], i32::try_from(day).is_ok())
    })
}
