//! The types that pyarrow gives, where they are not those that a scan decodes into.

use std::collections::HashSet;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, RecordBatchOptions};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::extension::{EXTENSION_TYPE_METADATA_KEY, EXTENSION_TYPE_NAME_KEY};
use arrow_schema::{DataType, Field, FieldRef, Fields, Schema, SchemaRef};
use lamella_arrow_mapping::is_byte_array;
use pyo3::prelude::*;

use crate::duckdb_types;
use crate::error::Result;
use crate::nested::map_children;

/// `_reader.Types`: what the caller asked for.
#[derive(Clone, Default, FromPyObject)]
pub struct TypeChoices {
    /// The paths of the text and binary columns that are to be dictionaries.
    dictionaries: Vec<String>,
    large_lists: bool,
    without_extensions: bool,
    /// The paths of the timestamp columns that are to have no time zone.
    local_timestamps: Vec<String>,
    for_duckdb: bool,
}

/// In pyarrow, a dictionary's values have 32-bit offsets, whatever they were written from.
pub fn with_plain_dictionary_values(schema: &SchemaRef) -> SchemaRef {
    fn plain(field: &FieldRef) -> FieldRef {
        let data_type = match field.data_type() {
            DataType::Dictionary(keys, values) => dictionary(keys.as_ref().clone(), values),
            other if other.is_nested() => map_children(other, plain),
            _ => return field.clone(),
        };
        field.as_ref().clone().with_data_type(data_type).into()
    }
    with_fields(schema, schema.fields().iter().map(plain).collect())
}

impl TypeChoices {
    /// Whether a scan should be told of them, so that it decodes straight into the chosen types.
    pub fn changes_decoding(&self) -> bool {
        !self.dictionaries.is_empty() || !self.local_timestamps.is_empty() || self.for_duckdb
    }

    /// The schema into which batches of `schema` are to be cast.
    pub fn apply(&self, schema: &SchemaRef) -> SchemaRef {
        if !self.changes_decoding() && !self.large_lists && !self.without_extensions {
            return schema.clone();
        }
        let dictionaries: HashSet<_> = self.dictionaries.iter().map(String::as_str).collect();
        let fields = schema
            .fields()
            .iter()
            .map(|field| self.apply_to_field(field, &[field.name().clone()], &dictionaries));
        with_fields(schema, fields.collect())
    }

    /// `paths` are the ways in which a caller may spell the field's path.
    fn apply_to_field(
        &self,
        field: &FieldRef,
        paths: &[String],
        dictionaries: &HashSet<&str>,
    ) -> Field {
        let is_chosen = paths.iter().any(|path| dictionaries.contains(path.as_str()));
        let data_type = map_children(field.data_type(), |child| {
            let paths = child_paths(field.data_type(), child, paths);
            self.apply_to_field(child, &paths, dictionaries).into()
        });
        let data_type = match data_type {
            DataType::List(element) if self.large_lists => DataType::LargeList(element),
            DataType::Timestamp(unit, _) if self.local_timestamps.contains(&paths[0]) => {
                DataType::Timestamp(unit, None)
            }
            values if is_chosen && is_byte_array(&values) => dictionary(DataType::Int32, &values),
            other => other,
        };
        let mut field = field.as_ref().clone().with_data_type(data_type);
        // No extension type is stored as a dictionary.
        if self.without_extensions || is_chosen && is_dictionary(field.data_type()) {
            field.metadata_mut().remove(EXTENSION_TYPE_NAME_KEY);
            field.metadata_mut().remove(EXTENSION_TYPE_METADATA_KEY);
        }
        if self.for_duckdb { duckdb_types::adapt(field) } else { field }
    }
}

/// A child's path as Parquet stores it, and as Lamella's `columns` take it, without list levels.
fn child_paths(parent: &DataType, child: &FieldRef, paths: &[String]) -> Vec<String> {
    let [stored, short] = [&paths[0], &paths[paths.len() - 1]];
    let name = child.name();
    match parent {
        DataType::Struct(_) => vec![format!("{stored}.{name}"), format!("{short}.{name}")],
        DataType::Map(..) => vec![format!("{stored}.key_value"), short.clone()],
        _ => vec![format!("{stored}.list.{name}"), short.clone()],
    }
}

/// A dictionary of such `values`, with 32-bit offsets if they are text or bytes.
fn dictionary(keys: DataType, values: &DataType) -> DataType {
    let values = match values {
        text if text.is_string() => DataType::Utf8,
        bytes if is_byte_array(bytes) => DataType::Binary,
        other => other.clone(),
    };
    DataType::Dictionary(keys.into(), values.into())
}

fn is_dictionary(data_type: &DataType) -> bool {
    matches!(data_type, DataType::Dictionary(..))
}

pub fn with_fields(schema: &Schema, fields: Fields) -> SchemaRef {
    Arc::new(Schema::new_with_metadata(fields, schema.metadata().clone()))
}

fn cast_exactly(array: &ArrayRef, field: &Field) -> Result<ArrayRef> {
    let data_type = field.data_type();
    if array.data_type() == data_type {
        return Ok(array.clone());
    }
    let array = &duckdb_types::unshred_within(array, field)?;
    let exact = CastOptions { safe: false, ..CastOptions::default() };
    Ok(cast_with_options(array, data_type, &exact)?)
}

/// `batch` in `schema`, whose types hold the same values as the batch's own.
pub fn cast(batch: RecordBatch, schema: &SchemaRef) -> Result<RecordBatch> {
    if batch.schema_ref() == schema {
        return Ok(batch);
    }
    let columns = batch.columns().iter().zip(schema.fields());
    let columns = columns.map(|(array, field)| cast_exactly(array, field));
    let columns = columns.collect::<Result<_>>()?;
    let options = RecordBatchOptions::new().with_row_count(Some(batch.num_rows()));
    Ok(RecordBatch::try_new_with_options(schema.clone(), columns, &options)?)
}
