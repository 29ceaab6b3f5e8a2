//! Writing `ARROW:schema`.

use std::sync::Arc;

use arrow_ipc::writer::{DictionaryTracker, IpcDataGenerator, IpcWriteOptions};
use arrow_schema::{DataType, FieldRef, IntervalUnit, Schema, TimeUnit};
use base64::prelude::{BASE64_STANDARD, Engine};
use flatbuffers::VerifierOptions;
use lamella_file_metadata::keys;
use lamella_schema::{Column, LogicalType, PhysicalType};

use super::types::{is_byte_array, value_type};

/// What the pages of a column ask of a reader that builds an Arrow dictionary from them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum HintedKeys {
    /// Its keys must tell apart this many values, which no column chunk exceeds.
    AtMost(usize),
    /// The pages have an encoding that pyarrow cannot read into a dictionary.
    Unreadable,
}

/// The value of `ARROW:schema` that names `schema`.
pub fn to_hint(schema: &Schema) -> String {
    let mut schema = schema.clone();
    schema.metadata.remove(keys::ARROW_SCHEMA);
    let encoded = IpcDataGenerator::default().schema_to_bytes_with_dictionary_tracker(
        &schema,
        &mut DictionaryTracker::new(false),
        &IpcWriteOptions::default(),
    );
    // A continuation marker and a length precede the flatbuffer.
    let length = (encoded.ipc_message.len() as u32).to_le_bytes();
    BASE64_STANDARD.encode([&[0xFF; 4], &length, &*encoded.ipc_message].concat())
}

/// The schema that a value of `ARROW:schema` names, if it is sound and as wide as `parquet`.
pub fn from_hint(hint: &[u8], parquet: &lamella_schema::Schema) -> Option<Schema> {
    let bytes = crate::stored_hint::decode(hint)?;
    // A continuation marker and a length, or a length alone, precede the flatbuffer.
    let flatbuffer = bytes.get(if bytes.starts_with(&[0xFF; 4]) { 8 } else { 4 }..)?;
    // Tables can share their parts, which would let a small message stand for a vast one.
    let limits = VerifierOptions {
        max_tables: bytes.len(),
        max_apparent_size: bytes.len().saturating_mul(64),
        ..VerifierOptions::default()
    };
    let message = arrow_ipc::root_as_message_with_opts(&limits, flatbuffer).ok()?;
    let schema = arrow_ipc::convert::try_fb_to_schema(message.header_as_schema()?).ok()?;
    (schema.fields().len() == parquet.root().children().len()).then_some(schema)
}

/// What `ARROW:schema` should say of `field`, whose columns come next in `columns`.
///
/// It names the units that are stored, so that a reader which trusts it over the Parquet schema
/// still gets the right values.
pub fn stored_field<'a>(
    field: &FieldRef,
    columns: &mut impl Iterator<Item = (Column<'a>, HintedKeys)>,
) -> FieldRef {
    map_leaves(field, &mut |data_type| match (data_type, columns.next()) {
        (DataType::Dictionary(_, values), Some((_, keys))) if is_byte_array(values) => {
            with_enough_keys(data_type, keys)
        }
        (_, Some((column, _))) => stored_type(value_type(data_type), column),
        (_, None) => data_type.clone(),
    })
}

/// Like [`stored_field`] for a field from another file's `ARROW:schema`, whose columns are stored
/// as they were there. Only dictionary keys that no longer suffice are changed.
pub fn original_field<'a>(
    field: &FieldRef,
    columns: &mut impl Iterator<Item = (Column<'a>, HintedKeys)>,
) -> FieldRef {
    map_leaves(field, &mut |data_type| match (data_type, columns.next()) {
        (DataType::Dictionary(_, values), Some((_, keys))) if is_byte_array(values) => {
            with_enough_keys(data_type, keys)
        }
        _ => data_type.clone(),
    })
}

/// `field` with the type of each of its columns, in order, replaced by what `change` gives.
fn map_leaves(field: &FieldRef, change: &mut dyn FnMut(&DataType) -> DataType) -> FieldRef {
    let mut inner = |child: &FieldRef| map_leaves(child, change);
    let data_type = match value_type(field.data_type()) {
        DataType::Struct(members) => DataType::Struct(members.iter().map(inner).collect()),
        DataType::Map(entries, is_sorted) => DataType::Map(inner(entries), *is_sorted),
        DataType::List(element) => DataType::List(inner(element)),
        DataType::LargeList(element) => DataType::LargeList(inner(element)),
        DataType::ListView(element) => DataType::ListView(inner(element)),
        DataType::LargeListView(element) => DataType::LargeListView(inner(element)),
        DataType::FixedSizeList(element, size) => DataType::FixedSizeList(inner(element), *size),
        _ => change(field.data_type()),
    };
    if data_type == *field.data_type() {
        return field.clone();
    }
    Arc::new(field.as_ref().clone().with_data_type(data_type))
}

/// A chunk can hold more distinct values than any of the batches that it was written from, and
/// pyarrow fails on a chunk whose values outnumber the hinted keys.
fn with_enough_keys(dictionary: &DataType, needed: HintedKeys) -> DataType {
    let DataType::Dictionary(keys, values) = dictionary else { return dictionary.clone() };
    let HintedKeys::AtMost(distinct) = needed else { return value_type(values).clone() };
    let capacity = match **keys {
        DataType::Int8 => 1 << 7,
        DataType::UInt8 => 1 << 8,
        DataType::Int16 => 1 << 15,
        DataType::UInt16 => 1 << 16,
        _ => usize::MAX,
    };
    if distinct <= capacity {
        return dictionary.clone();
    }
    DataType::Dictionary(Box::new(DataType::Int32), values.clone())
}

/// The Arrow type of what `column` holds, once values of `data_type` have been written to it.
fn stored_type(data_type: &DataType, column: Column<'_>) -> DataType {
    match (data_type, column.logical_type()) {
        (DataType::Date64, Some(_)) => DataType::Date32,
        (DataType::Time32(_), Some(_)) => DataType::Time32(TimeUnit::Millisecond),
        (DataType::Timestamp(_, zone), Some(LogicalType::Timestamp(stored))) => {
            let unit = match stored.unit {
                lamella_schema::TimeUnit::Millis => TimeUnit::Millisecond,
                lamella_schema::TimeUnit::Micros => TimeUnit::Microsecond,
                _ => TimeUnit::Nanosecond,
            };
            DataType::Timestamp(unit, zone.clone())
        }
        (DataType::Interval(_), _) => DataType::Interval(IntervalUnit::MonthDayNano),
        (DataType::UInt32, _) if column.physical_type() == PhysicalType::Int64 => DataType::Int64,
        _ => data_type.clone(),
    }
}
