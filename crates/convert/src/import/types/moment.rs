//! Dates and times, in ISO 8601 and as spreadsheets save them.

use lamella_value_text::calendar::{self, DAY, SECOND};
use lamella_value_text::parse::{Clock, Moment};

use super::kind::Resolution;
use crate::import::options::DateOrder;

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// A date as ISO 8601 has it in full. A code such as `1234-5-6` or `12345-01-02` is none.
#[inline]
pub fn iso_moment(text: &[u8]) -> Option<Moment> {
    let ([_, _, _, _, b'-', _, _, b'-', _, b'0'..=b'9', ..] | [b'+' | b'-', ..]) = text else {
        return None;
    };
    Moment::parse(text).ok()
}

/// Reads `2024-01-31`, `2024/01/31`, `31.01.2024`, `31 Jan 2024` or, by `order`, `01/02/2024`. A
/// time may follow, also with `AM` or `PM`.
pub fn local_moment(text: &str, order: DateOrder) -> Option<Moment> {
    if let Some(moment) = iso_moment(text.as_bytes()) {
        return Some(moment);
    }
    let separator = text.chars().find(|character| !character.is_ascii_digit())?;
    let (first, rest) = text.split_once(separator)?;
    let (second, rest) = rest.split_once(separator)?;
    let (third, time) = rest.split_at(rest.find([' ', 'T']).unwrap_or(rest.len()));
    let month_by_name = MONTHS.iter().position(|name| name.eq_ignore_ascii_case(second));
    let month_by_name = month_by_name.map(|index| (index + 1).to_string());
    let [year, month, day] = match (separator, &month_by_name) {
        (' ' | '-', Some(month)) => [third, month, first],
        ('/', None) if first.len() == 4 => [first, second, third],
        ('/' | '-', None) if order == DateOrder::MonthFirst => [third, first, second],
        ('/' | '-', None) => [third, second, first],
        // With fewer digits, as in 1.2.2024, it could be a version.
        ('.', None) if first.len() == 2 && second.len() == 2 => [third, second, first],
        _ => return None,
    };
    let (time, half_of_day) = match time.strip_suffix(" AM").or_else(|| time.strip_suffix(" PM")) {
        Some(rest) => (rest, Some(i128::from(time.ends_with("PM")))),
        None => (time, None),
    };
    let mut moment = Moment::parse(format!("{year}-{month}-{day}{time}").as_bytes()).ok()?;
    if let Some(half_of_day) = half_of_day {
        let twelve_hours = i128::from(DAY / 2);
        let hour = i128::from(3600 * SECOND);
        let clock = moment.clock.as_mut().filter(|it| it.nanoseconds < twelve_hours + hour)?;
        clock.nanoseconds = clock.nanoseconds % twelve_hours + half_of_day * twelve_hours;
    }
    (year.len() == 4).then_some(moment)
}

/// The moment as a count of `resolution`, if that is exact and fits.
#[inline]
pub fn ticks(moment: Moment, resolution: Resolution, has_offset: bool) -> Option<i64> {
    if moment.offset.is_some() != has_offset || !moment.is_exact() {
        return None;
    }
    let since_midnight = moment.clock.map_or(0, |clock| clock.nanoseconds as i64);
    let in_utc = since_midnight - i64::from(moment.offset.unwrap_or(0)) * SECOND;
    match resolution {
        Resolution::Day => {
            i32::try_from(moment.days).ok().filter(|_| moment.clock.is_none()).map(i64::from)
        }
        Resolution::Microsecond if in_utc % 1000 != 0 => None,
        Resolution::Microsecond => moment.days.checked_mul(DAY / 1000)?.checked_add(in_utc / 1000),
        Resolution::Nanosecond => moment.days.checked_mul(DAY)?.checked_add(in_utc),
    }
}

/// A time of day as a count of `resolution`. It needs all of `HH:MM:SS`, since `1:30` could be a
/// ratio, a verse or a length of time.
#[inline]
pub fn time_ticks(text: &[u8], resolution: Resolution) -> Option<i64> {
    let [b'0'..=b'2', _, b':', _, _, b':', b'0'..=b'5', _, ..] = text else { return None };
    let clock = Clock::parse(text).ok().filter(|it| it.is_exact && it.nanoseconds < DAY.into())?;
    let nanoseconds = clock.nanoseconds as i64;
    let unit = calendar::nanoseconds(resolution.unit());
    (nanoseconds % unit == 0).then_some(nanoseconds / unit)
}
