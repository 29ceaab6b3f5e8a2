//! The stream that a scan returns.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use arrow_array::{RecordBatch, RecordBatchIterator, RecordBatchReader};
use arrow_schema::SchemaRef;

use crate::plan::Plan;
use crate::schedule::Schedule;
use crate::{Explanation, Result};

/// The batches of a scan, in order. It ends after an error. Dropping it stops its threads.
pub struct Batches {
    plan: Arc<Plan>,
    schedule: Option<Schedule>,
    /// The rows that have come from the schedule, and those of them that were returned.
    selected: u64,
    rows: u64,
}

/// The work that a scan has done so far.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub struct Metrics {
    /// The rows returned.
    pub rows: u64,
    /// How many of the [total rows](Batches::total_rows) it has gone through, kept or not.
    pub rows_scanned: u64,
    /// The bytes taken from the source, with those that opened the file.
    pub bytes_read: u64,
    /// The dictionary and data pages that were decoded.
    pub pages_decoded: u64,
}

impl Batches {
    pub(crate) fn new(plan: Plan) -> Self {
        let plan = Arc::new(plan);
        Self { schedule: Some(Schedule::new(plan.clone())), plan, selected: 0, rows: 0 }
    }

    /// The schema of every batch.
    pub fn schema(&self) -> SchemaRef {
        self.plan.mapping.schema.clone()
    }

    /// The rows that the scan goes through. A filter may keep fewer.
    pub fn total_rows(&self) -> u64 {
        self.plan.rows()
    }

    /// What has been skipped so far, and why.
    pub fn explain(&self) -> Explanation {
        let Metrics { rows, bytes_read, pages_decoded, .. } = self.metrics();
        let file = &self.plan.file;
        Explanation {
            filter: self.plan.options.filter.as_ref().map(ToString::to_string),
            file_rows: file.footer().num_rows(),
            rows_returned: rows,
            file_bytes: file.source().len(),
            bytes_read,
            pages_decoded,
            row_groups: self.plan.reports().clone(),
        }
    }

    /// The work done so far.
    pub fn metrics(&self) -> Metrics {
        let meter = &self.plan.meter;
        Metrics {
            rows: self.rows,
            rows_scanned: meter.rows_scanned.load(Relaxed),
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
        loop {
            let batch = match self.schedule.as_mut()?.next() {
                Some(Ok(batch)) => batch,
                end => {
                    self.schedule = None;
                    return end;
                }
            };
            let output = &self.plan.output;
            let before = self.selected;
            self.selected = before.saturating_add(batch.num_rows() as u64);
            if self.selected >= output.end {
                self.schedule = None;
            }
            let [start, end] = [output.start, output.end]
                .map(|row| (row.clamp(before, self.selected) - before) as usize);
            if start < end {
                self.rows += (end - start) as u64;
                return Some(Ok(if end - start < batch.num_rows() {
                    batch.slice(start, end - start)
                } else {
                    batch
                }));
            }
        }
    }
}

impl std::iter::FusedIterator for Batches {}

impl std::fmt::Debug for Batches {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Batches").field("metrics", &self.metrics()).finish_non_exhaustive()
    }
}
