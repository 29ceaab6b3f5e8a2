//! From stored values to Arrow's form of them, where the two differ.

use arrow_schema::TimeUnit;
use bytemuck::cast_slice_mut;
use fearless_simd::dispatch;
use lamella_kernels::{Endian, level, resize};

use super::calendar::{rebase_dates, rebase_timestamps};
use super::int96::{self, nanos_in};
use super::zone::WriterZone;
use crate::error::ErrorKind;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Conversion {
    /// An 8- or 16-bit integer in an INT32, whatever the writer put above it.
    LowBytes,
    /// A decimal: little-endian in an INT32 or INT64, and big-endian in a fixed-length array.
    Decimal(Endian),
    /// An INT96 timestamp, with its writer's zone if it is in the old calendar.
    Int96(TimeUnit, Option<WriterZone>),
    /// A little-endian count since 1970, of nanoseconds or else of `unit` already.
    Ticks96 { unit: TimeUnit, from_nanos: bool },
    /// Unsigned months, days and milliseconds.
    Interval,
    /// A date in the old calendar.
    OldDate,
    /// An INT64 timestamp in the old calendar.
    OldTimestamp(TimeUnit, WriterZone),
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
        if out.is_empty() {
            return Ok(());
        }
        match self {
            Self::LowBytes if to == 1 => {
                map_each(stored, out, |value| [i32::from_le_bytes(value) as u8]);
            }
            Self::LowBytes => {
                map_each(stored, out, |value| (i32::from_le_bytes(value) as u16).to_le_bytes());
            }
            Self::Decimal(_) if from == 0 => return Err(ErrorKind::DecimalLength),
            Self::Decimal(endian) => {
                resize(endian, from, stored, to, out).ok_or(ErrorKind::DecimalOverflow(to * 8))?;
            }
            Self::Int96(unit, old_zone) => {
                int96_to_ticks(stored, unit, out).ok_or(ErrorKind::Int96Overflow(unit))?;
                if let Some(zone) = old_zone {
                    rebase_timestamps(cast_slice_mut(out), ticks_per_second(unit), zone)?;
                }
            }
            Self::Ticks96 { unit, from_nanos } => {
                let divisor = if from_nanos { nanos_in(unit).into() } else { 1 };
                try_map_each(stored, out, |value| ticks96(value, divisor))
                    .ok_or(ErrorKind::TimestampOverflow(unit))?;
            }
            Self::Interval => {
                try_map_each(stored, out, interval).ok_or(ErrorKind::IntervalOverflow)?;
            }
            Self::OldDate => {
                out.copy_from_slice(stored);
                rebase_dates(cast_slice_mut(out));
            }
            Self::OldTimestamp(unit, zone) => {
                out.copy_from_slice(stored);
                rebase_timestamps(cast_slice_mut(out), ticks_per_second(unit), zone)?;
            }
        }
        Ok(())
    }
}

/// A plain loop under the dispatch, which the compiler turns into vectors.
fn map_each<const FROM: usize, const TO: usize>(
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
fn try_map_each<const FROM: usize, const TO: usize>(
    stored: &[u8],
    out: &mut [u8],
    map: impl Fn([u8; FROM]) -> Option<[u8; TO]>,
) -> Option<()> {
    for (slot, &value) in out.as_chunks_mut().0.iter_mut().zip(stored.as_chunks().0) {
        *slot = map(value)?;
    }
    Some(())
}

fn ticks_per_second(unit: TimeUnit) -> i64 {
    nanos_in(TimeUnit::Second) / nanos_in(unit)
}

/// Each unit has a loop of its own, in which the division is by a constant.
fn int96_to_ticks(stored: &[u8], unit: TimeUnit, out: &mut [u8]) -> Option<()> {
    #[inline(always)]
    fn in_ticks_of<const NANOS: i64>(value: int96::Int96) -> Option<[u8; 8]> {
        int96::ticks(value, NANOS).map(i64::to_le_bytes)
    }
    match unit {
        TimeUnit::Second => try_map_each(stored, out, in_ticks_of::<1_000_000_000>),
        TimeUnit::Millisecond => try_map_each(stored, out, in_ticks_of::<1_000_000>),
        TimeUnit::Microsecond => try_map_each(stored, out, in_ticks_of::<1_000>),
        TimeUnit::Nanosecond => try_map_each(stored, out, in_ticks_of::<1>),
    }
}

fn ticks96([low @ .., a, b, c, d]: [u8; 12], divisor: i128) -> Option<[u8; 8]> {
    let high = i128::from(i32::from_le_bytes([a, b, c, d]));
    let ticks = high << 64 | i128::from(u64::from_le_bytes(low));
    Some(i64::try_from(ticks.div_euclid(divisor)).ok()?.to_le_bytes())
}

fn interval(stored: [u8; 12]) -> Option<[u8; 16]> {
    let [months, days, millis] = bytemuck::cast::<_, [u32; 3]>(stored).map(u64::from);
    let fits = months.max(days) <= i32::MAX as u64;
    fits.then(|| bytemuck::cast([months | days << 32, millis * 1_000_000]))
}
