//! Part of a scan that one thread at a time runs, step by step.

use std::ops::{Deref, Range};
use std::sync::Arc;
use std::task::Poll;

use arrow_array::RecordBatch;
use bytes::Bytes;

use super::supplied::SuppliedSource;
use crate::error::{Error, Result};
use crate::plan::Plan;
use crate::schedule::{Job, WorkQueue, Worker};
use crate::source::Source;

/// A plan that tasks can be made of. It goes on counting their work.
#[derive(Clone)]
pub struct SharedPlan(Arc<Plan>);

/// The batches of one or more row groups. It is `Send`, does no I/O and starts no thread.
pub struct Task {
    plan: Arc<Plan>,
    queue: WorkQueue,
    worker: Worker,
    supplied: Arc<SuppliedSource>,
    /// Whether it reads from a source that it was lent, and so never asks for bytes.
    has_source: bool,
    /// A job that has stopped for want of bytes.
    waiting_job: Option<Job>,
}

/// What a [`Task`] has for its host.
#[derive(Debug)]
pub enum Step {
    /// Each of these ranges of the file must be [supplied](Task::supply). Near ranges have been
    /// merged, and a large chunk is asked for a few megabytes at a time.
    Need(Vec<Range<u64>>),
    /// The next rows.
    Batch(RecordBatch),
    /// There are no more rows.
    Done,
}

impl Plan {
    /// Readies the plan for tasks, which may go to different threads.
    pub fn share(self) -> SharedPlan {
        SharedPlan(Arc::new(self))
    }
}

impl Deref for SharedPlan {
    type Target = Plan;

    fn deref(&self) -> &Plan {
        &self.0
    }
}

impl SharedPlan {
    /// A task for each row group. Their batches, in this order, are the result.
    ///
    /// An offset or a limit on filtered rows depends on all earlier row groups. A plan with one has
    /// a single task.
    pub fn tasks(&self) -> impl ExactSizeIterator<Item = Task> + Send + use<> {
        let plan = self.0.clone();
        let count = plan.row_groups.len();
        let are_independent = plan.returned_rows == (0..u64::MAX);
        let each = if are_independent { 1 } else { count.max(1) };
        (0..count).step_by(each).map(move |first| Task::new(plan.clone(), first..first + each))
    }

    /// One task for all the row groups.
    pub fn single_task(&self) -> Task {
        Task::new(self.0.clone(), 0..self.row_groups.len())
    }
}

impl Task {
    fn new(plan: Arc<Plan>, positions: Range<usize>) -> Self {
        let file = &plan.query.file;
        let supplied = Arc::new(SuppliedSource::new(file.size(), file.name()));
        Self {
            queue: WorkQueue::of_row_groups(&plan, positions),
            worker: Worker::new(plan.clone(), supplied.clone(), 1),
            plan,
            supplied,
            has_source: false,
            waiting_job: None,
        }
    }

    /// Has a task that has not begun read from `source`, and never ask for bytes. Each page is then
    /// read just before it is decoded, which is quickest for a local file or a mapping.
    pub fn reading_from(self, source: Arc<dyn Source>) -> Self {
        Self { worker: Worker::new(self.plan.clone(), source, 1), has_source: true, ..self }
    }

    /// Goes on until there is a batch, or until bytes are missing. After an error it is done.
    #[expect(clippy::should_implement_trait, reason = "the host has to act between the calls")]
    pub fn next(&mut self) -> Result<Step> {
        loop {
            let mut job = match self.waiting_job.take() {
                Some(job) => job,
                None => match self.queue.next_batch() {
                    Poll::Ready(Some(parts)) => {
                        return parts?.assemble(&self.plan).map(Step::Batch);
                    }
                    Poll::Ready(None) => return Ok(Step::Done),
                    Poll::Pending => {
                        self.queue.claim(&self.worker).expect("no other job is running")
                    }
                },
            };
            match job.run(&mut self.worker) {
                Err(error) if error.would_block() && !self.has_source => {
                    if !job.starts_over() {
                        self.supplied.unpin_old_reads();
                    }
                    self.waiting_job = Some(job);
                    return Ok(Step::Need(self.supplied.needed()));
                }
                result => {
                    self.supplied.unpin_all();
                    self.queue.post(job, result);
                }
            }
        }
    }

    /// Hands over the `bytes` of a `range` that was asked for.
    pub fn supply(&mut self, range: Range<u64>, bytes: Bytes) -> Result<()> {
        let supplied = self.supplied.supply(range, bytes);
        supplied.map_err(|error| Error::from(error).in_file(self.supplied.name()))
    }

    /// The bytes that it has asked for and still keeps, for a host that accounts for memory.
    pub fn supplied_bytes(&self) -> u64 {
        self.supplied.bytes_held()
    }
}
