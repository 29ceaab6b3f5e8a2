//! ISO 8601 dates and times to a column's units.

use arrow_array::timezone::Tz;
use arrow_buffer::i256;
use arrow_schema::TimeUnit;
use chrono::format::{Parsed, StrftimeItems, parse_and_remainder};
use chrono::{NaiveDate, NaiveTime, TimeZone, Timelike};

use super::place::Place;

pub(crate) const SECOND: i128 = 1_000_000_000;
pub(crate) const DAY: i128 = 86_400 * SECOND;

pub(crate) fn nanoseconds(unit: TimeUnit) -> i128 {
    match unit {
        TimeUnit::Second => SECOND,
        TimeUnit::Millisecond => 1_000_000,
        TimeUnit::Microsecond => 1_000,
        TimeUnit::Nanosecond => 1,
    }
}

/// Where `HH:MM[:SS[.fraction]]` lies among the multiples of `unit` nanoseconds since midnight.
pub(super) fn time(text: &str, unit: i128) -> Result<Place, &'static str> {
    let Some((time, "")) = clock(text) else { return Err("a time looks like '13:45:00.5'") };
    let seconds = i128::from(time.num_seconds_from_midnight());
    Ok(place(seconds * SECOND + i128::from(time.nanosecond()), unit, text))
}

/// Where a date, with or without a time and an offset, lies among the multiples of `unit`
/// nanoseconds since 1970. Without an offset it is read in `zone`.
pub(super) fn timestamp(text: &str, unit: i128, zone: Option<&str>) -> Result<Place, &'static str> {
    const FORM: &str = "dates and times look like '2024-01-31' or '2024-01-31 13:45:00+01:00'";
    let (date, rest) = NaiveDate::parse_and_remainder(text, "%Y-%m-%d").map_err(|_| FORM)?;
    // In '01-02-03' any part could be the year.
    if text.trim_start_matches(['+', '-']).find('-') < Some(4) {
        return Err(FORM);
    }
    let (time, rest) = match rest.strip_prefix(['T', 't', ' ']) {
        Some(rest) => clock(rest).ok_or(FORM)?,
        None if rest.is_empty() => (NaiveTime::MIN, rest),
        None => return Err(FORM),
    };
    let local = date.and_time(time);
    let seconds = match (rest.trim_start(), zone) {
        ("", None | Some("UTC" | "Etc/UTC")) | ("UTC", _) => local.and_utc().timestamp(),
        ("", Some(zone)) => {
            let moment =
                zone.parse::<Tz>().ok().and_then(|zone| zone.from_local_datetime(&local).single());
            moment.ok_or("in that time zone it needs an offset, such as +01:00")?.timestamp()
        }
        (offset, _) => match utc_offset(offset).ok_or(FORM)? {
            east if east == 0 || zone.is_some() => local.and_utc().timestamp() - i64::from(east),
            _ => return Err("the column has no time zone, so leave out the offset"),
        },
    };
    Ok(place(i128::from(seconds) * SECOND + i128::from(time.nanosecond()), unit, text))
}

fn clock(text: &str) -> Option<(NaiveTime, &str)> {
    ["%H:%M:%S%.f", "%H:%M"].iter().find_map(|form| NaiveTime::parse_and_remainder(text, form).ok())
}

fn utc_offset(text: &str) -> Option<i32> {
    let mut parsed = Parsed::new();
    let rest = parse_and_remainder(&mut parsed, text, StrftimeItems::new("%#z")).ok()?;
    parsed.offset().filter(|_| rest.is_empty())
}

fn place(nanoseconds: i128, unit: i128, text: &str) -> Place {
    // chrono drops the digits after the ninth.
    let fraction = text.split_once('.').map_or("", |(_, fraction)| fraction);
    let whole = fraction.bytes().take_while(u8::is_ascii_digit).skip(9).all(|digit| digit == b'0');
    Place::number(i256::from_i128(nanoseconds.div_euclid(unit)), whole && nanoseconds % unit == 0)
}
