//! Which rows of a row group are read.

use std::ops::Range;
use std::sync::Arc;

use lamella_column_reader::{Selection, Workspace};

use super::lane::{self, Lane};
use super::{Piece, Plan, Split};
use crate::Result;

/// Hands out the wanted rows of one split, a window at a time.
pub(crate) struct Selector {
    rows: Range<u64>,
    window_rows: usize,
}

/// Rows for every lane to read. There is at least one.
pub(crate) struct Window {
    pub(crate) rows: Selection,
    /// The fields that choosing the rows has already decoded, which no lane reads.
    pub(crate) decoded: Piece,
}

impl Selector {
    /// The selector of `split`, and the lanes that follow it.
    pub(crate) fn open(plan: &Plan, split: &Split, _: &mut Workspace) -> Result<(Self, Vec<Lane>)> {
        let (lanes, window_rows) =
            lane::divide(plan, split.row_group, 0..plan.mapping.fields.len())?;
        plan.file.source().prefetch(&lanes.iter().flat_map(Lane::ranges).collect::<Vec<_>>());
        Ok((Self { rows: split.rows.clone(), window_rows }, lanes))
    }

    /// The most rows that a window has.
    pub(crate) fn window_rows(&self) -> usize {
        self.window_rows
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.rows.is_empty()
    }

    /// Goes through some more rows, and returns those that are wanted, if any are.
    pub(crate) fn advance(&mut self, _: &Plan, _: &mut Workspace) -> Result<Option<Window>> {
        let count = (self.rows.end - self.rows.start).min(self.window_rows as u64);
        let rows = Selection::range(self.rows.start, count as usize);
        self.rows.start += count;
        let decoded =
            Piece { rows: rows.len(), fields: Arc::default(), arrays: Vec::new(), weight: 0 };
        Ok(Some(Window { rows, decoded }))
    }
}
