//! The stream that a dataset's scan returns.
//!
//! Small files are decoded whole, one to a thread. A large one is only opened ahead of its turn,
//! and then has all the threads to itself.

use std::collections::VecDeque;
use std::ops::Range;

use arrow_array::{RecordBatch, RecordBatchIterator, RecordBatchReader};
use arrow_schema::SchemaRef;
use lamella_file_reader::Batches;
use lamella_scan::{Metrics, Result};
use lamella_stores::Location;
use lamella_workers::{InOrder, map_in_order};

use crate::dataset::Threads;
use crate::schema::BatchConformer;
use crate::table::TablePlan;

/// A file is small if it is this size or less, both stored and at eight bytes a value.
const SMALL_BYTES: u64 = 8 << 20;

/// The batches of a [`DatasetScan`](crate::DatasetScan), in order. It ends after an error. Dropping
/// it stops its threads.
pub struct DatasetBatches {
    schema: SchemaRef,
    total_rows: u64,
    current: Option<FileBatches>,
    files: Option<InOrder<FileJob, Result<FileBatches>>>,
    rows_to_skip: u64,
    rows_to_take: u64,
    /// All the rows returned, and the work on the files before `current`.
    metrics: Metrics,
}

/// The reading of one part.
struct FileJob {
    part: usize,
    /// The rows of its result that are wanted.
    rows: Range<u64>,
}

/// The batches of one file.
struct FileBatches {
    decoded: VecDeque<Result<RecordBatch>>,
    rest: Batches,
    /// With the file to blame for its errors. A table of just one file needs none.
    conformer: Option<(BatchConformer, Location)>,
    /// The rows that were ruled out before the scan began.
    pruned_rows: u64,
}

impl FileBatches {
    fn open(table: &TablePlan, job: FileJob, threads: usize) -> Result<Self> {
        let part = &table.parts[job.part].part;
        let mut scan = table.scan(job.part)?.offset(job.rows.start);
        if job.rows.end < part.rows {
            scan = scan.limit(job.rows.end - job.rows.start);
        }
        let leaves = scan.file().footer().schema().num_columns() as u64;
        let bytes = scan.file().source().len().max(part.rows.saturating_mul(8 * leaves));
        let is_small = bytes <= SMALL_BYTES;
        let rest = scan.threads(if is_small { 1 } else { threads }).batches()?;

        let conformer =
            BatchConformer::new(table.schema.clone(), rest.schema().fields(), &part.constants);
        let conformer = conformer.map_err(|error| part.location.blame(error))?;
        let pruned_rows =
            if table.returns_all_rows() { 0 } else { part.rows.saturating_sub(rest.total_rows()) };
        let conformer = Some((conformer, part.location.clone()));
        let mut batches = Self { decoded: VecDeque::new(), rest, conformer, pruned_rows };
        if is_small {
            batches.decode_ahead(part.rows);
        }
        Ok(batches)
    }

    /// Decodes a small file of so many `rows`, unless lists or long strings make it large.
    fn decode_ahead(&mut self, rows: u64) {
        let mut bytes = 0;
        while bytes < SMALL_BYTES
            && let Some(batch) = self.decode()
        {
            // Weighing a batch takes time, and nothing follows the last.
            if self.rest.metrics().rows < rows {
                bytes += batch.as_ref().map_or(0, RecordBatch::get_array_memory_size) as u64;
            }
            self.decoded.push_back(batch);
        }
    }

    fn decode(&mut self) -> Option<Result<RecordBatch>> {
        Some(match (self.rest.next()?, &mut self.conformer) {
            (Ok(batch), Some((conformer, location))) => {
                conformer.apply(&batch).map_err(|error| location.blame(error))
            }
            (batch, _) => batch,
        })
    }

    fn next(&mut self) -> Option<Result<RecordBatch>> {
        self.decoded.pop_front().or_else(|| self.decode())
    }
}

/// The jobs that give the `wanted` rows of the table's result.
fn jobs(table: &TablePlan, wanted: &Range<u64>) -> Vec<FileJob> {
    let mut jobs = Vec::new();
    let mut rows_before = 0_u64;
    for (number, planned) in table.parts.iter().enumerate() {
        let part_rows = planned.part.rows;
        let within_part = |row: u64| row.saturating_sub(rows_before).min(part_rows);
        let rows = if table.returns_all_rows() {
            within_part(wanted.start)..within_part(wanted.end)
        } else {
            // How many rows come before this part is known only once they have been read.
            0..wanted.end.min(part_rows)
        };
        rows_before = rows_before.saturating_add(part_rows);
        if !rows.is_empty() {
            jobs.push(FileJob { part: number, rows });
        }
    }
    jobs
}

impl DatasetBatches {
    /// The `wanted` rows of the table's result.
    pub(crate) fn new(table: TablePlan, wanted: Range<u64>, threads: Threads) -> Self {
        let jobs = jobs(&table, &wanted);
        let are_rows_counted = table.returns_all_rows();
        let rows_to_scan = jobs.iter().map(|job| {
            if are_rows_counted {
                job.rows.end - job.rows.start
            } else {
                table.parts[job.part].part.rows
            }
        });
        let total_rows = rows_to_scan.fold(0, u64::saturating_add);
        let schema = table.schema.clone();
        let ahead = threads.for_files + 2 * threads.for_files.min(8);
        let open = move |job| FileBatches::open(&table, job, threads.within_file);
        Self {
            schema,
            total_rows,
            current: None,
            files: Some(map_in_order(jobs, threads.for_files, ahead, open)),
            rows_to_skip: if are_rows_counted { 0 } else { wanted.start },
            rows_to_take: wanted.end - wanted.start,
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
            let rows_scanned = file.pruned_rows.saturating_add(current.rows_scanned);
            metrics.rows_scanned = metrics.rows_scanned.saturating_add(rows_scanned);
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
        while self.rows_to_take > 0 {
            let Some(batch) = self.current.as_mut().and_then(FileBatches::next) else {
                self.leave_file();
                match self.files.as_mut().and_then(Iterator::next) {
                    Some(file) => self.current = Some(file?),
                    None => break,
                }
                continue;
            };
            let batch = batch?;
            let rows = batch.num_rows() as u64;
            let skipped = self.rows_to_skip.min(rows);
            let taken = self.rows_to_take.min(rows - skipped);
            self.rows_to_skip -= skipped;
            self.rows_to_take -= taken;
            self.metrics.rows += taken;
            if taken == rows && rows > 0 {
                return Ok(Some(batch));
            } else if taken > 0 {
                return Ok(Some(batch.slice(skipped as usize, taken as usize)));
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
            current: Some(FileBatches {
                decoded: VecDeque::new(),
                rest,
                conformer: None,
                pruned_rows: 0,
            }),
            files: None,
            rows_to_skip: 0,
            rows_to_take: u64::MAX,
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
