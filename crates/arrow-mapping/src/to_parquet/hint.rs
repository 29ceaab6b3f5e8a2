//! Writing `ARROW:schema`.

use std::sync::Arc;

use arrow_ipc::writer::{DictionaryTracker, IpcDataGenerator, IpcWriteOptions};
use arrow_schema::{DataType, FieldRef, Fields, IntervalUnit, Schema, TimeUnit};
use base64::prelude::{BASE64_STANDARD, Engine};
use lamella_file_metadata::keys;

use super::{is_byte_array, value_type};

/// The value of `ARROW:schema` for a file written from `schema`. It names the units that are
/// stored, so that a reader which trusts it over the Parquet schema still gets the right values.
pub fn to_hint(schema: &Schema) -> String {
    let mut metadata = schema.metadata.clone();
    metadata.remove(keys::ARROW_SCHEMA);
    let schema = Schema::new_with_metadata(fields(schema.fields()), metadata);
    let encoded = IpcDataGenerator::default().schema_to_bytes_with_dictionary_tracker(
        &schema,
        &mut DictionaryTracker::new(false),
        &IpcWriteOptions::default(),
    );
    // A continuation marker and a length precede the flatbuffer.
    let length = (encoded.ipc_message.len() as u32).to_le_bytes();
    BASE64_STANDARD.encode([&[0xFF; 4], &length, &*encoded.ipc_message].concat())
}

fn fields(fields: &Fields) -> Fields {
    fields.iter().map(field).collect()
}

fn field(field: &FieldRef) -> FieldRef {
    match stored(field.data_type()) {
        same if same == *field.data_type() => field.clone(),
        other => Arc::new(field.as_ref().clone().with_data_type(other)),
    }
}

fn stored(data_type: &DataType) -> DataType {
    use DataType as T;
    match data_type {
        T::Date64 => T::Date32,
        T::Time32(_) => T::Time32(TimeUnit::Millisecond),
        T::Timestamp(TimeUnit::Second, zone) => T::Timestamp(TimeUnit::Millisecond, zone.clone()),
        T::Interval(_) => T::Interval(IntervalUnit::MonthDayNano),
        T::Dictionary(_, values) if is_byte_array(values) => data_type.clone(),
        T::Dictionary(..) | T::RunEndEncoded(..) => stored(value_type(data_type)),
        T::Struct(members) => T::Struct(fields(members)),
        T::Map(entries, is_sorted) => T::Map(field(entries), *is_sorted),
        T::List(element) => T::List(field(element)),
        T::LargeList(element) => T::LargeList(field(element)),
        T::ListView(element) => T::ListView(field(element)),
        T::LargeListView(element) => T::LargeListView(field(element)),
        T::FixedSizeList(element, size) => T::FixedSizeList(field(element), *size),
        other => other.clone(),
    }
}
