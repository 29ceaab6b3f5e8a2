//! Where two tables differ, whatever their encodings, codecs, row groups and files.

mod aligned;
mod schema;
mod values;

use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_buffer::BooleanBuffer;
use lamella::{DatasetScan, Result};
use lamella_workers::{map_in_order, thread_count};

use self::aligned::{Aligned, Rows};
pub use self::schema::SchemaDifference;
use self::schema::SharedColumn;

/// What [`diff`] finds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Differences {
    /// How the columns differ.
    pub schema: Vec<SchemaDifference>,
    /// The rows of the left table.
    pub left_rows: u64,
    /// The rows of the right table.
    pub right_rows: u64,
    /// Of the rows that both have, those that differ in a column that both have.
    pub differing_rows: u64,
    /// Each column in which values differ, and in how many rows.
    pub differing_columns: Vec<(String, u64)>,
    /// The first cells that differ, row by row.
    pub cells: Vec<CellDifference>,
}

/// One value that differs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CellDifference {
    /// Counted from 0.
    pub row: u64,
    /// The column's name.
    pub column: String,
    /// The left table's value, as JSON.
    pub left: String,
    /// The right table's value, as JSON.
    pub right: String,
}

impl Differences {
    /// Whether the tables are equal.
    pub fn is_empty(&self) -> bool {
        self.schema.is_empty() && self.left_rows == self.right_rows && self.differing_rows == 0
    }
}

/// Compares columns by name and rows by position, and lists up to `most_cells` that differ. NaN equals
/// NaN, and `-0.0` differs from `0.0`.
pub fn diff(left: DatasetScan, right: DatasetScan, most_cells: usize) -> Result<Differences> {
    let threads = thread_count(left.scan_options().threads);
    let left = left.batches()?;
    let right = right.batches()?;
    let (schema, shared) = schema::compare(&left.schema(), &right.schema());
    let shared = Arc::new(shared);
    let mut differences = Differences { schema, ..Differences::default() };
    let mut rows_by_column = vec![0; shared.len()];

    let compare = {
        let shared = shared.clone();
        move |rows: Result<Rows>| compare_rows(rows?, &shared, most_cells)
    };
    for found in map_in_order(Aligned::new(left, right), threads, 2 * threads - 1, compare) {
        let found = found?;
        let room = most_cells - differences.cells.len();
        for cell in found.cells.into_iter().take(room) {
            differences
                .cells
                .push(CellDifference { row: differences.left_rows + cell.row, ..cell });
        }
        differences.left_rows += found.left_rows as u64;
        differences.right_rows += found.right_rows as u64;
        differences.differing_rows += found.differing_rows as u64;
        for (place, rows) in found.rows_by_column {
            rows_by_column[place] += rows as u64;
        }
    }
    let columns = shared.iter().map(|column| column.name.clone()).zip(rows_by_column);
    differences.differing_columns = columns.filter(|(_, rows)| *rows > 0).collect();
    Ok(differences)
}

/// The differences in one stretch of rows, which are counted from its start.
#[derive(Default)]
struct Found {
    left_rows: usize,
    right_rows: usize,
    differing_rows: usize,
    rows_by_column: Vec<(usize, usize)>,
    cells: Vec<CellDifference>,
}

fn compare_rows(rows: Rows, shared: &[SharedColumn], most_cells: usize) -> Result<Found> {
    let mut found = Found {
        left_rows: rows.left.as_ref().map_or(0, RecordBatch::num_rows),
        right_rows: rows.right.as_ref().map_or(0, RecordBatch::num_rows),
        ..Found::default()
    };
    let (Some(left), Some(right)) = (&rows.left, &rows.right) else { return Ok(found) };
    let mut in_any_column = BooleanBuffer::new_unset(left.num_rows());
    for (place, column) in shared.iter().enumerate() {
        let left = values::Column::of(left, column.left);
        let right = values::Column::of(right, column.right);
        let Some(differs) = values::differing_rows(left, right)? else { continue };
        in_any_column = &in_any_column | &differs;
        found.rows_by_column.push((place, differs.count_set_bits()));
        let [left, right] = [left.printer()?, right.printer()?];
        for row in differs.set_indices().take(most_cells) {
            found.cells.push(CellDifference {
                row: row as u64,
                column: column.name.clone(),
                left: left.text(row).unwrap_or_else(|| "null".into()),
                right: right.text(row).unwrap_or_else(|| "null".into()),
            });
        }
    }
    found.differing_rows = in_any_column.count_set_bits();
    found.cells.sort_by_key(|cell| cell.row);
    found.cells.truncate(most_cells);
    Ok(found)
}
