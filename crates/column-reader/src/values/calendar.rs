//! Rebasing: from the old calendar of `java.util` to the one that Parquet and Arrow use.
//!
//! A rebased value has the year, month, day and local time that its writer was given. The old
//! calendar is the Julian one before 1582-10-15. Before 1900 it also gives a time zone its present
//! standard offset, where the tz database has the local mean time.

use arrow_array::timezone::Tz;
use chrono::{DateTime, NaiveDateTime, Offset, TimeZone};
use lamella_file_metadata::OldCalendar;
use lamella_kernels::extremes;

use crate::error::ErrorKind;

const DAY_SECONDS: i64 = 86_400;
/// The 1st of March of the year 0 in the Julian calendar, in days since 1970.
const JULIAN_YEAR_ZERO: i64 = -719_470;
/// The days in four Julian years.
const JULIAN_CYCLE: i64 = 1461;
/// The 1st of January and of July 2025, in seconds since 1970. One of them is in standard time.
const WINTER_AND_SUMMER: [i64; 2] = [1_735_689_600, 1_751_328_000];
/// The year 1, in seconds since 1970. No zone changed its offset before it.
const BEFORE_ALL_ZONES: i64 = -62_135_596_800;

/// The time zone in which a writer moved its timestamps to the old calendar.
#[derive(Clone, Copy, Debug)]
pub(crate) enum WriterZone {
    /// Its offset never changed. A file that names no zone is taken to be in UTC.
    Fixed {
        seconds_east: i32,
    },
    Named {
        rules: Tz,
        standard_seconds_east: i32,
    },
    /// This build has no rules for it.
    Unknown,
}

impl WriterZone {
    pub(crate) fn of(calendar: &OldCalendar) -> Self {
        let name = calendar.zone().unwrap_or("UTC");
        let name = name.strip_prefix("Etc/").filter(|it| !it.contains(['+', '-'])).unwrap_or(name);
        if ["UTC", "UCT", "UT", "GMT", "GMT0", "Z", "Zulu", "Universal", "Greenwich"]
            .contains(&name)
        {
            return Self::Fixed { seconds_east: 0 };
        }
        // Java writes a fixed offset as `GMT+08:00` too.
        let offset = ["GMT", "UTC", "UT"].into_iter().find_map(|prefix| name.strip_prefix(prefix));
        let Ok(rules) = offset.unwrap_or(name).parse::<Tz>() else { return Self::Unknown };
        let [winter, summer] = WINTER_AND_SUMMER.map(|moment| offset_at_moment(rules, moment));
        Self::Named { rules, standard_seconds_east: winter.min(summer) }
    }

    /// How many seconds rebasing adds to the timestamp `seconds`, which is before 1900.
    fn shift(self, seconds: i64) -> Result<i64, ErrorKind> {
        let old_offset = i64::from(match self {
            Self::Fixed { seconds_east } => seconds_east,
            Self::Named { standard_seconds_east, .. } => standard_seconds_east,
            Self::Unknown => return Err(ErrorKind::CalendarZone),
        });
        let old_local = seconds.saturating_add(old_offset);
        let calendar_shift = day_shift(old_local.div_euclid(DAY_SECONDS)) * DAY_SECONDS;
        let new_offset = match self {
            Self::Named { rules, .. } => {
                offset_at_local_time(rules, old_local + calendar_shift).into()
            }
            _ => old_offset,
        };
        Ok(calendar_shift + old_offset - new_offset)
    }
}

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
        for tick in ticks.iter_mut().filter(|tick| **tick < first_unmoved) {
            let shift = zone.shift(tick.div_euclid(per_second))?;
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

fn date_time(seconds: i64) -> NaiveDateTime {
    DateTime::from_timestamp(seconds.max(BEFORE_ALL_ZONES), 0).unwrap_or_default().naive_utc()
}

fn offset_at_moment(rules: Tz, seconds: i64) -> i32 {
    rules.offset_from_utc_datetime(&date_time(seconds)).fix().local_minus_utc()
}

/// As in Spark, a local time that came twice is the later one, and one that was skipped has the
/// offset from before the change.
fn offset_at_local_time(rules: Tz, local_seconds: i64) -> i32 {
    match rules.offset_from_local_datetime(&date_time(local_seconds)).latest() {
        Some(offset) => offset.fix().local_minus_utc(),
        None => offset_at_moment(rules, local_seconds - DAY_SECONDS),
    }
}
