//! Whole Variant columns, row by row.

use std::sync::Arc;

use arrow_array::builder::{LargeBinaryBuilder, LargeStringBuilder};
use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, LargeStringArray, StructArray};
use arrow_schema::{DataType, Field, Fields};
use lamella_variant::{Builder, Error as EncodingError, Metadata, Variant};

use super::error::Error;
use super::shredded::Shredded;
use crate::accessors;

/// The name of Arrow's canonical extension type, which the field of a Variant column has.
pub const EXTENSION_NAME: &str = "arrow.parquet.variant";

/// Whether `field` is a Variant column.
pub fn is_variant(field: &Field) -> bool {
    field.extension_type_name() == Some(EXTENSION_NAME)
}

/// The values of a Variant column, shredded or not, as a struct of `metadata` and `value`.
pub fn unshred(column: &dyn Array) -> Result<StructArray, Error> {
    let mut all_metadata = LargeBinaryBuilder::new();
    let mut all_values = LargeBinaryBuilder::new();
    each_row(column, |row| {
        let (metadata, value) = row.unwrap_or_default();
        all_metadata.append_value(metadata);
        all_values.append_value(value);
        Ok(())
    })?;
    let parts = [all_metadata, all_values].map(|mut part| Arc::new(part.finish()) as ArrayRef);
    Ok(StructArray::new(unshredded_fields(), parts.into(), column.nulls().cloned()))
}

/// The type of what [`unshred`] returns.
pub fn unshredded_type() -> DataType {
    DataType::Struct(unshredded_fields())
}

fn unshredded_fields() -> Fields {
    let field = |name| Field::new(name, DataType::LargeBinary, false);
    ["metadata", "value"].into_iter().map(field).collect()
}

/// The values of a Variant column, shredded or not, as [JSON](Variant::to_json).
pub fn to_json(column: &dyn Array) -> Result<LargeStringArray, Error> {
    let mut texts = LargeStringBuilder::new();
    let mut text = Vec::new();
    each_row(column, |row| {
        text.clear();
        if let Some((metadata, value)) = row {
            Variant::new(metadata, value)?.write_json(&mut text)?;
        }
        texts.append_option(row.and(Some(str::from_utf8(&text)?)));
        Ok(())
    })?;
    Ok(texts.finish())
}

/// Hands `visit` the metadata and value of each row, or `None` for a null.
fn each_row(
    column: &dyn Array,
    mut visit: impl FnMut(Option<(&[u8], &[u8])>) -> Result<(), EncodingError>,
) -> Result<(), Error> {
    let layout = || Error::Layout(column.data_type().clone());
    let metadata = column.as_struct_opt().and_then(|parts| parts.column_by_name("metadata"));
    let metadata = metadata.and_then(|array| accessors::binary(array)).ok_or_else(layout)?;
    let values = Shredded::new(column)?;
    let mut builder = Builder::default();
    for row in 0..column.len() {
        let metadata = metadata(row).unwrap_or_default();
        // Inside a null struct, a required column has no null of its own: its parts are just empty.
        if column.is_null(row) || metadata.is_empty() && values.is_blank(row) {
            visit(None)?;
        } else {
            let (names, _) = Metadata::parse(metadata)?;
            visit(Some(builder.build(|slot| values.write(row, names, slot))?))?;
        }
    }
    Ok(())
}
