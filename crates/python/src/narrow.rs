//! Dictionary keys as narrow as pyarrow has them, which is as they were written.
//!
//! Lamella decodes into 32-bit keys, since a column chunk can hold more distinct values than any
//! one of the arrays that it was written from.

use std::sync::Arc;

use arrow_array::{RecordBatch, RecordBatchOptions};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::DataType::{self, *};
use arrow_schema::{Field, FieldRef, Fields, Schema, SchemaRef};
use lamella::Footer;
use lamella_arrow_mapping::{Options, from_footer};

use crate::error::Result;

/// Whether `schema` has keys that may have been widened.
pub fn has_dictionaries(schema: &Schema) -> bool {
    fn is_or_has(field: &FieldRef) -> bool {
        match field.data_type() {
            Dictionary(..) => true,
            Struct(fields) => fields.iter().any(is_or_has),
            List(inner) | LargeList(inner) | FixedSizeList(inner, _) | Map(inner, _) => {
                is_or_has(inner)
            }
            _ => false,
        }
    }
    schema.fields().iter().any(is_or_has)
}

/// `schema` with the keys that the file of `footer` was written from.
pub fn as_written(schema: &Schema, footer: &Footer) -> Result<SchemaRef> {
    let written = from_footer(footer, None, &Options { narrow_keys: true, ..Options::default() })?;
    let fields = members(schema.fields(), written.schema.fields());
    Ok(Schema::new_with_metadata(fields, schema.metadata().clone()).into())
}

fn members(fields: &Fields, written: &Fields) -> Fields {
    let by_name: std::collections::HashMap<_, _> =
        written.iter().map(|it| (it.name(), it)).collect();
    fields
        .iter()
        .map(|it| by_name.get(it.name()).map_or(it.clone(), |written| field(it, written)))
        .collect()
}

fn field(own: &FieldRef, written: &FieldRef) -> FieldRef {
    let data_type: DataType = match (own.data_type(), written.data_type()) {
        (Dictionary(_, values), Dictionary(keys, _)) => {
            // Its values have 32-bit offsets in pyarrow, whatever they were written from.
            let plain = if values.is_binary() { Binary } else { Utf8 };
            let is_bytes = values.is_binary() || values.is_string();
            Dictionary(keys.clone(), if is_bytes { plain.into() } else { values.clone() })
        }
        (Struct(own), Struct(written)) => Struct(members(own, written)),
        (List(own), List(written)) => List(field(own, written)),
        (LargeList(own), LargeList(written)) => LargeList(field(own, written)),
        (FixedSizeList(own, size), FixedSizeList(written, _)) => {
            FixedSizeList(field(own, written), *size)
        }
        (Map(own, sorted), Map(written, _)) => Map(field(own, written), *sorted),
        _ => return own.clone(),
    };
    Arc::new(Field::clone(own).with_data_type(data_type))
}

/// Gives each column of `batches` its type in `narrow`, unless a key somewhere in it does not fit.
pub fn apply(
    schema: &Schema,
    narrow: &Schema,
    batches: Vec<RecordBatch>,
) -> Result<(SchemaRef, Vec<RecordBatch>)> {
    let strict = CastOptions { safe: false, ..CastOptions::default() };
    let mut fields = schema.fields().to_vec();
    let mut parts: Vec<_> = batches.into_iter().map(RecordBatch::into_parts).collect();
    for (position, (field, narrow)) in fields.iter_mut().zip(narrow.fields()).enumerate() {
        let cast = parts.iter().map(|(_, columns, _)| {
            cast_with_options(&columns[position], narrow.data_type(), &strict)
        });
        if field != narrow
            && let Ok(arrays) = cast.collect::<std::result::Result<Vec<_>, _>>()
        {
            parts
                .iter_mut()
                .zip(arrays)
                .for_each(|((_, columns, _), array)| columns[position] = array);
            *field = narrow.clone();
        }
    }
    let schema = Arc::new(Schema::new_with_metadata(fields, schema.metadata().clone()));
    let batches = parts.into_iter().map(|(_, columns, rows)| {
        let options = RecordBatchOptions::new().with_row_count(Some(rows));
        Ok(RecordBatch::try_new_with_options(schema.clone(), columns, &options)?)
    });
    Ok((schema.clone(), batches.collect::<Result<_>>()?))
}
