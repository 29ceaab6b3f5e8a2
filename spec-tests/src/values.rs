//! Arrow values in one text form that keeps their meaning and forgets their layout, so that two readers
//! compare equal whatever their batch sizes, string layouts, dictionaries or time units.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{Array, ArrayRef, RecordBatch};
use arrow_cast::cast;
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_schema::{DataType, IntervalUnit, Schema, TimeUnit};

/// The name of each column, and the text of its values.
pub struct Table {
    pub rows: usize,
    pub columns: Vec<(String, Vec<String>)>,
}

impl Table {
    pub fn new<E: Into<anyhow::Error>>(
        schema: &Schema,
        batches: impl IntoIterator<Item = Result<RecordBatch, E>>,
    ) -> Result<Self> {
        let columns = schema.fields().iter().map(|field| (field.name().clone(), Vec::new()));
        let mut table = Self { rows: 0, columns: columns.collect() };
        for batch in batches {
            let batch = batch.map_err(Into::into)?;
            table.rows += batch.num_rows();
            for ((_, values), array) in table.columns.iter_mut().zip(batch.columns()) {
                values.extend(of(array)?);
            }
        }
        Ok(table)
    }

    /// Fails at the first difference.
    pub fn compare(&self, expected: &Self) -> Result<()> {
        let shape = |table: &Self| (table.rows, table.columns.len());
        ensure!(
            shape(self) == shape(expected),
            "{:?} rows and columns, not {:?}",
            shape(self),
            shape(expected)
        );
        for ((name, ours), (expected_name, theirs)) in self.columns.iter().zip(&expected.columns) {
            ensure!(name == expected_name, "a column is called {name:?}, not {expected_name:?}");
            if let Some(row) = (0..self.rows).find(|&row| ours[row] != theirs[row]) {
                bail!("row {row} of {name:?} is {:.300}, not {:.300}", ours[row], theirs[row]);
            }
        }
        Ok(())
    }

    /// The shape, and a CRC-32 of every name and value.
    pub fn digest(&self) -> String {
        let mut crc = crc32fast::Hasher::new();
        for text in self.columns.iter().flat_map(|(name, values)| [name].into_iter().chain(values))
        {
            crc.update(text.as_bytes());
            crc.update(b"\n");
        }
        format!("{}x{}:{:08x}", self.rows, self.columns.len(), crc.finalize())
    }
}

/// Each value with its kind, such as `Int32 7` or `[Utf8 "a", null]`.
pub fn of(array: &ArrayRef) -> Result<Vec<String>> {
    let mut values = present(array)?;
    if let Some(nulls) = array.logical_nulls() {
        for (value, is_valid) in values.iter_mut().zip(&nulls) {
            if !is_valid {
                *value = "null".into();
            }
        }
    }
    Ok(values)
}

