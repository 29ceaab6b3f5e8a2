//! INT96 timestamps: eight bytes of nanoseconds within the day, then four of the Julian day.

use arrow_schema::TimeUnit;

/// The Julian day of 1970-01-01.
const UNIX_EPOCH_DAY: i64 = 2_440_588;
const DAY_MICROS: i64 = 86_400_000_000;
const DAY_NANOS: i64 = 1000 * DAY_MICROS;

pub(crate) type Int96 = [u8; 12];

/// The nanoseconds in one `unit`.
pub(crate) const fn nanos_in(unit: TimeUnit) -> i64 {
    match unit {
        TimeUnit::Second => 1_000_000_000,
        TimeUnit::Millisecond => 1_000_000,
        TimeUnit::Microsecond => 1_000,
        TimeUnit::Nanosecond => 1,
    }
}

/// The days since 1970, and the nanoseconds to add to them.
#[inline(always)]
pub(crate) fn days_and_nanos([nanos @ .., a, b, c, d]: Int96) -> (i64, i64) {
    let mut day = i64::from(i32::from_le_bytes([a, b, c, d]));
    let mut nanos = i64::from_le_bytes(nanos);
    // Spark moves its 64-bit microseconds to the Julian epoch with a sum that wraps, so its last 6,682
    // years are stored as the earliest. Nothing else is written there: add the lost 2^64 microseconds.
    if (i64::MIN / DAY_MICROS..i64::MIN / DAY_MICROS + UNIX_EPOCH_DAY).contains(&day) {
        day += (u64::MAX / DAY_MICROS as u64) as i64;
        nanos = nanos.saturating_add((u64::MAX % DAY_MICROS as u64 + 1) as i64 * 1000);
    }
    (day - UNIX_EPOCH_DAY, nanos)
}

/// The whole ticks of `tick_nanos` nanoseconds since 1970, if 64 bits hold them.
#[inline(always)]
pub(crate) fn ticks(value: Int96, tick_nanos: i64) -> Option<i64> {
    let (days, nanos) = days_and_nanos(value);
    let whole_days = i128::from(days) * i128::from(DAY_NANOS / tick_nanos);
    i64::try_from(whole_days + i128::from(nanos.div_euclid(tick_nanos))).ok()
}
