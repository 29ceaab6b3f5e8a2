//! Some columns of a batch, and how such parts are put together.

use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, RecordBatchOptions, new_null_array};

use super::compact::compact;
use crate::error::Result;
use crate::options::RowChoice;
use crate::query::{Origin, Query};

/// The same rows of some of a batch's fields.
pub(crate) struct PartialBatch {
    pub(crate) rows: usize,
    /// The position of each array among the returned fields.
    pub(crate) fields: Arc<[usize]>,
    pub(crate) arrays: Vec<ArrayRef>,
    /// About how many bytes the arrays take.
    pub(crate) bytes: usize,
}

impl PartialBatch {
    /// Takes off its first `rows`. They share their memory with the rest, which is charged for it.
    pub(crate) fn split_off_front(&mut self, rows: usize) -> Self {
        self.rows -= rows;
        let front = self.arrays.iter().map(|array| array.slice(0, rows)).collect();
        for array in &mut self.arrays {
            *array = array.slice(rows, self.rows);
        }
        Self { rows, fields: self.fields.clone(), arrays: front, bytes: 0 }
    }
}

/// The batch that `parts` make up. They have the same rows, and between them each field once.
pub(crate) fn assemble(query: &Query, parts: Vec<PartialBatch>) -> Result<RecordBatch> {
    let rows = parts.first().map_or(0, |part| part.rows);
    let is_sparse = query.options.is_filtered() || query.options.rows != RowChoice::All;
    let mut slots = vec![None; parts.iter().map(|part| part.arrays.len()).sum()];
    for part in parts {
        for (&field, array) in part.fields.iter().zip(part.arrays) {
            slots[field] = Some(if is_sparse { compact(array) } else { array });
        }
    }
    let mut arrays: Vec<_> = slots.into_iter().flatten().collect();

    let schema = &query.output.schema;
    if let Some(origins) = &query.output.origins {
        let with_fields = origins.iter().zip(schema.fields());
        arrays = with_fields
            .map(|(origin, field)| match *origin {
                Origin::Decoded(position) => arrays[position].clone(),
                Origin::Nulls => new_null_array(field.data_type(), rows),
            })
            .collect();
    }
    let options = RecordBatchOptions::new().with_row_count(Some(rows));
    Ok(RecordBatch::try_new_with_options(schema.clone(), arrays, &options)?)
}
