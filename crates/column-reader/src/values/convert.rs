//! From stored values to Arrow's form of them, where the two differ.

use arrow_schema::TimeUnit;
use fearless_simd::dispatch;
use lamella_kernels::level;

use crate::ErrorKind;

/// The Julian day of 1970-01-01.
const UNIX_EPOCH_DAY: i64 = 2_440_588;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Conversion {
    /// An 8- or 16-bit integer in an INT32, whatever the writer put above it.
    LowBytes,
    /// A decimal in an INT32 or INT64.
    LittleEndian,
    /// A decimal in a fixed-length array.
    BigEndian,
    /// Nanoseconds of the day, then the Julian day.
    Int96(TimeUnit),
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
        let overflow = ErrorKind::DecimalOverflow(to * 8);
        match (self, from, to) {
            (Self::LowBytes, _, 1) => each(stored, out, |[low, _, _, _]| [low]),
            (Self::LowBytes, ..) => {
                each(stored, out, |value| (i32::from_le_bytes(value) as u16).to_le_bytes())
            }
            (Self::LittleEndian, 4, 8) => {
                each(stored, out, |value| i64::from(i32::from_le_bytes(value)).to_le_bytes())
            }
            (Self::LittleEndian, 4, 16) => {
                widen(stored, out, |value| i32::from_le_bytes(value).into())
            }
            (Self::LittleEndian, 8, 16) => widen(stored, out, i64::from_le_bytes),
            (Self::LittleEndian, ..) => {
                for (value, slot) in stored.chunks_exact(from).zip(out.chunks_exact_mut(to)) {
                    decimal(value.iter().copied(), slot)
                        .ok_or(ErrorKind::DecimalOverflow(to * 8))?;
                }
            }
            (Self::BigEndian, 0, _) => out.fill(0),
            (Self::BigEndian, ..) => return big_endian(stored, from, out, to).ok_or(overflow),
            (Self::Int96(unit), ..) => {
                return int96(stored, unit, out).ok_or(ErrorKind::Int96Overflow(unit));
            }
            (Self::Interval, ..) => {
                return checked(stored, out, interval).ok_or(ErrorKind::IntervalOverflow);
            }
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

/// To 128 bits, as two halves so that it vectorises.
fn widen<const FROM: usize>(stored: &[u8], out: &mut [u8], value: impl Fn([u8; FROM]) -> i64) {
    let out: &mut [[i64; 2]] = bytemuck::cast_slice_mut(out);
    dispatch!(level(), _ => {
        for (slot, &stored) in out.iter_mut().zip(stored.as_chunks().0) {
            *slot = [value(stored), value(stored) >> 63];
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

fn big_endian(stored: &[u8], from: usize, out: &mut [u8], to: usize) -> Option<()> {
    let mut done = 0;
    if to == 16 && from <= 16 {
        // Load 16 bytes, and shift away those of the following values.
        for (slot, wide) in
            out.as_chunks_mut::<16>().0.iter_mut().zip(stored.array_windows().step_by(from))
        {
            *slot = (i128::from_be_bytes(*wide) >> (128 - 8 * from)).to_le_bytes();
            done += 1;
        }
    }
    let mut rest =
        stored[done * from..].chunks_exact(from).zip(out[done * to..].chunks_exact_mut(to));
    rest.try_for_each(|(value, slot)| big_endian_decimal(value, slot))
}

/// Writes a two's complement number of any length, unless it needs more bytes than `slot` has.
#[inline]
pub(crate) fn big_endian_decimal(value: &[u8], slot: &mut [u8]) -> Option<()> {
    decimal(value.iter().rev().copied(), slot)
}

#[inline]
fn decimal(mut low_first: impl Iterator<Item = u8>, slot: &mut [u8]) -> Option<()> {
    let mut sign = 0;
    for byte in slot {
        *byte = low_first.next().unwrap_or(sign);
        sign = (byte.cast_signed() >> 7).cast_unsigned();
    }
    low_first.all(|byte| byte == sign).then_some(())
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
    let days = i64::from(i32::from_le_bytes([a, b, c, d])) - UNIX_EPOCH_DAY;
    let within = i64::from_le_bytes(nanos).div_euclid(UNIT_NANOS);
    let since_epoch =
        i128::from(days) * i128::from(86_400_000_000_000 / UNIT_NANOS) + i128::from(within);
    Some(i64::try_from(since_epoch).ok()?.to_le_bytes())
}

fn interval(stored: [u8; 12]) -> Option<[u8; 16]> {
    let [months, days, millis] = bytemuck::cast::<_, [u32; 3]>(stored).map(u64::from);
    let fits = months.max(days) <= i32::MAX as u64;
    fits.then(|| bytemuck::cast([months | days << 32, millis * 1_000_000]))
}
