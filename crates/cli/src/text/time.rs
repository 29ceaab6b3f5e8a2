//! Dates, times and intervals in ISO 8601, over the whole range of their integers, which is far more
//! than calendar libraries take. An instant is shown in UTC, as Parquet stores it.

use std::io::Write;

use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_buffer::{ArrowNativeType, ScalarBuffer};
use arrow_schema::{DataType, Field, IntervalUnit, TimeUnit};

use super::{Values, each_token};

const DAY: i64 = 86_400;
const NANOS: i64 = 1_000_000_000;

pub fn values<const JSON: bool>(array: &dyn Array) -> Option<Values<'_>> {
    Some(match *array.data_type() {
        DataType::Date32 => ticks::<JSON, i32>(array, date),
        DataType::Date64 => ticks::<JSON, i64>(array, |millis, out| match millis % (DAY * 1000) {
            0 => date(millis / (DAY * 1000), out),
            _ => timestamp(millis, TimeUnit::Millisecond, out),
        }),
        DataType::Time32(unit) => ticks::<JSON, i32>(array, move |n, out| time(n, unit, out)),
        DataType::Time64(unit) => ticks::<JSON, i64>(array, move |n, out| time(n, unit, out)),
        DataType::Timestamp(unit, ref zone) => ticks::<JSON, i64>(array, move |n, out| {
            timestamp(n, unit, out);
            out.extend(zone.is_some().then_some(b'Z'));
        }),
        DataType::Duration(unit) => ticks::<JSON, i64>(array, move |n, out| {
            out.push(b'P');
            seconds(n, unit, out);
        }),
        DataType::Interval(IntervalUnit::YearMonth) => {
            ticks::<JSON, i32>(array, |months, out| interval(months, 0, 0, out))
        }
        DataType::Interval(IntervalUnit::DayTime) => {
            let values = array.as_primitive::<IntervalDayTimeType>().values();
            each_token::<JSON>(|index, out| {
                let IntervalDayTime { days, milliseconds } = values[index];
                interval(0, days, i64::from(milliseconds) * 1_000_000, out);
            })
        }
        DataType::Interval(IntervalUnit::MonthDayNano) => {
            let values = array.as_primitive::<IntervalMonthDayNanoType>().values();
            each_token::<JSON>(|index, out| {
                let IntervalMonthDayNano { months, days, nanoseconds } = values[index];
                interval(months.into(), days, nanoseconds, out);
            })
        }
        _ => return None,
    })
}

/// A timestamp of 96 bits, which Arrow holds as decimal seconds.
pub fn wide<'a, const JSON: bool>(field: &Field, array: &'a dyn Array) -> Option<Values<'a>> {
    field.extension_type_name().filter(|&name| name == "lamella.timestamp")?;
    let values = array.as_primitive_opt::<Decimal128Type>()?.values();
    let day = i128::from(DAY * NANOS);
    let is_utc = field.extension_type_metadata() == Some("UTC");
    Some(each_token::<JSON>(move |index, out| {
        date(values[index].div_euclid(day).clamp(-1 << 62, 1 << 62) as i64, out);
        out.push(b'T');
        time(values[index].rem_euclid(day) as i64, TimeUnit::Nanosecond, out);
        out.extend(is_utc.then_some(b'Z'));
    }))
}

/// Encodes an array of any type that is stored as `N`.
fn ticks<'a, const JSON: bool, N: ArrowNativeType + Into<i64>>(
    array: &dyn Array,
    write: impl Fn(i64, &mut Vec<u8>) + 'a,
) -> Values<'a> {
    let data = array.to_data();
    let values = ScalarBuffer::<N>::new(data.buffers()[0].clone(), data.offset(), data.len());
    each_token::<JSON>(move |index, out| write(values[index].into(), out))
}

/// Whole seconds, rounded down, and nanoseconds.
#[inline]
fn split(ticks: i64, unit: TimeUnit) -> (i64, u32) {
    let split = |per_second: i64| {
        (ticks.div_euclid(per_second), (ticks.rem_euclid(per_second) * (NANOS / per_second)) as u32)
    };
    match unit {
        TimeUnit::Second => split(1),
        TimeUnit::Millisecond => split(1000),
        TimeUnit::Microsecond => split(1_000_000),
        TimeUnit::Nanosecond => split(NANOS),
    }
}

