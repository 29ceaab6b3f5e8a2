//! Whether Arrow arrays hold the values that the scalar reader found stored.

use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type, IntervalMonthDayNanoType};
use arrow_array::{Array, RecordBatch, StructArray};
use arrow_buffer::i256;
use arrow_schema::{DataType, TimeUnit};
use lamella::Footer;
use lamella::metadata::OldCalendar;

use crate::reader::Value;

const SECOND: i128 = 1_000_000_000;
const DAY: i128 = 86_400 * SECOND;

/// Panics at the first row of `batches` that is not its record.
pub fn assert_same(name: &str, footer: &Footer, batches: &[RecordBatch], records: &[Value]) {
    let rows: usize = batches.iter().map(RecordBatch::num_rows).sum();
    assert_eq!(rows, records.len(), "{name}: the numbers of rows differ");

    let comparison = Comparison { has_old_calendar: footer.old_calendar().is_some() };
    let mut records = records.iter().enumerate();
    for batch in batches {
        let table = StructArray::from(batch.clone());
        for (row, (number, record)) in (0..batch.num_rows()).zip(&mut records) {
            let is_same = comparison.is_same(&table, row, record);
            assert!(
                is_same,
                "{name}: row {number} is {record}, not {:?}",
                batch.slice(row, 1).columns()
            );
        }
    }
}

struct Comparison {
    /// The fast reader then moves early dates, and the scalar reader does not.
    has_old_calendar: bool,
}

impl Comparison {
    fn is_same(&self, array: &dyn Array, row: usize, value: &Value) -> bool {
        if array.data_type().is_null() || array.is_null(row) {
            return matches!(value, Value::Null);
        }
        match (array.data_type(), value) {
            (DataType::Dictionary(..), _) => {
                let entry = array.slice(row, 1);
                let entry = entry.as_any_dictionary();
                self.is_same(entry.values(), entry.normalized_keys()[0], value)
            }
            (DataType::Struct(fields), Value::Group(members)) => {
                let mut pairs = array.as_struct().columns().iter().zip(members);
                fields.len() == members.len()
                    && pairs.all(|(column, (_, member))| self.is_same(column, row, member))
            }
            (_, Value::List(elements)) => elements_of(array, row).is_some_and(|found| {
                let mut elements = elements.iter().enumerate();
                found.len() == elements.len()
                    && elements.all(|(at, element)| self.is_same(&found, at, element))
            }),
            (DataType::Boolean, Value::Boolean(value)) => array.as_boolean().value(row) == *value,
            (DataType::Float32, Value::Float(value)) => {
                array.as_primitive::<Float32Type>().value(row).to_bits() == value.to_bits()
            }
            (DataType::Float64, Value::Double(value)) => {
                array.as_primitive::<Float64Type>().value(row).to_bits() == value.to_bits()
            }
            (_, Value::Int32(value)) => self.is_same_integer(array, row, &value.to_le_bytes()),
            (_, Value::Int64(value)) => self.is_same_integer(array, row, &value.to_le_bytes()),
            (_, Value::Bytes(bytes)) => self.is_same_bytes(array, row, bytes),
            _ => false,
        }
    }

    /// A narrower Arrow type keeps the low bytes of a stored integer, and a wider one extends its sign.
    fn is_same_integer(&self, array: &dyn Array, row: usize, stored: &[u8]) -> bool {
        let found = fixed_width_bytes(array, row);
        let stored = signed(&stored[..stored.len().min(found.len())]);
        signed(&found) == stored || self.may_be_rebased(array.data_type(), stored)
    }

    fn is_same_bytes(&self, array: &dyn Array, row: usize, stored: &[u8]) -> bool {
        let number = || signed(&fixed_width_bytes(array, row));
        match array.data_type() {
            DataType::Float16 => fixed_width_bytes(array, row) == stored,
            DataType::Interval(_) => {
                let found = array.as_primitive::<IntervalMonthDayNanoType>().value(row);
                let milliseconds = (found.nanoseconds / 1_000_000) as u32;
                let parts = [found.months as u32, found.days as u32, milliseconds];
                parts.map(u32::to_le_bytes).as_flattened() == stored
            }
            // Twelve bytes are an INT96, or a little-endian count of a timestamp's units.
            DataType::Timestamp(unit, _) => {
                let days = signed(&stored[8..]).as_i128() - 2_440_588;
                let nanoseconds = days * DAY + signed(&stored[..8]).as_i128();
                let as_int96 = i256::from_i128(nanoseconds.div_euclid(nanoseconds_in(*unit)));
                // Spark computes microseconds in 64 bits, and lets them wrap.
                let wrapped = i256::from(as_int96.as_i128() as i64);
                [wrapped, signed(stored)].contains(&number())
                    || self.may_be_rebased(array.data_type(), as_int96)
            }
            DataType::Decimal128(29, 9) if stored.len() == 12 => number() == signed(stored),
            decimal if decimal.is_decimal() => {
                number() == signed(&Vec::from_iter(stored.iter().rev().copied()))
            }
            _ => {
                let found = arrow_cast::cast(&array.slice(row, 1), &DataType::LargeBinary);
                found.is_ok_and(|found| found.as_binary::<i64>().value(0) == stored)
            }
        }
    }

    fn may_be_rebased(&self, data_type: &DataType, stored: i256) -> bool {
        let first_unmoved = match data_type {
            DataType::Date32 => OldCalendar::FIRST_UNMOVED_DAY.into(),
            DataType::Timestamp(unit, _) => {
                i128::from(OldCalendar::FIRST_UNMOVED_SECOND) * SECOND / nanoseconds_in(*unit)
            }
            _ => return false,
        };
        self.has_old_calendar && stored < i256::from_i128(first_unmoved)
    }
}

/// The elements of a list, or the entries of a map.
fn elements_of(array: &dyn Array, row: usize) -> Option<arrow_array::ArrayRef> {
    Some(match array.data_type() {
        DataType::List(_) => array.as_list::<i32>().value(row),
        DataType::LargeList(_) => array.as_list::<i64>().value(row),
        DataType::ListView(_) => array.as_list_view::<i32>().value(row),
        DataType::LargeListView(_) => array.as_list_view::<i64>().value(row),
        DataType::FixedSizeList(..) => array.as_fixed_size_list().value(row),
        DataType::Map(..) => std::sync::Arc::new(array.as_map().value(row)),
        _ => return None,
    })
}

/// The little-endian bytes of one value of a primitive array.
fn fixed_width_bytes(array: &dyn Array, row: usize) -> Vec<u8> {
    let width = array.data_type().primitive_width().expect("a stored number is read as one");
    let data = array.to_data();
    data.buffers()[0][(data.offset() + row) * width..][..width].to_vec()
}

/// A little-endian two's complement integer. Bytes past 32 only repeat its sign.
fn signed(bytes: &[u8]) -> i256 {
    let is_negative = bytes.last().is_some_and(|&last| last >= 0x80);
    let mut wide = [if is_negative { 0xff } else { 0 }; 32];
    for (slot, byte) in wide.iter_mut().zip(bytes) {
        *slot = *byte;
    }
    i256::from_le_bytes(wide)
}

fn nanoseconds_in(unit: TimeUnit) -> i128 {
    match unit {
        TimeUnit::Second => SECOND,
        TimeUnit::Millisecond => 1_000_000,
        TimeUnit::Microsecond => 1_000,
        TimeUnit::Nanosecond => 1,
    }
}
