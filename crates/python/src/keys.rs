//! Dictionary keys that are wide enough for a whole table.
//!
//! A scan gives keys as narrow as they were written, and each batch's own dictionary fits them.
//! pyarrow and pandas merge the dictionaries of a table's batches, and the result must fit too.

use std::collections::HashSet;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, RecordBatch, make_array};
use arrow_schema::{DataType, FieldRef, SchemaRef};
use pyo3::prelude::*;

use crate::batches::Batches;
use crate::error::Result;
use crate::input::Input;
use crate::nested::map_children;
use crate::types::{cast, with_fields};

/// The batches, with 32-bit keys wherever they have more categories than their keys can number.
pub fn widen(schema: SchemaRef, batches: Vec<RecordBatch>) -> Result<Batches> {
    if batches.len() < 2 {
        return Ok(Batches::new(schema, batches));
    }
    let fields = schema.fields().iter().enumerate().map(|(position, field)| {
        wide_enough(field, &|| batches.iter().map(|batch| batch.column(position).clone()).collect())
    });
    let wide = with_fields(&schema, fields.collect());
    if wide == schema {
        return Ok(Batches::new(schema, batches));
    }
    let batches = batches.into_iter().map(|batch| cast(batch, &wide)).collect::<Result<_>>()?;
    Ok(Batches::new(wide, batches))
}

/// [`widen`], for batches that Python holds.
#[pyfunction]
pub fn widen_keys(py: Python<'_>, input: &Input) -> Result<Batches> {
    let mut batches = Vec::new();
    while let Some(batch) = input.next_batch(py)? {
        batches.push(batch);
    }
    widen(input.schema(), batches)
}

/// `arrays` gives the field's array in each batch. It is called only for narrow dictionaries.
fn wide_enough(field: &FieldRef, arrays: &dyn Fn() -> Vec<ArrayRef>) -> FieldRef {
    let data_type = match field.data_type() {
        DataType::Dictionary(keys, values) => match most_categories(keys) {
            Some(most) if has_more_categories(&arrays(), most) => {
                DataType::Dictionary(DataType::Int32.into(), values.clone())
            }
            _ => return field.clone(),
        },
        nested if nested.is_nested() => {
            let mut positions = 0..;
            map_children(nested, |child| {
                let position = positions.next().unwrap_or_default();
                wide_enough(child, &|| {
                    arrays().iter().map(|it| child_array(it, position)).collect()
                })
            })
        }
        _ => return field.clone(),
    };
    field.as_ref().clone().with_data_type(data_type).into()
}

fn child_array(array: &ArrayRef, position: usize) -> ArrayRef {
    make_array(array.to_data().child_data()[position].clone())
}

/// The size of the largest dictionary that pyarrow builds for such keys, if they are narrow.
fn most_categories(keys: &DataType) -> Option<usize> {
    match keys {
        DataType::Int8 => Some(i8::MAX as usize),
        DataType::UInt8 => Some(u8::MAX.into()),
        DataType::Int16 => Some(i16::MAX as usize),
        DataType::UInt16 => Some(u16::MAX.into()),
        _ => None,
    }
}

fn has_more_categories(arrays: &[ArrayRef], most: usize) -> bool {
    let mut dictionaries: Vec<_> =
        arrays.iter().map(|it| it.as_any_dictionary().values()).collect();
    dictionaries.dedup_by(|next, previous| next == previous);
    if dictionaries.len() == 1 || dictionaries.iter().map(|it| it.len()).sum::<usize>() <= most {
        return false;
    }
    let mut categories = HashSet::new();
    for dictionary in dictionaries {
        // Only text and bytes are read as dictionaries. Anything else is taken not to fit.
        let Ok(values) = arrow_cast::cast(dictionary, &DataType::LargeBinary) else { return true };
        for value in values.as_binary::<i64>().iter().flatten() {
            if !categories.contains(value) {
                categories.insert(value.to_vec());
            }
        }
        if categories.len() > most {
            return true;
        }
    }
    false
}
