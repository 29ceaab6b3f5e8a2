//! Running a plan on the caller's thread and, if there is enough to do, on others.

use std::fmt;
use std::sync::Arc;
use std::task::Poll;

use arrow_array::{RecordBatch, RecordBatchIterator, RecordBatchReader};
use arrow_schema::SchemaRef;
use lamella_column_reader::{Helpers, PageJob};
use lamella_scan::{Explanation, Job, Metrics, Plan, Result, Source, WorkQueue, Worker};
use lamella_workers::{Crew, SharedQueue, Work, thread_count};

/// The batches of a scan, in order. It ends after an error. Dropping it stops its threads.
pub struct Batches {
    plan: Arc<Plan>,
    /// Absent once the stream has ended.
    crew: Option<Crew<ScanWork>>,
}

impl Batches {
    pub(crate) fn new(plan: Plan, source: Arc<dyn Source>) -> Self {
        let threads = match plan.useful_threads() {
            1 => 1,
            useful => useful.min(thread_count(plan.options().threads)),
        };
        let queue = WorkQueue::new(&plan);
        let plan = Arc::new(plan);
        let work = ScanWork { plan: plan.clone(), source, threads };
        Self { plan, crew: Some(Crew::new(work, queue, threads)) }
    }

    /// The schema of every batch.
    pub fn schema(&self) -> SchemaRef {
        self.plan.schema()
    }

    /// The rows that the scan goes through. A filter may keep fewer.
    pub fn total_rows(&self) -> u64 {
        self.plan.total_rows()
    }

    /// How many rows the scan returns, if that is known without decoding any.
    pub fn settled_rows(&self) -> Option<u64> {
        self.plan.settled_rows()
    }

    /// What has been skipped so far, and why.
    pub fn explain(&self) -> Explanation {
        self.plan.explain()
    }

    /// The work done so far.
    pub fn metrics(&self) -> Metrics {
        self.plan.metrics()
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
        let mut is_last = true;
        let parts = self.crew.as_mut()?.work_until(|queue| {
            let Poll::Ready(parts) = queue.next_batch() else { return None };
            is_last = queue.is_finished();
            Some(parts)
        });
        let batch = parts.flatten().map(|parts| parts?.assemble(&self.plan));
        if is_last || !matches!(batch, Some(Ok(_))) {
            self.crew = None;
        }
        batch
    }
}

impl std::iter::FusedIterator for Batches {}

impl fmt::Debug for Batches {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batches").field("metrics", &self.metrics()).finish_non_exhaustive()
    }
}

/// A scan's jobs, as a crew of threads sees them.
struct ScanWork {
    plan: Arc<Plan>,
    source: Arc<dyn Source>,
    threads: usize,
}

impl Work for ScanWork {
    type Queue = WorkQueue;
    type Worker = Worker;
    type Job = Job;
    type Outcome = (Job, Result<()>);

    fn worker(&self, queue: &SharedQueue<WorkQueue>) -> Worker {
        let worker = Worker::new(self.plan.clone(), self.source.clone(), self.threads);
        worker.with_helpers(Arc::new(IdleThreads(queue.clone())))
    }

    fn claim(&self, queue: &mut WorkQueue, worker: &mut Worker) -> Option<Job> {
        queue.claim(worker)
    }

    fn run(&self, mut job: Job, worker: &mut Worker) -> Self::Outcome {
        let result = job.run(worker);
        (job, result)
    }

    fn post(&self, queue: &mut WorkQueue, (job, result): Self::Outcome) {
        queue.post(job, result);
    }
}

struct IdleThreads(SharedQueue<WorkQueue>);

impl Helpers for IdleThreads {
    fn offer(&self, job: PageJob) {
        self.0.update(|queue| queue.offer(job));
    }
}
