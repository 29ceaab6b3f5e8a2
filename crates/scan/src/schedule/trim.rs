use std::ops::Range;

use arrow_array::RecordBatch;

/// Applies an offset and a limit to a stream of batches.
#[derive(Clone, Debug)]
pub struct RowTrimmer {
    kept: Range<u64>,
    rows_seen: u64,
}

impl RowTrimmer {
    /// Keeps the rows of the stream that are in `kept`.
    pub fn new(kept: Range<u64>) -> Self {
        Self { kept, rows_seen: 0 }
    }

    /// Whether no later row would be kept.
    pub fn is_finished(&self) -> bool {
        self.rows_seen >= self.kept.end || self.kept.is_empty()
    }

    /// What is kept of the stream's next batch, if anything is.
    pub fn trim(&mut self, batch: RecordBatch) -> Option<RecordBatch> {
        let kept = self.next_rows(batch.num_rows());
        (!kept.is_empty()).then(|| slice(batch, kept))
    }

    /// Which of the stream's next `rows` are kept.
    pub(super) fn next_rows(&mut self, rows: usize) -> Range<usize> {
        let first = self.rows_seen;
        self.rows_seen = first.saturating_add(rows as u64);
        let position = |row: u64| (row.clamp(first, self.rows_seen) - first) as usize;
        position(self.kept.start)..position(self.kept.end)
    }
}

pub(super) fn slice(batch: RecordBatch, rows: Range<usize>) -> RecordBatch {
    if rows.len() == batch.num_rows() { batch } else { batch.slice(rows.start, rows.len()) }
}
