//! JSON Lines.

use std::sync::Arc;

use anyhow::Result;
use arrow_array::{RecordBatch, StructArray};
use arrow_schema::Field;

use crate::text;

/// Appends one object per row.
pub fn rows(batch: &RecordBatch, out: &mut Vec<u8>) -> Result<()> {
    let rows = StructArray::from(batch.clone());
    let field = Arc::new(Field::new_struct("", rows.fields().clone(), false));
    let mut encoder = text::json(&field, &rows)?;
    for row in 0..batch.num_rows() {
        encoder.encode(row, out);
        out.push(b'\n');
    }
    Ok(())
}
