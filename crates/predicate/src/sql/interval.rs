//! SQL's lengths of time, such as `INTERVAL '1 hour 30 minutes'` and `INTERVAL 2 DAY`.

use lamella_value_text::parse::{self, Clock, Period};

use crate::literal::Literal;

const SECOND: i128 = 1_000_000_000;

/// The names of each unit, and its nanoseconds. Months and years have no fixed length.
const UNITS: [(&[&str], i128); 8] = [
    (&["nanosecond", "nanoseconds", "ns"], 1),
    (&["microsecond", "microseconds", "us"], 1_000),
    (&["millisecond", "milliseconds", "ms"], 1_000_000),
    (&["second", "seconds", "sec", "s"], SECOND),
    (&["minute", "minutes", "min"], 60 * SECOND),
    (&["hour", "hours", "h"], 3_600 * SECOND),
    (&["day", "days", "d"], 86_400 * SECOND),
    (&["week", "weeks"], 7 * 86_400 * SECOND),
];

/// The duration that `text` spells: in ISO 8601, or as counts with units and perhaps `HH:MM:SS`.
pub(super) fn duration(text: &str) -> Option<Literal> {
    if Period::parse(text.trim().as_bytes()).is_ok() {
        return Some(Literal::Duration(text.trim().into()));
    }
    let mut words = text.split_whitespace().peekable();
    words.peek()?;
    let mut total: i128 = 0;
    while let Some(word) = words.next() {
        let nanoseconds = match Clock::parse(word.as_bytes()) {
            Ok(clock) => clock.is_exact.then_some(clock.nanoseconds)?,
            Err(_) => nanoseconds_in(word, words.next()?)?,
        };
        total = total.checked_add(nanoseconds)?;
    }
    Some(Literal::duration(total))
}

/// `None` unless `count` of `unit` come to whole nanoseconds.
fn nanoseconds_in(count: &str, unit: &str) -> Option<i128> {
    const BILLION: i128 = 1_000_000_000;
    let is_named = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(unit));
    let (_, unit) = UNITS.iter().find(|(names, _)| is_named(names))?;
    let billionths = parse::decimal(count, 9).ok().filter(|count| count.is_exact)?;
    let product = billionths.floor.to_i128()?.checked_mul(*unit)?;
    (product % BILLION == 0).then_some(product / BILLION)
}
