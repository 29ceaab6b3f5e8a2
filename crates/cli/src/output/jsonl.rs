//! JSON Lines.

use anyhow::Result;
use arrow_array::{RecordBatch, StructArray};
use arrow_schema::Field;
use lamella_value_text::print::Style;

use crate::text;

/// Appends one object per row.
pub fn rows(batch: &RecordBatch, out: &mut Vec<u8>) -> Result<()> {
    let rows = StructArray::from(batch.clone());
    let field = Field::new_struct("", rows.fields().clone(), false);
    let objects = text::options(Style::Json).printer(&field, &rows)?;
    for row in 0..batch.num_rows() {
        objects.append(row, out);
        out.push(b'\n');
    }
    Ok(())
}
