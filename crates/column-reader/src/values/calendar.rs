//! Rebasing: from the old calendar of `java.util` to the one that Parquet and Arrow use.
//!
//! A rebased value has the year, month, day and local time that its writer was given. The old
//! calendar is the Julian one before 1582-10-15. Before 1900 it also gives a time zone its present
//! standard offset, where the tz database has the local mean time.

use lamella_file_metadata::OldCalendar;
use lamella_kernels::extremes;

use super::zone::{Offsets, WriterZone};
use crate::error::ErrorKind;

const DAY_SECONDS: i64 = 86_400;
/// The 1st of March of the year 0 in the Julian calendar, in days since 1970.
const JULIAN_YEAR_ZERO: i64 = -719_470;
/// The days in four Julian years.
const JULIAN_CYCLE: i64 = 1461;

/// Rebases days since 1970.
pub(super) fn rebase_dates(days: &mut [i32]) {
    let bounds = extremes(bytemuck::cast_slice(days), i32::from_le_bytes);
    if bounds.is_some_and(|[least, _]| least < OldCalendar::FIRST_UNMOVED_DAY) {
        for day in days {
            *day += day_shift((*day).into()) as i32;
        }
    }
}

/// Rebases timestamps that count `per_second` ticks to the second.
pub(super) fn rebase_timestamps(
    ticks: &mut [i64],
    per_second: i64,
    zone: WriterZone,
) -> Result<(), ErrorKind> {
    let first_unmoved = OldCalendar::FIRST_UNMOVED_SECOND * per_second;
    let bounds = extremes(bytemuck::cast_slice(ticks), i64::from_le_bytes);
    if bounds.is_some_and(|[least, _]| least < first_unmoved) {
        let offsets = zone.offsets().ok_or(ErrorKind::CalendarZone)?;
        for tick in ticks.iter_mut().filter(|tick| **tick < first_unmoved) {
            let shift = second_shift(tick.div_euclid(per_second), &offsets);
            *tick = tick.saturating_add(shift.saturating_mul(per_second));
        }
    }
    Ok(())
}

/// How many days rebasing adds to `day`. The Gregorian calendar lacks three leap days in 400 years,
/// and the two calendars agree through the third century.
fn day_shift(day: i64) -> i64 {
    if day >= OldCalendar::FIRST_UNMOVED_DAY.into() {
        return 0;
    }
    // Years that start in March have their leap day last.
    let year = (4 * (day - JULIAN_YEAR_ZERO) + 3).div_euclid(JULIAN_CYCLE);
    2 - year.div_euclid(100) + year.div_euclid(400)
}

/// How many seconds rebasing adds to the timestamp `seconds`, which is before 1900.
fn second_shift(seconds: i64, offsets: &Offsets) -> i64 {
    let old_local = seconds.saturating_add(offsets.old);
    let calendar_shift = day_shift(old_local.div_euclid(DAY_SECONDS)) * DAY_SECONDS;
    calendar_shift + offsets.old - offsets.at_local_time(old_local + calendar_shift)
}
