//! The state of one leaf's reader.

use arrow_array::ArrayRef;
use arrow_schema::DataType;

use super::context::Context;
use super::cursor::Cursor;
use super::lookahead::Lookahead;
use super::output::Output;
use crate::arrays::dictionary_values;
use crate::batch::LeafBatch;
use crate::column::LeafColumn;
use crate::error::{Error, ErrorKind, Result};
use crate::pages::Chunk;
use crate::placeholder::Placeholder;
use crate::selection::Selection;

pub(crate) struct LeafReader {
    pub(super) column: LeafColumn,
    pub(super) cursor: Cursor,
    pub(super) lookahead: Lookahead,
    /// The rows asked for and not yet decoded.
    pub(super) wanted: Selection,
    /// The batch that was being decoded when the source would have blocked.
    pub(super) unfinished: Option<Box<Output>>,
    /// Rows decoded and not yet handed out.
    pub(super) held: Option<Box<LeafBatch>>,
    /// The most bytes in a batch of more than one row.
    pub(super) budget: usize,
    /// The placeholders of the fixed-size lists of which this is the first leaf.
    pub(super) placeholders: Vec<Placeholder>,
}

impl LeafReader {
    pub(crate) fn new(
        column: LeafColumn,
        chunk: Chunk,
        budget: usize,
        placeholders: Vec<Placeholder>,
    ) -> Self {
        let cursor = Cursor::new(chunk);
        let lookahead = Lookahead::default();
        Self {
            column,
            cursor,
            lookahead,
            wanted: Selection::default(),
            unfinished: None,
            held: None,
            budget,
            placeholders,
        }
    }

    pub(crate) fn keep_keys(&mut self) {
        self.column.keeps_keys = true;
    }

    pub(crate) fn dictionary(
        &mut self,
        data_type: &DataType,
        cx: &mut Context<'_>,
    ) -> Result<Option<ArrayRef>> {
        let Self { cursor, column, .. } = self;
        let array = cursor.load_leading_dictionary(column, cx).and_then(|()| {
            cursor
                .dictionary
                .as_ref()
                .map(|entries| dictionary_values(entries, column.format, data_type, &cx.input.pool))
                .transpose()
        });
        array.map_err(|error| error.in_column(column.number))
    }

    pub(crate) fn share_pages(&mut self, depth: usize) {
        self.cursor.share_pages(depth);
    }

    pub(crate) fn request(&mut self, rows: Selection) {
        self.wanted = rows;
        self.unfinished = None;
        self.held = None;
    }

    /// Hands out `rows` of the prepared rows.
    pub(crate) fn take(&mut self, rows: usize) -> Option<Box<LeafBatch>> {
        let (taken, rest) = self.held.take()?.split(rows, &self.column);
        self.held = rest;
        Some(taken)
    }

    /// After the last row, checks that the chunk has no more, and lets go of its memory.
    pub(super) fn close_at_end(&mut self) -> Result<()> {
        let rows = self.cursor.chunk().rows;
        if self.cursor.row == rows {
            if self.cursor.has_more() || !self.lookahead.is_empty() {
                return Err(ErrorKind::TooManyRows(rows).into());
            }
            self.cursor.release();
        }
        Ok(())
    }

    pub(super) fn locate(&self, error: Error) -> Error {
        self.cursor.locate(error).in_column(self.column.number)
    }
}
