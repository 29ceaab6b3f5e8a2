//! Dates, times and intervals in ISO 8601. An instant is shown in UTC, as Parquet stores it.

use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_buffer::{ArrowNativeType, ScalarBuffer};
use arrow_schema::{DataType, Field, IntervalUnit, TimeUnit};

use super::digits;
use super::printer::{Style, Write, token};
use crate::calendar::{DAY, Date, SECOND, SECONDS_IN_DAY};
use crate::extension;

pub fn values<'a>(style: Style, field: &Field, array: &'a dyn Array) -> Option<Write<'a>> {
    use DataType::*;

    Some(match *array.data_type() {
        Date32 => ticks::<i32>(style, array, date),
        Date64 => ticks::<i64>(style, array, date_in_milliseconds),
        Time32(unit) => ticks::<i32>(style, array, move |ticks, out| time(ticks, unit, out)),
        Time64(unit) => ticks::<i64>(style, array, move |ticks, out| time(ticks, unit, out)),
        Timestamp(unit, ref zone) => ticks::<i64>(style, array, move |ticks, out| {
            timestamp(ticks, unit, out);
            if zone.is_some() {
                out.push(b'Z');
            }
        }),
        Duration(unit) => ticks::<i64>(style, array, move |ticks, out| {
            out.push(b'P');
            seconds_of_period(ticks, unit, out);
        }),
        Interval(IntervalUnit::YearMonth) => {
            ticks::<i32>(style, array, |months, out| interval(months, 0, 0, out))
        }
        Interval(IntervalUnit::DayTime) => {
            let values = array.as_primitive::<IntervalDayTimeType>().values();
            token(style, |index, out| {
                let IntervalDayTime { days, milliseconds } = values[index];
                interval(0, days, i64::from(milliseconds) * 1_000_000, out);
            })
        }
        Interval(IntervalUnit::MonthDayNano) => {
            let values = array.as_primitive::<IntervalMonthDayNanoType>().values();
            token(style, |index, out| {
                let IntervalMonthDayNano { months, days, nanoseconds } = values[index];
                interval(months.into(), days, nanoseconds, out);
            })
        }
        Decimal128(..) => {
            let is_utc = extension::wide_timestamp_is_utc(field)?;
            let values = array.as_primitive::<Decimal128Type>().values();
            token(style, move |index, out| wide_timestamp(values[index], is_utc, out))
        }
        _ => return None,
    })
}

/// Prints an array of any type that is stored as `Stored`.
fn ticks<'a, Stored: ArrowNativeType + Into<i64>>(
    style: Style,
    array: &dyn Array,
    write: impl Fn(i64, &mut Vec<u8>) + 'a,
) -> Write<'a> {
    let data = array.to_data();
    let values = ScalarBuffer::<Stored>::new(data.buffers()[0].clone(), data.offset(), data.len());
    token(style, move |index, out| write(values[index].into(), out))
}

/// Whole seconds, rounded down, and nanoseconds.
#[inline]
fn split(ticks: i64, unit: TimeUnit) -> (i64, i64) {
    let split_by = |per_second: i64| {
        (ticks.div_euclid(per_second), ticks.rem_euclid(per_second) * (SECOND / per_second))
    };
    // Each arm divides by a constant, which is far quicker than dividing by a variable.
    match unit {
        TimeUnit::Second => split_by(1),
        TimeUnit::Millisecond => split_by(1000),
        TimeUnit::Microsecond => split_by(1_000_000),
        TimeUnit::Nanosecond => split_by(SECOND),
    }
}

/// Writes a minus sign if need be, and returns the seconds and nanoseconds that follow it.
fn sign(ticks: i64, unit: TimeUnit, out: &mut Vec<u8>) -> (u64, i64) {
    if ticks < 0 {
        out.push(b'-');
    }
    match split(ticks, unit) {
        (seconds @ ..0, nanoseconds @ 1..) => ((seconds + 1).unsigned_abs(), SECOND - nanoseconds),
        (seconds, nanoseconds) => (seconds.unsigned_abs(), nanoseconds),
    }
}

