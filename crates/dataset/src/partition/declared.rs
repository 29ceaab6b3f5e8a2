//! The types of partition columns, as the files under their folders record them.
//!
//! A folder's name does not say whether `1` is a number or text. So the files that Lamella writes
//! have an entry in their metadata such as `{"day": {"type": "Date32"}}`.

use arrow_schema::extension::EXTENSION_TYPE_NAME_KEY;
use arrow_schema::{DataType, Field, Fields, Schema};
use lamella_file_metadata::Footer;
use lamella_scan::Result;
use serde_json::{Map, Value, json};

use super::folder::unfit;
use crate::metadata::{DECLARED_TYPES_KEY, lists_columns};

const UUID: &str = "arrow.uuid";

/// The schema of the files of a table that has `schema` and is partitioned by `keys`. It lacks those
/// columns, and records their types.
pub fn declare_partitions(schema: &Schema, keys: &[impl AsRef<str>]) -> Result<Schema> {
    let mut declared = Map::new();
    for key in keys {
        let field = schema.field_with_name(key.as_ref())?;
        let data_type = value_type(field.data_type());
        if data_type.is_nested() || field.extension_type_name() == Some("geoarrow.wkb") {
            return Err(unfit(field, "a folder's name holds one plain value").into());
        }
        let mut description = json!({ "type": data_type.to_string() });
        if field.extension_type_name() == Some(UUID) {
            description["extension"] = UUID.into();
        }
        if declared.insert(field.name().clone(), description).is_some() {
            return Err(unfit(field, "it is named twice").into());
        }
    }
    let stored = schema.fields().iter().filter(|field| !declared.contains_key(field.name()));
    let stored: Fields = stored.cloned().collect();
    let mut metadata = schema.metadata().clone();
    metadata.remove(DECLARED_TYPES_KEY);
    if !declared.is_empty() {
        for (key, _) in schema.metadata().iter().filter(|(key, _)| lists_columns(key)) {
            metadata.remove(key);
        }
        metadata.insert(DECLARED_TYPES_KEY.to_owned(), Value::Object(declared).to_string());
    }
    Ok(Schema::new_with_metadata(stored, metadata))
}

/// The type without its layout.
fn value_type(data_type: &DataType) -> &DataType {
    match data_type {
        DataType::Dictionary(_, values) => value_type(values),
        DataType::RunEndEncoded(_, values) => value_type(values.data_type()),
        DataType::LargeUtf8 | DataType::Utf8View => &DataType::Utf8,
        DataType::LargeBinary | DataType::BinaryView => &DataType::Binary,
        other => other,
    }
}

/// The partition columns that `footer` records.
pub(crate) fn declared_fields(footer: &Footer) -> Fields {
    let entry = footer.key_value(DECLARED_TYPES_KEY).unwrap_or_default();
    let declared: Map<String, Value> = serde_json::from_slice(entry).unwrap_or_default();
    let fields = declared.iter().filter_map(|(name, description)| {
        let mut field = Field::new(name, description["type"].as_str()?.parse().ok()?, true);
        if description["extension"] == UUID {
            field.metadata_mut().insert(EXTENSION_TYPE_NAME_KEY.to_owned(), UUID.to_owned());
        }
        Some(field)
    });
    fields.collect()
}
