//! The rows of a block, sorted into columns.

use super::dialect::is_blank;
use super::layout::Layout;
use crate::error::{Problem, Result};
use crate::import::block::Block;
use crate::import::options::Options;
use crate::import::types::{Cell, Spelling};

/// The cells of each column, and how many rows of empty cells were left out.
pub fn split_columns(
    block: &Block,
    layout: &Layout,
    options: &Options,
) -> Result<(Vec<Vec<Cell>>, u64)> {
    let text = block.padded();
    let width = layout.names.len();
    let most_rows = (block.line_count() + 1).min(text.len() / width + 1);
    let mut columns: Vec<Vec<Cell>> = (0..width).map(|_| Vec::with_capacity(most_rows)).collect();
    let mut empty_rows = 0;
    layout.dialect.each_row(block, |row| {
        if let [only] = &mut columns[..] {
            // With one column, a blank line is the only way to write a null.
            only.resize(only.len() + row.blank_lines_before, Cell::NULL);
        }
        if row.cells.is_empty() {
            return Ok(());
        }
        if width > 1 && row.cells.iter().all(|&cell| is_blank(cell, text)) {
            let is_row_of_cells = row.cells.len() > 1;
            // Only a row that quotes some cells and not others can mean empty strings.
            let has = |spelling| row.cells.iter().any(|cell| cell.spelling == spelling);
            let has_values = has(Spelling::Quoted) && has(Spelling::Null);
            if !(is_row_of_cells && (options.keep_empty_rows || has_values)) {
                empty_rows += u64::from(is_row_of_cells);
                return Ok(());
            }
        }
        let found = row.cells.len();
        if found < layout.required_width || row.cells.iter().skip(width).any(|cell| cell.length > 0)
        {
            let header_line = layout.header_line;
            let problem = Problem::FieldCount { found, expected: width, header_line };
            return Err(block.error_at(row.start, problem));
        }
        for (column, &cell) in columns.iter_mut().zip(row.cells) {
            column.push(cell);
        }
        for column in columns.iter_mut().skip(found) {
            column.push(Cell::NULL);
        }
        Ok(())
    })?;
    for null in &options.nulls {
        for cell in columns.iter_mut().flatten() {
            if cell.bytes(text) == null.as_bytes() {
                *cell = Cell::NULL;
            }
        }
    }
    Ok((columns, empty_rows))
}
