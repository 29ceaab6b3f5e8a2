//! The proleptic Gregorian calendar over the whole range of Arrow's integers, which is far more than
//! calendar libraries take.
//!
//! Both conversions count from 1 March of year 0, so that each leap day ends its year, in cycles of
//! 400 years. From March on, every five months have 153 days.

use arrow_schema::TimeUnit;

/// The nanoseconds in a second.
pub const SECOND: i64 = 1_000_000_000;
/// The nanoseconds in a day.
pub const DAY: i64 = SECONDS_IN_DAY * SECOND;
pub(crate) const SECONDS_IN_DAY: i64 = 86_400;

const DAYS_IN_CYCLE: i64 = 146_097;
const DAYS_BEFORE_1970: i64 = 719_468;

/// The nanoseconds in one `unit`.
#[inline]
pub const fn nanoseconds(unit: TimeUnit) -> i64 {
    match unit {
        TimeUnit::Second => SECOND,
        TimeUnit::Millisecond => 1_000_000,
        TimeUnit::Microsecond => 1_000,
        TimeUnit::Nanosecond => 1,
    }
}

/// A day that exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Date {
    pub(crate) year: i64,
    pub(crate) month: u32,
    pub(crate) day: u32,
}

impl Date {
    /// `None` if there is no such day, or the year has more than 15 digits.
    #[inline]
    pub fn new(year: i64, month: u32, day: u32) -> Option<Self> {
        let days_in_month = match month {
            1 | 3 | 5 | 7 | 8 | 10 | 12 => 31,
            4 | 6 | 9 | 11 => 30,
            2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
            2 => 28,
            _ => return None,
        };
        let exists = (1..=days_in_month).contains(&day) && year.unsigned_abs() < 10u64.pow(15);
        exists.then_some(Self { year, month, day })
    }

    /// The date that is `days` after 1970-01-01.
    #[inline]
    pub fn from_days(days: i64) -> Self {
        let days = days.saturating_add(DAYS_BEFORE_1970);
        let cycle = days.div_euclid(DAYS_IN_CYCLE);
        let day_of_cycle = days.rem_euclid(DAYS_IN_CYCLE) as u32;
        let leap_days = day_of_cycle / 1460 - day_of_cycle / 36_524 + day_of_cycle / 146_096;
        let year_of_cycle = (day_of_cycle - leap_days) / 365;
        let day_of_year = day_of_cycle - days_before_year(year_of_cycle);
        let months_since_march = (5 * day_of_year + 2) / 153;
        Self {
            year: cycle * 400 + i64::from(year_of_cycle) + i64::from(months_since_march >= 10),
            month: (months_since_march + 2) % 12 + 1,
            day: day_of_year - days_before_month(months_since_march) + 1,
        }
    }

    /// The days since 1970-01-01.
    #[inline]
    pub fn days(self) -> i64 {
        let year = self.year - i64::from(self.month <= 2);
        let day_of_year = days_before_month((self.month + 9) % 12) + self.day - 1;
        let day_of_cycle = days_before_year(year.rem_euclid(400) as u32) + day_of_year;
        year.div_euclid(400) * DAYS_IN_CYCLE + i64::from(day_of_cycle) - DAYS_BEFORE_1970
    }
}

#[inline]
fn days_before_year(year_of_cycle: u32) -> u32 {
    365 * year_of_cycle + year_of_cycle / 4 - year_of_cycle / 100
}

#[inline]
fn days_before_month(months_since_march: u32) -> u32 {
    (153 * months_since_march + 2) / 5
}
