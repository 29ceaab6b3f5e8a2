//! The column writers, and how their work is shared among threads.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use lamella_column_writer::{ColumnWriter, Error as ColumnError, Leaf, Workspace};
use lamella_schema::Schema;
use lamella_workers::{map_all, thread_count};

use crate::error::{Error, Result};
use crate::options::Cancellation;

/// Less work than this is done sooner than another thread is woken.
const LEAST_SHARED_BYTES: usize = 256 << 10;
/// Deferred pages are compressed once there is this much of them for each thread. However small the
/// batches are, every thread then has several pages to work on.
const DEFERRED_BYTES_PER_THREAD: usize = 4 << 20;
/// With many threads, no more than this is deferred.
const MOST_DEFERRED_BYTES: usize = 32 << 20;
/// A column defers its pages if it is more than one part in this many of a thread's work.
const PARTS_PER_THREAD: usize = 2;

pub(crate) struct Columns {
    pub writers: Vec<ColumnWriter>,
    team: Team,
}

/// The threads, with what every job needs.
struct Team {
    /// As asked for, where 0 is one for each core.
    threads: usize,
    /// One for each thread that has worked so far. The first is the caller's.
    workspaces: Vec<Workspace>,
    cancellation: Cancellation,
}

impl Columns {
    pub fn new(writers: Vec<ColumnWriter>, threads: usize, cancellation: Cancellation) -> Self {
        Self { writers, team: Team { threads, workspaces: Vec::new(), cancellation } }
    }

    /// About how large the row group would be if it ended now. It is too large while pages are deferred.
    pub fn size(&self) -> usize {
        self.writers.iter().map(ColumnWriter::size).sum()
    }

    /// Encodes `rows` of `leaves`, which belong to the last columns and weigh `weights`.
    pub fn write(
        &mut self,
        leaves: &[Leaf],
        rows: Range<usize>,
        weights: &[usize],
        schema: &Schema,
    ) -> Result<()> {
        let first = self.writers.len() - leaves.len();
        let total: usize = weights.iter().sum();
        let all_threads = thread_count(self.team.threads);
        let mut jobs = Vec::with_capacity(leaves.len());
        for (offset, writer) in self.writers[first..].iter_mut().enumerate() {
            let weight = weights[offset];
            // A column that would keep one thread busy after the others are done shares its pages.
            if all_threads > 1 && weight > total / (PARTS_PER_THREAD * all_threads) {
                writer.start_deferring();
            }
            jobs.push(Job { column: first + offset, weight, input: (writer, &leaves[offset]) });
        }
        self.team.run(
            jobs,
            self.team.threads_for(total),
            schema,
            |(writer, leaf), workspace| writer.write(leaf, rows.clone(), workspace),
        )?;
        if self.deferred_bytes() >= MOST_DEFERRED_BYTES.min(DEFERRED_BYTES_PER_THREAD * all_threads)
        {
            self.compress_deferred(schema)?;
        }
        Ok(())
    }

    pub fn deferred_bytes(&self) -> usize {
        self.writers.iter().map(ColumnWriter::deferred_bytes).sum()
    }

    /// Compresses the pages that have been set aside, and adds them to their chunks.
    pub fn compress_deferred(&mut self, schema: &Schema) -> Result<()> {
        let threads = self.team.threads_for(self.deferred_bytes());
        let mut jobs = Vec::new();
        for (column, writer) in self.writers.iter_mut().enumerate() {
            jobs.extend(writer.deferred_pages().map(|page| Job {
                column,
                weight: page.most_stored_bytes(),
                input: page,
            }));
        }
        self.team.run(jobs, threads, schema, |page, workspace| page.compress(workspace))?;
        for (column, writer) in self.writers.iter_mut().enumerate() {
            let outcome = writer.stop_deferring(&mut self.team.workspaces[0]);
            outcome.map_err(|cause| column_error(schema, column, cause))?;
        }
        Ok(())
    }

    /// Ends the chunks of the columns from `first` on.
    pub fn end_chunks(&mut self, first: usize, schema: &Schema) -> Result<()> {
        self.compress_deferred(schema)?;
        let writers = self.writers.iter_mut().enumerate().skip(first);
        let jobs =
            writers.map(|(column, writer)| Job { column, weight: writer.size(), input: writer });
        let jobs: Vec<_> = jobs.collect();
        let threads = self.team.threads_for(jobs.iter().map(|job| job.weight).sum());
        self.team.run(jobs, threads, schema, ColumnWriter::end_chunk)
    }
}

struct Job<T> {
    column: usize,
    /// About how many bytes it handles.
    weight: usize,
    input: T,
}

impl Team {
    fn threads_for(&self, bytes: usize) -> usize {
        if bytes < LEAST_SHARED_BYTES { 1 } else { thread_count(self.threads) }
    }

    /// Does `work` for each job. Of several errors, it returns that of the first column.
    fn run<T: Send>(
        &mut self,
        mut jobs: Vec<Job<T>>,
        threads: usize,
        schema: &Schema,
        work: impl Fn(T, &mut Workspace) -> Result<(), ColumnError> + Sync,
    ) -> Result<()> {
        let threads = threads.min(jobs.len()).max(1);
        if self.workspaces.len() < threads {
            self.workspaces.resize_with(threads, Workspace::default);
        }
        if threads > 1 {
            // The heaviest start first, so that none is left running alone at the end.
            jobs.sort_by_key(|job| Reverse(job.weight));
        }
        let cancellation = &self.cancellation;
        let is_cancelled = AtomicBool::new(false);
        let failures = map_all(jobs, &mut self.workspaces[..threads], |job, workspace| {
            // The caller's test may say so only once, and only on its own thread.
            if is_cancelled.load(Relaxed) || cancellation.check().is_err() {
                is_cancelled.store(true, Relaxed);
                return None;
            }
            work(job.input, workspace).err().map(|cause| (job.column, cause))
        });
        if is_cancelled.into_inner() {
            return Err(Error::Cancelled);
        }
        match failures.into_iter().flatten().min_by_key(|(column, _)| *column) {
            Some((column, cause)) => Err(column_error(schema, column, cause)),
            None => Ok(()),
        }
    }
}

pub(crate) fn column_error(schema: &Schema, column: usize, cause: ColumnError) -> Error {
    Error::Column { column: schema.column(column).path().join("."), cause }
}
