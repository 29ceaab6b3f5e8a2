//! The stream that a scan returns.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use arrow_array::{RecordBatch, RecordBatchIterator, RecordBatchReader};
use arrow_schema::SchemaRef;

use crate::Result;
use crate::plan::Plan;
use crate::schedule::Schedule;

/// The batches of a scan, in order. It ends after an error. Dropping it stops its threads.
pub struct Batches {
    plan: Arc<Plan>,
    schedule: Option<Schedule>,
    rows: u64,
}

/// The work that a scan has done so far.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub struct Metrics {
    /// The rows returned.
    pub rows: u64,
    /// The bytes taken from the source, with those that opened the file.
    pub bytes_read: u64,
    /// The dictionary and data pages that were decoded.
    pub pages_decoded: u64,
}

impl Batches {
    pub(crate) fn new(plan: Plan) -> Self {
        let plan = Arc::new(plan);
        Self { schedule: Some(Schedule::new(plan.clone())), plan, rows: 0 }
    }

    /// The schema of every batch.
    pub fn schema(&self) -> SchemaRef {
        self.plan.mapping.schema.clone()
    }

    /// The rows that the scan goes through.
    pub fn total_rows(&self) -> u64 {
        self.plan
            .splits
            .iter()
            .fold(0, |rows, split| rows.saturating_add(split.rows.end - split.rows.start))
    }

    /// The work done so far.
    pub fn metrics(&self) -> Metrics {
        let meter = &self.plan.meter;
        Metrics {
            rows: self.rows,
            bytes_read: meter.bytes_read.load(Relaxed),
            pages_decoded: meter.pages_decoded.load(Relaxed),
        }
    }

    /// The same stream behind Arrow's own trait, for other libraries.
    pub fn into_reader(self) -> impl RecordBatchReader + Send + 'static {
        let schema = self.schema();
        RecordBatchIterator::new(self.map(|batch| Ok(batch?)), schema)
    }
}

impl Iterator for Batches {
    type Item = Result<RecordBatch>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = self.schedule.as_mut()?.next();
        match &next {
            Some(Ok(batch)) => self.rows += batch.num_rows() as u64,
            _ => self.schedule = None,
        }
        next
    }
}

impl std::iter::FusedIterator for Batches {}

impl std::fmt::Debug for Batches {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Batches").field("metrics", &self.metrics()).finish_non_exhaustive()
    }
}