#[inline]
fn date(days: i64, out: &mut Vec<u8>) {
    let Date { year, month, day } = Date::from_days(days);
    if !(0..=9999).contains(&year) {
        out.push(if year < 0 { b'-' } else { b'+' });
    }
    let year = year.unsigned_abs();
    if year > 9999 {
        digits::unsigned(year / 10_000, out);
    }
    let number = year % 10_000 * 10_000 + u64::from(month * 100 + day);
    let [y0, y1, y2, y3, m0, m1, d0, d1] = digits::eight(number);
    out.extend_from_slice(&[y0, y1, y2, y3, b'-', m0, m1, b'-', d0, d1]);
}

/// Arrow wants whole days here, but a time that is there anyway is shown.
fn date_in_milliseconds(milliseconds: i64, out: &mut Vec<u8>) {
    const MILLISECONDS_IN_DAY: i64 = SECONDS_IN_DAY * 1000;
    if milliseconds % MILLISECONDS_IN_DAY == 0 {
        date(milliseconds / MILLISECONDS_IN_DAY, out);
    } else {
        timestamp(milliseconds, TimeUnit::Millisecond, out);
    }
}

#[inline]
fn timestamp(ticks: i64, unit: TimeUnit, out: &mut Vec<u8>) {
    let (seconds, nanoseconds) = split(ticks, unit);
    date(seconds.div_euclid(SECONDS_IN_DAY), out);
    out.push(b'T');
    clock(seconds.rem_euclid(SECONDS_IN_DAY) as u64, nanoseconds, out);
}

fn wide_timestamp(nanoseconds: i128, is_utc: bool, out: &mut Vec<u8>) {
    let days = nanoseconds.div_euclid(DAY.into());
    date(days.clamp(-1 << 62, 1 << 62) as i64, out);
    out.push(b'T');
    time(nanoseconds.rem_euclid(DAY.into()) as i64, TimeUnit::Nanosecond, out);
    if is_utc {
        out.push(b'Z');
    }
}

/// Real files hold times before midnight and past the day's end; they are shown as stored.
fn time(ticks: i64, unit: TimeUnit, out: &mut Vec<u8>) {
    let (seconds, nanoseconds) = sign(ticks, unit, out);
    clock(seconds, nanoseconds, out);
}

#[inline]
fn clock(seconds: u64, nanoseconds: i64, out: &mut Vec<u8>) {
    let hours = seconds / 3600;
    if hours > 99 {
        digits::unsigned(hours / 100, out);
    }
    let number = hours % 100 * 10_000 + seconds / 60 % 60 * 100 + seconds % 60;
    let [_, _, h0, h1, m0, m1, s0, s1] = digits::eight(number);
    out.extend_from_slice(&[h0, h1, b':', m0, m1, b':', s0, s1]);
    fraction(nanoseconds, out);
}

/// Nothing, or three, six or nine digits.
#[inline]
fn fraction(nanoseconds: i64, out: &mut Vec<u8>) {
    if nanoseconds == 0 {
        return;
    }
    let microseconds = nanoseconds as u64 / 1000;
    let rest = nanoseconds as u64 % 1000;
    out.push(b'.');
    if rest == 0 && microseconds.is_multiple_of(1000) {
        return digits::padded(microseconds / 1000, 3, out);
    }
    digits::padded(microseconds, 6, out);
    if rest != 0 {
        digits::padded(rest, 3, out);
    }
}

fn seconds_of_period(ticks: i64, unit: TimeUnit, out: &mut Vec<u8>) {
    out.push(b'T');
    let (seconds, nanoseconds) = sign(ticks, unit, out);
    digits::unsigned(seconds, out);
    fraction(nanoseconds, out);
    out.push(b'S');
}

fn interval(months: i64, days: i32, nanoseconds: i64, out: &mut Vec<u8>) {
    out.push(b'P');
    digits::signed(months, out);
    out.push(b'M');
    digits::signed(days.into(), out);
    out.push(b'D');
    seconds_of_period(nanoseconds, TimeUnit::Nanosecond, out);
}
