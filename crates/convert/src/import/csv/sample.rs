//! The first rows of a file, and which of them is the header.

use std::collections::HashMap;
use std::io::Read;

use super::dialect::{Dialect, is_blank};
use crate::error::{Error, Result};
use crate::import::block::{Block, Blocks};
use crate::import::types::{Cell, Kind, Rules, classify};

const SAMPLED_ROWS: usize = 100;
const SAMPLED_BYTES: usize = 32 << 10;
/// A header is looked for below this many rows of title at most.
const LONGEST_TITLE: usize = 30;

/// The first rows that are not empty, under one dialect. There is at least one.
pub struct Sample {
    pub dialect: Dialect,
    pub block: Block,
    pub rows: Vec<SampledRow>,
}

pub struct SampledRow {
    pub start: usize,
    /// Where the next line starts, which may be a blank one.
    pub end: usize,
    pub cells: Vec<Cell>,
    follows_empty_row: bool,
}

impl Sample {
    pub fn take(text: Box<dyn Read + Send>, first_line: u64, dialect: Dialect) -> Result<Self> {
        let mut blocks = Blocks::new(text, first_line, dialect.row_finder(), SAMPLED_BYTES);
        let block = blocks.next().ok_or(Error::NoColumns)??;
        let mut rows = Vec::new();
        let mut follows_empty_row = false;
        dialect.each_row(&block, |row| {
            follows_empty_row |= row.blank_lines_before > 0;
            if row.cells.iter().all(|&cell| is_blank(cell, block.padded())) {
                follows_empty_row = true;
            } else if rows.len() < SAMPLED_ROWS {
                let rest = &block.text()[row.end..];
                let end = row.end + memchr::memchr(b'\n', rest).map_or(rest.len(), |feed| feed + 1);
                let cells = row.cells.to_vec();
                rows.push(SampledRow { start: row.start, end, cells, follows_empty_row });
                follows_empty_row = false;
            }
            Ok(())
        })?;
        if rows.is_empty() { Err(Error::NoColumns) } else { Ok(Self { dialect, block, rows }) }
    }

    /// How many rows share the most common number of cells, and that number.
    pub fn agreement(&self) -> (usize, usize) {
        let mut rows_by_width = HashMap::new();
        for row in &self.rows {
            *rows_by_width.entry(row.cells.len()).or_insert(0) += 1;
        }
        rows_by_width.into_iter().map(|(width, rows)| (rows, width)).max().unwrap_or_default()
    }

    /// The place in `rows` of a header that clearly stands below a title, or else 0.
    pub fn header(&self) -> usize {
        let (_, width) = self.agreement();
        let is_filled = |row: &SampledRow, column: usize| {
            row.cells.get(column).is_some_and(|&cell| !is_blank(cell, self.block.padded()))
        };
        // The first column may have no name: pandas and R write their row labels so.
        let used_columns: Vec<_> = (1..width)
            .filter(|&column| self.rows.iter().any(|row| is_filled(row, column)))
            .collect();
        let is_complete = |row| used_columns.iter().all(|&column| is_filled(row, column));
        let Some(place) = self.rows.iter().take(LONGEST_TITLE).position(is_complete) else {
            return 0;
        };
        let (title, rest) = self.rows.split_at(place);
        let candidate = &rest[0];
        let is_one_cell =
            |row: &SampledRow| !(1..row.cells.len()).any(|column| is_filled(row, column));
        let holds_only_names = !self.has_typed_cell(candidate);
        let stands_out = holds_only_names && rest[1..].iter().any(|row| self.has_typed_cell(row));
        // Excel pads a title with separators. An unpadded one could be the header of a single column.
        let is_padded = title.iter().all(|row| row.cells.len() == width && is_one_cell(row));
        let is_set_off =
            candidate.follows_empty_row && (holds_only_names || title.iter().all(is_one_cell));
        if stands_out || is_set_off || is_padded && width > 2 { place } else { 0 }
    }

    /// Whether some cell is a number, a date or the like.
    pub fn has_typed_cell(&self, row: &SampledRow) -> bool {
        let rules = Rules { has_semicolons: true, ..Rules::default() };
        let kind = |&cell: &Cell| classify(cell, self.block.padded(), &Kind::Null, rules);
        row.cells.iter().map(kind).any(|kind| !matches!(kind, Kind::Null | Kind::Text))
    }
}
