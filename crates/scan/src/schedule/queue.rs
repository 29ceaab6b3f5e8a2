//! The row groups in progress, and which of their jobs comes next.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::task::Poll;

use arrow_array::RecordBatch;
use lamella_column_reader::PageJob;

use super::job::{Job, JobKind, RowGroupStep, SelectStep, Worker};
use super::pipeline::{Lead, Pipeline};
use super::trim::{RowTrimmer, slice};
use crate::decode::{PartialBatch, assemble};
use crate::error::Result;
use crate::plan::Plan;

/// The decoded bytes that may wait for the caller.
const WAITING_BYTES: usize = 40 << 20;
/// With many threads, this much may wait for each of them.
const WAITING_BYTES_PER_THREAD: usize = 10 << 20;
/// The most row groups for each thread that are started and not yet delivered.
const ROW_GROUPS_PER_THREAD: usize = 4;

/// The jobs of a scan. Threads that share one keep it under a lock, and run its jobs without it.
pub struct WorkQueue {
    /// The row groups that have not been delivered, by their positions in the plan.
    remaining: Range<usize>,
    /// The first of those, which have been started.
    pipelines: VecDeque<Pipeline>,
    /// Pages that idle threads may load.
    offered_pages: VecDeque<PageJob>,
    trimmer: RowTrimmer,
}

/// The arrays of one batch. Putting them together is left to the caller, outside the lock.
pub struct BatchParts {
    parts: Vec<PartialBatch>,
    /// The rows that are within the offset and the limit.
    kept: Range<usize>,
}

impl BatchParts {
    /// The batch. `plan` is that of the queue.
    pub fn assemble(self, plan: &Plan) -> Result<RecordBatch> {
        let batch = assemble(&plan.query, self.parts);
        let batch = batch.map_err(|error| error.in_file(plan.query.file.name()))?;
        plan.counters.rows.fetch_add(self.kept.len() as u64, Relaxed);
        Ok(slice(batch, self.kept))
    }
}

impl WorkQueue {
    /// All the jobs of `plan`.
    pub fn new(plan: &Plan) -> Self {
        Self::of_row_groups(plan, 0..plan.row_groups.len())
    }

    /// The jobs of the row groups at these `positions` in `plan`.
    pub(crate) fn of_row_groups(plan: &Plan, positions: Range<usize>) -> Self {
        Self {
            remaining: positions,
            pipelines: VecDeque::new(),
            offered_pages: VecDeque::new(),
            trimmer: RowTrimmer::new(plan.returned_rows.clone()),
        }
    }

    /// The next batch, or `None` after the last or after an error. While that is pending, there are
    /// jobs to claim or to wait for.
    pub fn next_batch(&mut self) -> Poll<Option<Result<BatchParts>>> {
        loop {
            while self.pipelines.pop_front_if(|pipeline| pipeline.is_delivered()).is_some() {
                self.remaining.start += 1;
            }
            if self.is_finished() {
                return Poll::Ready(None);
            }
            let parts = match self.pipelines.front_mut().and_then(Pipeline::deliver) {
                Some(Ok(parts)) => parts,
                Some(Err(error)) => {
                    self.trimmer = RowTrimmer::new(0..0);
                    return Poll::Ready(Some(Err(error)));
                }
                None => return Poll::Pending,
            };
            let kept = self.trimmer.next_rows(parts[0].rows);
            if !kept.is_empty() {
                return Poll::Ready(Some(Ok(BatchParts { parts, kept })));
            }
        }
    }

    /// Whether there will be no more batches.
    pub fn is_finished(&self) -> bool {
        self.remaining.is_empty() || self.trimmer.is_finished()
    }

    /// The next job for `worker`, if any may start now.
    ///
    /// Row groups that fit the allowance side by side each stay with one thread, and so in one
    /// core's cache. Otherwise the rows that the caller wants soonest come first. Once enough is
    /// waiting for the caller, only what its next batch needs is done.
    pub fn claim(&mut self, worker: &Worker) -> Option<Job> {
        if self.is_finished() {
            return None;
        }
        let threads = worker.context.threads;
        let allowance = WAITING_BYTES.max(WAITING_BYTES_PER_THREAD * threads);
        let waiting: usize = self.pipelines.iter().map(|pipeline| pipeline.waiting_bytes).sum();
        if waiting >= allowance {
            return self.claim_from(0, Lead::None).or_else(|| self.claim_page());
        }
        let are_small = self.pipelines.iter().all(|it| it.decoded_bytes <= allowance / threads);
        if are_small && let Some(job) = self.claim_own(worker).or_else(|| self.begin(threads)) {
            return Some(job);
        }
        let lead = if are_small { Lead::WholeRowGroup } else { Lead::FewWindows };
        (0..self.pipelines.len())
            .find_map(|index| self.claim_from(index, lead))
            .or_else(|| self.claim_page())
            .or_else(|| self.begin(threads))
    }

    /// Takes back a job, with the result of running it.
    pub fn post(&mut self, job: Job, result: Result<()>) {
        if let JobKind::RowGroup(position, step) = job.0 {
            self.pipelines[position - self.remaining.start].post(step, result);
        }
    }

    /// Adds a page that an idle thread may load.
    pub fn offer(&mut self, job: PageJob) {
        self.offered_pages.retain(PageJob::is_open);
        self.offered_pages.push_back(job);
    }

    /// A job of the row group that `worker` last worked on.
    fn claim_own(&mut self, worker: &Worker) -> Option<Job> {
        let index = worker.last_row_group?.checked_sub(self.remaining.start)?;
        self.claim_from(index, Lead::WholeRowGroup)
    }

    fn claim_from(&mut self, index: usize, lead: Lead) -> Option<Job> {
        let step = self.pipelines.get_mut(index)?.claim(lead)?;
        Some(Job(JobKind::RowGroup(self.remaining.start + index, step)))
    }

    /// Starts the next row group. One holds pages and dictionaries until it is decoded, so no more
    /// are being decoded than there are threads.
    fn begin(&mut self, threads: usize) -> Option<Job> {
        let started = self.pipelines.len();
        let decoding = self.pipelines.iter().filter(|pipeline| !pipeline.is_decoded()).count();
        if started == self.remaining.len()
            || started >= ROW_GROUPS_PER_THREAD * threads
            || decoding >= threads
        {
            return None;
        }
        self.pipelines.push_back(Pipeline::default());
        let step = RowGroupStep::Select(SelectStep::default());
        Some(Job(JobKind::RowGroup(self.remaining.start + started, step)))
    }

    fn claim_page(&mut self) -> Option<Job> {
        while let Some(page) = self.offered_pages.pop_front() {
            if page.is_open() {
                return Some(Job(JobKind::Page(Some(page))));
            }
        }
        None
    }
}