/// Writes a minus sign if need be, and returns the seconds and nanoseconds that follow it.
fn sign(ticks: i64, unit: TimeUnit, out: &mut Vec<u8>) -> (u64, u32) {
    out.extend((ticks < 0).then_some(b'-'));
    match split(ticks, unit) {
        (seconds @ ..0, nanos @ 1..) => ((seconds + 1).unsigned_abs(), NANOS as u32 - nanos),
        (seconds, nanos) => (seconds.unsigned_abs(), nanos),
    }
}

/// The last `N` digits of `value`.
#[inline]
fn digits<const N: usize>(value: u32) -> [u8; N] {
    std::array::from_fn(|place| b'0' + (value / 10u32.pow((N - 1 - place) as u32) % 10) as u8)
}

/// Days since 1970 in the proleptic Gregorian calendar.
fn date(days: i64, out: &mut Vec<u8>) {
    // Count from 1 March of year 0, so that each leap day ends its year, in cycles of 400 years.
    let days = days + 719_468;
    let cycle = days.div_euclid(146_097);
    let day = days.rem_euclid(146_097) as u32;
    let year = (day - day / 1460 + day / 36_524 - day / 146_096) / 365;
    let day = day - (365 * year + year / 4 - year / 100);
    // From March on, every five months have 153 days.
    let month = (5 * day + 2) / 153;
    let day = day - (153 * month + 2) / 5 + 1;
    match cycle * 400 + i64::from(year) + i64::from(month >= 10) {
        year @ 0..=9999 => out.extend_from_slice(&digits::<4>(year as u32)),
        year => drop(write!(out, "{year:+05}")),
    }
    let [m0, m1] = digits((month + 2) % 12 + 1);
    let [d0, d1] = digits(day);
    out.extend_from_slice(&[b'-', m0, m1, b'-', d0, d1]);
}

fn timestamp(ticks: i64, unit: TimeUnit, out: &mut Vec<u8>) {
    let (seconds, nanos) = split(ticks, unit);
    date(seconds.div_euclid(DAY), out);
    out.push(b'T');
    clock(seconds.rem_euclid(DAY) as u64, nanos, out);
}

/// Real files hold times before midnight and past the day's end; they are shown as stored.
fn time(ticks: i64, unit: TimeUnit, out: &mut Vec<u8>) {
    let (seconds, nanos) = sign(ticks, unit, out);
    clock(seconds, nanos, out);
}

fn clock(seconds: u64, nanos: u32, out: &mut Vec<u8>) {
    match seconds / 3600 {
        hours @ ..100 => out.extend_from_slice(&digits::<2>(hours as u32)),
        hours => drop(write!(out, "{hours}")),
    }
    let seconds = (seconds % 3600) as u32;
    let [m0, m1] = digits(seconds / 60);
    let [s0, s1] = digits(seconds % 60);
    out.extend_from_slice(&[b':', m0, m1, b':', s0, s1]);
    fraction(nanos, out);
}

/// Nothing, or three, six or nine digits.
fn fraction(nanos: u32, out: &mut Vec<u8>) {
    if nanos != 0 {
        let spare =
            [1000, 1_000_000].into_iter().filter(|&unit| nanos.is_multiple_of(unit)).count();
        out.push(b'.');
        out.extend_from_slice(&digits::<9>(nanos)[..9 - 3 * spare]);
    }
}

fn seconds(ticks: i64, unit: TimeUnit, out: &mut Vec<u8>) {
    out.push(b'T');
    let (seconds, nanos) = sign(ticks, unit, out);
    out.extend(itoa::Buffer::new().format(seconds).bytes());
    fraction(nanos, out);
    out.push(b'S');
}

fn interval(months: i64, days: i32, nanos: i64, out: &mut Vec<u8>) {
    let _ = write!(out, "P{months}M{days}D");
    seconds(nanos, TimeUnit::Nanosecond, out);
}
