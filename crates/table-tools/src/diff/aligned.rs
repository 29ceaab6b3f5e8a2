//! Two streams of batches, cut at the same rows.

use std::iter::Fuse;

use arrow_array::RecordBatch;
use lamella::{DatasetBatches, Result};

/// As many rows of each table. A table that has ended has none.
pub struct Rows {
    pub left: Option<RecordBatch>,
    pub right: Option<RecordBatch>,
}

pub struct Aligned {
    left: Stream,
    right: Stream,
}

struct Stream {
    batches: Fuse<DatasetBatches>,
    current: Option<RecordBatch>,
}

impl Aligned {
    pub fn new(left: DatasetBatches, right: DatasetBatches) -> Self {
        let stream = |batches: DatasetBatches| Stream { batches: batches.fuse(), current: None };
        Self { left: stream(left), right: stream(right) }
    }

    fn next_rows(&mut self) -> Result<Option<Rows>> {
        let ready = [self.left.ready_rows()?, self.right.ready_rows()?];
        let count = ready.into_iter().flatten().min();
        Ok(count.map(|count| Rows { left: self.left.take(count), right: self.right.take(count) }))
    }
}

impl Iterator for Aligned {
    type Item = Result<Rows>;

    fn next(&mut self) -> Option<Result<Rows>> {
        self.next_rows().transpose()
    }
}

impl Stream {
    /// `None` at the end of the table.
    fn ready_rows(&mut self) -> Result<Option<usize>> {
        if self.current.is_none() {
            self.current = self.batches.next().transpose()?;
        }
        Ok(self.current.as_ref().map(RecordBatch::num_rows))
    }

    fn take(&mut self, count: usize) -> Option<RecordBatch> {
        let batch = self.current.take()?;
        if count < batch.num_rows() {
            self.current = Some(batch.slice(count, batch.num_rows() - count));
        }
        Some(batch.slice(0, count))
    }
}