/// The text of each row, as if none were null.
fn present(array: &ArrayRef) -> Result<Vec<String>> {
    use DataType::*;

    let rows = 0..array.len();
    Ok(match array.data_type() {
        Dictionary(_, values) => of(&cast(array, values)?)?,
        Utf8 | LargeUtf8 | Utf8View => byte_strings("Utf8", array)?,
        Binary | LargeBinary | BinaryView => byte_strings("Binary", array)?,
        Float16 => each::<Float16Type>(array, |v| format!("Float16 {v} {:x}", v.to_bits())),
        Float32 => each::<Float32Type>(array, |v| format!("Float32 {v:e} {:x}", v.to_bits())),
        Float64 => each::<Float64Type>(array, |v| format!("Float64 {v:e} {:x}", v.to_bits())),
        Decimal32(_, s) => each::<Decimal32Type>(array, |v| format!("Decimal {v}e-{s}")),
        Decimal64(_, s) => each::<Decimal64Type>(array, |v| format!("Decimal {v}e-{s}")),
        Decimal128(_, s) => each::<Decimal128Type>(array, |v| format!("Decimal {v}e-{s}")),
        Decimal256(_, s) => each::<Decimal256Type>(array, |v| format!("Decimal {v}e-{s}")),
        Date32 => nanoseconds("Date", array, 86_400 * per_tick(TimeUnit::Second))?,
        Date64 => nanoseconds("Date", array, per_tick(TimeUnit::Millisecond))?,
        Time32(unit) | Time64(unit) => nanoseconds("Time", array, per_tick(*unit))?,
        Duration(unit) => nanoseconds("Duration", array, per_tick(*unit))?,
        Timestamp(unit, None) => nanoseconds("Local", array, per_tick(*unit))?,
        Timestamp(unit, Some(_)) => nanoseconds("Instant", array, per_tick(*unit))?,
        Interval(IntervalUnit::DayTime | IntervalUnit::YearMonth) => {
            of(&cast(array, &Interval(IntervalUnit::MonthDayNano))?)?
        }
        List(element)
        | LargeList(element)
        | ListView(element)
        | LargeListView(element)
        | FixedSizeList(element, _) => {
            let lists = cast(array, &LargeList(element.clone()))?;
            let lists = lists.as_list::<i64>();
            let elements = of(lists.values())?;
            let ends = lists.value_offsets();
            rows.map(|row| list(&elements[ends[row] as usize..ends[row + 1] as usize])).collect()
        }
        Map(..) => {
            let map = array.as_map();
            let entries = of(map.keys())?.into_iter().zip(of(map.values())?);
            let entries: Vec<_> = entries.map(|(key, value)| format!("{key} => {value}")).collect();
            let ends = map.value_offsets();
            rows.map(|row| list(&entries[ends[row] as usize..ends[row + 1] as usize])).collect()
        }
        Struct(fields) => {
            let members = array.as_struct().columns().iter().map(of).collect::<Result<Vec<_>>>()?;
            let record = |row: usize| {
                let named = fields.iter().zip(&members);
                let named =
                    named.map(|(field, values)| format!("{}: {}", field.name(), values[row]));
                format!("{{{}}}", named.collect::<Vec<_>>().join(", "))
            };
            rows.map(record).collect()
        }
        other => {
            let kind = other.to_string();
            let text = ArrayFormatter::try_new(array, &FormatOptions::new())?;
            rows.map(|row| format!("{kind} {}", text.value(row))).collect()
        }
    })
}

fn each<T: ArrowPrimitiveType>(
    array: &dyn Array,
    show: impl Fn(T::Native) -> String,
) -> Vec<String> {
    array.as_primitive::<T>().values().iter().copied().map(show).collect()
}

fn list(elements: &[String]) -> String {
    format!("[{}]", elements.join(", "))
}

/// The nanoseconds in one `unit`.
fn per_tick(unit: TimeUnit) -> i128 {
    match unit {
        TimeUnit::Second => 1_000_000_000,
        TimeUnit::Millisecond => 1_000_000,
        TimeUnit::Microsecond => 1000,
        TimeUnit::Nanosecond => 1,
    }
}

fn nanoseconds(kind: &str, array: &ArrayRef, per_tick: i128) -> Result<Vec<String>> {
    let narrow = array.data_type().primitive_width() == Some(4);
    let ticks = if narrow { cast(array, &DataType::Int32)? } else { Arc::clone(array) };
    let ticks = cast(&ticks, &DataType::Int64)?;
    Ok(each::<Int64Type>(&ticks, |ticks| format!("{kind} {} ns", i128::from(ticks) * per_tick)))
}

/// A value may be a gigabyte long, so long ones are stood for by a checksum.
fn byte_strings(kind: &str, array: &ArrayRef) -> Result<Vec<String>> {
    let show = |bytes: &[u8]| match bytes.len() {
        ..200 => format!("{kind} \"{}\"", bytes.escape_ascii()),
        len => format!("{kind} of {len} bytes, CRC {:08x}", crc32fast::hash(bytes)),
    };
    let views = cast(array, &DataType::BinaryView)?;
    Ok(views.as_binary_view().iter().map(|bytes| show(bytes.unwrap_or_default())).collect())
}
