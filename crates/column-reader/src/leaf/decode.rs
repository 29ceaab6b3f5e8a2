//! Decoding the wanted rows of one leaf, a batch at a time.

use super::context::Context;
use super::output::Output;
use super::reader::LeafReader;
use crate::batch::LeafBatch;
use crate::error::Result;

/// The footer's count of entries in an average row is believed up to this.
const MOST_LIKELY_PER_ROW: f64 = 4096.0;
/// The room to spare when rows differ in length.
const UNEVEN_ROWS: f64 = 1.1;

impl LeafReader {
    /// Decodes more if no rows are held, and says how many of them one batch can take.
    pub(crate) fn prepare(&mut self, cx: &mut Context<'_>) -> Result<usize> {
        let batch = match self.held.take() {
            Some(batch) => batch,
            None => self.decode(cx).map_err(|error| self.locate(error))?,
        };
        let batch = self.held.insert(batch);
        let column = &self.column;
        let rows = batch.rows_within(self.budget, &cx.input.limits, column, &self.placeholders);
        let rows = rows.and_then(|rows| Ok(rows.min(batch.rows_within_keys(column)?)));
        rows.map_err(|error| error.in_column(column.number))
    }

    fn decode(&mut self, cx: &mut Context<'_>) -> Result<Box<LeafBatch>> {
        let slot_bytes = self.column.format.width.max(1);
        cx.input.limits.check_row(slot_bytes)?;
        let mut out = match self.unfinished.take() {
            Some(out) => *out,
            None => {
                let capacity = self.likely_entries().min(self.budget / slot_bytes + 1);
                Output::new(&self.column, capacity, &cx.input.pool)?
            }
        };
        if let Err(error) = self.fill(&mut out, cx) {
            self.unfinished = error.would_block().then(|| Box::new(out));
            return Err(error);
        }
        let order = if self.column.is_ordered { self.cursor.dictionary.clone() } else { None };
        self.close_at_end()?;
        let mut batch = out.finish(self.budget)?;
        batch.values.order = order;
        batch.weigh(&self.placeholders);
        Ok(batch)
    }

    /// Adds wanted rows to `out` until it has used up the budget.
    #[inline]
    fn fill(&mut self, out: &mut Output, cx: &mut Context<'_>) -> Result<()> {
        self.finish_open_rows(out, cx)?;
        while !self.wanted.is_empty() && (out.rows == 0 || out.weight(self.budget) < self.budget) {
            match self.column.max_repetition {
                0 => self.read_flat(out, cx)?,
                _ => self.read_repeated(out, cx)?,
            }
        }
        Ok(())
    }

    /// About how many entries the wanted rows have.
    fn likely_entries(&self) -> usize {
        if self.column.max_repetition == 0 {
            return self.wanted.len();
        }
        let chunk = self.cursor.chunk();
        let per_row = (chunk.entries as f64 / chunk.rows as f64).min(MOST_LIKELY_PER_ROW);
        let margin = if per_row.fract() == 0.0 { 1.0 } else { UNEVEN_ROWS };
        (self.wanted.len() as f64 * per_row * margin) as usize
    }
}
