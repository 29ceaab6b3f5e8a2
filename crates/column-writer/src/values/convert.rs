//! From Arrow's fixed-width types to Parquet's. Nothing is rounded or wrapped unasked.

use std::fmt::Debug;

use arrow_buffer::MutableBuffer;
use arrow_schema::{DataType, IntervalUnit, TimeUnit};
use bytemuck::{Pod, cast_slice, cast_slice_mut};
use fearless_simd::dispatch;
use lamella_schema::{Column, LogicalType, PhysicalType};

use crate::error::Error;

const MILLIS_PER_DAY: i64 = 86_400_000;
const NANOS_PER_MILLI: i64 = 1_000_000;

const SECONDS: &str = "Parquet counts milliseconds, and that many seconds overflow";
const DAYS: &str = "a date must be a whole number of days that fits 32 bits";
const INTERVAL: &str = "Parquet's intervals count whole milliseconds and cannot be negative";

/// The form of a column's fixed-width values in the file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StoredType {
    pub physical_type: PhysicalType,
    pub width: usize,
    /// The unit that the column's annotation names, if it is a time or a timestamp.
    pub unit: Option<lamella_schema::TimeUnit>,
    /// Whether a timestamp may lose the digits below that unit.
    pub may_truncate: bool,
}

impl StoredType {
    pub fn of(column: Column<'_>, may_truncate: bool) -> Self {
        let physical_type = column.physical_type();
        let width = match physical_type {
            PhysicalType::Int32 | PhysicalType::Float => 4,
            PhysicalType::Int64 | PhysicalType::Double => 8,
            PhysicalType::Int96 => 12,
            _ => column.type_length(),
        };
        let unit = match column.logical_type() {
            Some(LogicalType::Time(time)) => Some(time.unit),
            Some(LogicalType::Timestamp(timestamp)) => Some(timestamp.unit),
            _ => None,
        };
        Self { physical_type, width, unit, may_truncate }
    }
}

/// Appends the `values` of `data_type`, which is neither a timestamp nor a decimal, to `out`.
pub(super) fn append(
    data_type: &DataType,
    values: &[u8],
    stored: &StoredType,
    out: &mut MutableBuffer,
) -> Result<(), Error> {
    match data_type {
        DataType::Int8 => widen::<i8, i32>(values, out),
        DataType::Int16 => widen::<i16, i32>(values, out),
        DataType::UInt8 => widen::<u8, i32>(values, out),
        DataType::UInt16 => widen::<u16, i32>(values, out),
        DataType::UInt32 if stored.width == 8 => widen::<u32, i64>(values, out),
        DataType::Time32(TimeUnit::Second) if stored.unit.is_some() => {
            convert_each(values, out, SECONDS, |seconds: i32| {
                (seconds.wrapping_mul(1000), seconds.checked_mul(1000).is_some())
            })
        }
        DataType::Date64 if stored.width == 4 => convert_each(values, out, DAYS, |millis: i64| {
            let days = (millis / MILLIS_PER_DAY) as i32;
            (days, i64::from(days) * MILLIS_PER_DAY == millis)
        }),
        DataType::Interval(unit) => append_intervals(*unit, values, out),
        _ => {
            out.extend_from_slice(values);
            Ok(())
        }
    }
}

/// Parquet's intervals are three unsigned numbers: months, days and milliseconds.
fn append_intervals(
    unit: IntervalUnit,
    values: &[u8],
    out: &mut MutableBuffer,
) -> Result<(), Error> {
    match unit {
        IntervalUnit::YearMonth => {
            convert_each(values, out, INTERVAL, |months: i32| ([months, 0, 0], months >= 0))
        }
        IntervalUnit::DayTime => convert_each(values, out, INTERVAL, |[days, millis]: [i32; 2]| {
            ([0, days, millis], days >= 0 && millis >= 0)
        }),
        IntervalUnit::MonthDayNano => convert_each(values, out, INTERVAL, |words: [i32; 4]| {
            let [months, days, ..] = words;
            let [_, nanos] = bytemuck::cast::<_, [i64; 2]>(words);
            let millis = (nanos / NANOS_PER_MILLI) as u32;
            let is_exact = i64::from(millis) * NANOS_PER_MILLI == nanos;
            ([months, days, millis.cast_signed()], is_exact && months >= 0 && days >= 0)
        }),
    }
}

pub(super) fn widen<Narrow: Pod + Debug, Wide: Pod + From<Narrow>>(
    values: &[u8],
    out: &mut MutableBuffer,
) -> Result<(), Error> {
    convert_each(values, out, "", |value: Narrow| (Wide::from(value), true))
}

/// Appends what `convert` makes of each of `values`. It also says whether it kept the value; if it
/// did not, `limit` says why in the error.
///
/// The loop has no early exit, so that the compiler turns it into vector instructions.
pub(super) fn convert_each<From: Pod + Debug, To: Pod>(
    values: &[u8],
    out: &mut MutableBuffer,
    limit: &'static str,
    convert: impl Fn(From) -> (To, bool),
) -> Result<(), Error> {
    let values: &[From] = cast_slice(values);
    let start = out.len();
    out.resize(start + values.len() * size_of::<To>(), 0);
    let out: &mut [To] = cast_slice_mut(&mut out[start..]);
    let kept_all = dispatch!(lamella_kernels::level(), _ => {
        let mut kept_all = true;
        for (&value, out) in values.iter().zip(out) {
            let (converted, kept) = convert(value);
            *out = converted;
            kept_all &= kept;
        }
        kept_all
    });
    if !kept_all && let Some(lost) = values.iter().find(|&&value| !convert(value).1) {
        return Err(Error::Value { value: format!("{lost:?}"), limit });
    }
    Ok(())
}
