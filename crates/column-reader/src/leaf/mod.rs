//! One leaf column of one row group: rows in, levels and slots out.

mod batch;
mod cursor;
mod data_page;
mod flat;
mod levels;
mod marks;
mod repeated;
mod stored;

use arrow_array::ArrayRef;
use arrow_schema::DataType;
use lamella_arrow_mapping::Node;
use lamella_schema::Schema;

pub(crate) use batch::LeafBatch;
use batch::Output;
use cursor::Cursor;
use repeated::Lookahead;
pub use stored::{Entries, EntryBuffers, StoredPage, StoredValues, count_levels};

use crate::arrays::{Placeholder, dictionary_values};
use crate::error::Result;
use crate::values::Format;
use crate::{Chunk, Error, ErrorKind, Input, Selection, Workspace};

/// The most level entries that are decoded in one step.
const STEP: usize = 16 << 10;

/// What the schema says of a leaf column.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Column {
    pub(crate) number: usize,
    pub(crate) format: Format,
    pub(crate) max_definition: u8,
    pub(crate) max_repetition: u8,
    /// The level from which an entry has a slot: lower ones are null or empty lists.
    pub(crate) slot_definition: u8,
    /// Whether structs or lists are built from its levels.
    pub(crate) keeps_levels: bool,
    /// Whether dictionary-encoded pages are read as keys.
    pub(crate) keys: bool,
}

/// What a reader borrows for one call.
pub(crate) struct Context<'a> {
    pub(crate) input: &'a mut Input,
    pub(crate) workspace: &'a mut Workspace,
}

pub(crate) struct LeafReader {
    column: Column,
    cursor: Cursor,
    lookahead: Lookahead,
    /// The rows asked for and not yet decoded.
    wanted: Selection,
    /// Rows decoded and not yet handed out.
    held: Option<Box<LeafBatch>>,
    /// The most bytes in a batch of more than one row.
    budget: usize,
    /// Those of the fixed-size lists of which this is the first leaf.
    placeholders: Vec<Placeholder>,
}

impl Column {
    /// The leaf `number`, whose field is `node`, within lists that have elements from
    /// `slot_definition` up.
    pub(crate) fn new(
        schema: &Schema,
        node: &Node,
        number: usize,
        nested: bool,
        slot_definition: u8,
    ) -> Result<Self> {
        let stored = schema.column(number);
        let data_type = node.field.data_type();
        Ok(Self {
            number,
            format: Format::new(stored, data_type)?,
            max_definition: stored.max_definition(),
            max_repetition: stored.max_repetition(),
            slot_definition,
            keeps_levels: nested && stored.max_definition() > 0,
            keys: matches!(data_type, DataType::Dictionary(..)),
        })
    }
}

impl LeafReader {
    pub(crate) fn new(
        column: Column,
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
            held: None,
            budget,
            placeholders,
        }
    }

    pub(crate) fn keep_keys(&mut self) {
        self.column.keys = true;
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
        (self.wanted, self.held) = (rows, None);
    }

    /// Decodes more if no rows are held, and says how many can be handed out within the budget.
    pub(crate) fn prepare(&mut self, cx: &mut Context<'_>) -> Result<usize> {
        let batch = match self.held.take() {
            Some(batch) => batch,
            None => self.decode(cx).map_err(|error| self.locate(error))?,
        };
        let batch = self.held.insert(batch);
        let rows =
            batch.rows_within(self.budget, &cx.input.limits, &self.column, &self.placeholders);
        rows.map_err(|error| error.in_column(self.column.number))
    }

    /// Hands out `rows` of the prepared rows.
    pub(crate) fn take(&mut self, rows: usize) -> Option<Box<LeafBatch>> {
        let (taken, rest) = self.held.take()?.split(rows, &self.column);
        self.held = rest;
        Some(taken)
    }

    fn decode(&mut self, cx: &mut Context<'_>) -> Result<Box<LeafBatch>> {
        let Chunk { rows, entries, .. } = *self.cursor.chunk();
        let slot = self.column.format.width.max(1);
        cx.input.limits.check_row(slot)?;
        let per_row = if self.column.max_repetition == 0 {
            1.0
        } else {
            (entries as f64 / rows as f64).min(4096.0)
        };
        let likely = (self.wanted.len() as f64
            * per_row
            * if per_row.fract() == 0.0 { 1.0 } else { 1.1 }) as usize;
        let mut out =
            Output::new(&self.column, likely.min(self.budget / slot + 1), &cx.input.pool)?;
        while !self.wanted.is_empty() && (out.rows == 0 || out.weight(self.budget) < self.budget) {
            match self.column.max_repetition {
                0 => self.read_flat(&mut out, cx)?,
                _ => self.read_repeated(&mut out, cx)?,
            }
        }
        self.close_at_end()?;
        let mut batch = out.finish(self.budget)?;
        batch.weigh(&self.placeholders);
        Ok(batch)
    }

    /// After the last row, checks that the chunk has no more, and lets go of its memory.
    fn close_at_end(&mut self) -> Result<()> {
        let rows = self.cursor.chunk().rows;
        if self.cursor.row == rows {
            if self.cursor.has_more() || !self.lookahead.is_empty() {
                return Err(ErrorKind::TooManyRows(rows).into());
            }
            self.cursor.release();
        }
        Ok(())
    }

    fn locate(&self, error: Error) -> Error {
        self.cursor.locate(error).in_column(self.column.number)
    }
}
