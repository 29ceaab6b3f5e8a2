//! From stored values to Arrow's form of them, where the two differ.

use arrow_schema::TimeUnit;
use fearless_simd::dispatch;
use lamella_kernels::{Endian, level, resize};

use crate::ErrorKind;

/// The Julian day of 1970-01-01.
const UNIX_EPOCH_DAY: i64 = 2_440_588;
const DAY_MICROS: i64 = 86_400_000_000;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Conversion {
    /// An 8- or 16-bit integer in an INT32, whatever the writer put above it.
    LowBytes,
    /// A decimal: little-endian in an INT32 or INT64, and big-endian in a fixed-length array.
    Decimal(Endian),
    /// Nanoseconds of the day, then the Julian day.
    Int96(TimeUnit),
    /// A little-endian count since 1970, of nanoseconds or else of `unit` already.
    Ticks96 { unit: TimeUnit, from_nanos: bool },
    /// Unsigned months, days and milliseconds.
    Interval,
}

impl Conversion {
    /// Converts values of `from` bytes in `stored` to slots of `to` bytes in `out`.
    pub(crate) fn apply(
        self,
        stored: &[u8],
        from: usize,
        out: &mut [u8],
        to: usize,
    ) -> Result<(), ErrorKind> {
        match self {
            Self::LowBytes if to == 1 => {
                each(stored, out, |value| [i32::from_le_bytes(value) as u8])
            }
            Self::LowBytes => {
                each(stored, out, |value| (i32::from_le_bytes(value) as u16).to_le_bytes())
            }
            Self::Decimal(_) if from == 0 && !out.is_empty() => {
                return Err(ErrorKind::DecimalLength);
            }
            Self::Decimal(endian) => {
                resize(endian, from, stored, to, out).ok_or(ErrorKind::DecimalOverflow(to * 8))?
            }
            Self::Int96(unit) => int96(stored, unit, out).ok_or(ErrorKind::Int96Overflow(unit))?,
            Self::Ticks96 { unit, from_nanos } => {
                let divisor = if from_nanos { nanoseconds(unit) } else { 1 };
                checked(stored, out, |value| ticks96(value, divisor))
                    .ok_or(ErrorKind::TimestampOverflow(unit))?
            }
            Self::Interval => checked(stored, out, interval).ok_or(ErrorKind::IntervalOverflow)?,
        }
        Ok(())
    }
}

/// A plain loop under the dispatch, which the compiler turns into vectors.
fn each<const FROM: usize, const TO: usize>(
    stored: &[u8],
    out: &mut [u8],
    map: impl Fn([u8; FROM]) -> [u8; TO],
) {
    dispatch!(level(), _ => {
        for (slot, &value) in out.as_chunks_mut().0.iter_mut().zip(stored.as_chunks().0) {
            *slot = map(value);
        }
    });
}

#[inline(always)]
fn checked<const FROM: usize, const TO: usize>(
    stored: &[u8],
    out: &mut [u8],
    map: impl Fn([u8; FROM]) -> Option<[u8; TO]>,
) -> Option<()> {
    for (slot, &value) in out.as_chunks_mut().0.iter_mut().zip(stored.as_chunks().0) {
        *slot = map(value)?;
    }
    Some(())
}

fn int96(stored: &[u8], unit: TimeUnit, out: &mut [u8]) -> Option<()> {
    match unit {
        TimeUnit::Second => checked(stored, out, timestamp::<1_000_000_000>),
        TimeUnit::Millisecond => checked(stored, out, timestamp::<1_000_000>),
        TimeUnit::Microsecond => checked(stored, out, timestamp::<1_000>),
        TimeUnit::Nanosecond => checked(stored, out, timestamp::<1>),
    }
}

#[inline(always)]
fn timestamp<const UNIT_NANOS: i64>([nanos @ .., a, b, c, d]: [u8; 12]) -> Option<[u8; 8]> {
    let mut day = i64::from(i32::from_le_bytes([a, b, c, d]));
    let mut nanos = i64::from_le_bytes(nanos);
    // Spark moves its 64-bit microseconds to the Julian epoch with a sum that wraps, so its last 6,682
    // years are stored as the earliest. Nothing else is written there: add the lost 2^64 microseconds.
    if (i64::MIN / DAY_MICROS..i64::MIN / DAY_MICROS + UNIX_EPOCH_DAY).contains(&day) {
        day += (u64::MAX / DAY_MICROS as u64) as i64;
        nanos = nanos.checked_add((u64::MAX % DAY_MICROS as u64 + 1) as i64 * 1000)?;
    }
    let days = day - UNIX_EPOCH_DAY;
    let within = nanos.div_euclid(UNIT_NANOS);
    let since_epoch =
        i128::from(days) * i128::from(86_400_000_000_000 / UNIT_NANOS) + i128::from(within);
    Some(i64::try_from(since_epoch).ok()?.to_le_bytes())
}

fn nanoseconds(unit: TimeUnit) -> i128 {
    match unit {
        TimeUnit::Second => 1_000_000_000,
        TimeUnit::Millisecond => 1_000_000,
        TimeUnit::Microsecond => 1_000,
        TimeUnit::Nanosecond => 1,
    }
}

fn ticks96([low @ .., a, b, c, d]: [u8; 12], divisor: i128) -> Option<[u8; 8]> {
    let ticks =
        i128::from(i32::from_le_bytes([a, b, c, d])) << 64 | i128::from(u64::from_le_bytes(low));
    Some(i64::try_from(ticks.div_euclid(divisor)).ok()?.to_le_bytes())
}

fn interval(stored: [u8; 12]) -> Option<[u8; 16]> {
    let [months, days, millis] = bytemuck::cast::<_, [u32; 3]>(stored).map(u64::from);
    let fits = months.max(days) <= i32::MAX as u64;
    fits.then(|| bytemuck::cast([months | days << 32, millis * 1_000_000]))
}
