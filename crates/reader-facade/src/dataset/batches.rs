//! The stream that a dataset's scan returns.
//!
//! Small files are decoded whole, one to a thread. A large one is only opened ahead of its turn,
//! and then has all the threads to itself.

use std::collections::VecDeque;
use std::ops::Range;

use arrow_array::{RecordBatch, RecordBatchIterator, RecordBatchReader};
use arrow_schema::SchemaRef;

use super::DatasetScan;
use super::conform::Conform;
use super::ordered::Ordered;
use super::reading::Table;
use crate::{Batches, Metrics, Result};

/// A file is small if it is this size or less, both stored and at eight bytes a value.
const SMALL_BYTES: u64 = 8 << 20;

/// The batches of a [`DatasetScan`], in order. It ends after an error. Dropping it stops its
/// threads.
pub struct DatasetBatches {
    schema: SchemaRef,
    total_rows: u64,
    current: Option<FileBatches>,
    files: Option<Ordered<Result<FileBatches>>>,
    /// The rows that are still to be left out, and then the rows that may still be returned.
    skip: u64,
    take: u64,
    /// All the rows returned, and the work on the files before `current`.
    metrics: Metrics,
}

/// The batches of one file.
struct FileBatches {
    ready: VecDeque<Result<RecordBatch>>,
    rest: Batches,
    conform: Option<Conform>,
    /// The rows that a filter ruled out before the scan began.
    pruned: u64,
}

impl FileBatches {
    /// Reads the `rows` of the result of the part numbered `number`.
    fn open(table: &Table, number: usize, rows: Range<u64>, threads: usize) -> Result<Self> {
        let (file, scan) = table.scan(number)?;
        let (part, _) = &table.parts[number];
        let leaves = file.footer().schema().num_columns() as u64;
        let is_small = file.source().len().max(part.rows.saturating_mul(8 * leaves)) <= SMALL_BYTES;
        let mut scan = scan.threads(if is_small { 1 } else { threads }).offset(rows.start);
        if rows.end < part.rows {
            scan = scan.limit(rows.end - rows.start);
        }
        let rest = scan.batches()?;
        let conform = Conform::new(table.schema.clone(), rest.schema().fields(), &part.constants);
        let conform = Some(conform.map_err(|error| part.location.blame(error))?);
        let is_filtered = table.query.filter.is_some();
        let pruned = if is_filtered { part.rows.saturating_sub(rest.total_rows()) } else { 0 };
        let mut batches = Self { ready: VecDeque::new(), rest, conform, pruned };
        let mut bytes = 0;
        // Lists and long strings can make a small file large.
        while is_small
            && bytes < SMALL_BYTES
            && let Some(batch) = batches.decode()
        {
            if batches.rest.metrics().rows < part.rows {
                bytes += batch.as_ref().map_or(0, RecordBatch::get_array_memory_size) as u64;
            }
            batches.ready.push_back(batch);
        }
        Ok(batches)
    }

    fn decode(&mut self) -> Option<Result<RecordBatch>> {
        let batch = self.rest.next()?;
        Some(match &mut self.conform {
            Some(conform) => batch.and_then(|batch| conform.apply(&batch)),
            None => batch,
        })
    }
}

impl DatasetBatches {
    pub(super) fn of_table(table: Table, scan: &DatasetScan) -> Self {
        let end = scan.offset.saturating_add(scan.limit.unwrap_or(u64::MAX));
        let threads = (scan.file_threads(), scan.decode_threads());
        Self::new(table, scan.offset..end, threads)
    }

    /// The `rows` of the table's result, on so many threads for small files and for a large one.
    pub(super) fn new(table: Table, rows: Range<u64>, (threads, inner): (usize, usize)) -> Self {
        let is_filtered = table.query.filter.is_some();
        let mut jobs = Vec::new();
        let mut start = 0_u64;
        let mut total_rows = 0_u64;
        for (number, (part, _)) in table.parts.iter().enumerate() {
            let within = |row: u64| row.saturating_sub(start).min(part.rows);
            // How many rows a filter leaves is known only afterwards.
            let wanted = if is_filtered {
                0..rows.end.min(part.rows)
            } else {
                within(rows.start)..within(rows.end)
            };
            total_rows = total_rows.saturating_add(if is_filtered {
                part.rows
            } else {
                wanted.end - wanted.start
            });
            start = start.saturating_add(part.rows);
            if !wanted.is_empty() {
                jobs.push((number, wanted));
            }
        }
        let schema = table.schema.clone();
        let count = jobs.len();
        let open =
            move |job: usize| FileBatches::open(&table, jobs[job].0, jobs[job].1.clone(), inner);
        Self {
            schema,
            total_rows,
            current: None,
            files: Some(Ordered::new(count, threads, threads + threads.min(8) * 2, open)),
            skip: if is_filtered { rows.start } else { 0 },
            take: rows.end - rows.start,
            metrics: Metrics::default(),
        }
    }

    /// The schema of every batch.
    pub fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }

    /// The rows that the scan goes through.
    pub fn total_rows(&self) -> u64 {
        self.total_rows
    }

    /// The work done on the files that have been reached.
    pub fn metrics(&self) -> Metrics {
        let mut metrics = self.metrics;
        if let Some(file) = &self.current {
            let current = file.rest.metrics();
            metrics.rows_scanned =
                metrics.rows_scanned.saturating_add(file.pruned + current.rows_scanned);
            metrics.bytes_read += current.bytes_read;
            metrics.pages_decoded += current.pages_decoded;
        }
        metrics
    }

    /// The same stream behind Arrow's own trait, for other libraries.
    pub fn into_reader(self) -> impl RecordBatchReader + Send + 'static {
        let schema = self.schema();
        RecordBatchIterator::new(self.map(|batch| Ok(batch?)), schema)
    }

    fn advance(&mut self) -> Result<Option<RecordBatch>> {
        while self.take > 0 {
            let next =
                self.current.as_mut().and_then(|it| it.ready.pop_front().or_else(|| it.decode()));
            let Some(mut batch) = next.transpose()? else {
                self.leave_file();
                self.current = self.files.as_mut().and_then(Iterator::next).transpose()?;
                match self.current {
                    Some(_) => continue,
                    None => break,
                }
            };
            let rows = batch.num_rows() as u64;
            let start = self.skip.min(rows);
            let len = self.take.min(rows - start);
            (self.skip, self.take) = (self.skip - start, self.take - len);
            if len < rows {
                batch = batch.slice(start as usize, len as usize);
            }
            if len > 0 {
                self.metrics.rows += len;
                return Ok(Some(batch));
            }
        }
        Ok(None)
    }

    fn leave_file(&mut self) {
        self.metrics = self.metrics();
        self.current = None;
    }
}

impl From<Batches> for DatasetBatches {
    fn from(rest: Batches) -> Self {
        Self {
            schema: rest.schema(),
            total_rows: rest.total_rows(),
            current: Some(FileBatches { ready: VecDeque::new(), rest, conform: None, pruned: 0 }),
            files: None,
            skip: 0,
            take: u64::MAX,
            metrics: Metrics::default(),
        }
    }
}

impl Iterator for DatasetBatches {
    type Item = Result<RecordBatch>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = self.advance().transpose();
        if !matches!(next, Some(Ok(_))) {
            self.leave_file();
            self.files = None;
        }
        next
    }
}

impl std::iter::FusedIterator for DatasetBatches {}

impl std::fmt::Debug for DatasetBatches {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("DatasetBatches").field("metrics", &self.metrics()).finish_non_exhaustive()
    }
}
