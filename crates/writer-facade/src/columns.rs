//! The column writers, and the threads that share them out.

use std::sync::Mutex;

use lamella_column_writer::{ColumnWriter, Workspace};
use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::ColumnError;

/// Less work than this is done sooner than a thread is woken.
const LEAST_SHARED_BYTES: usize = 256 << 10;

pub(crate) struct Columns {
    pub writers: Vec<ColumnWriter>,
    /// As asked for, where 0 is one for each core.
    threads: usize,
    /// The first is the calling thread's, and the others belong to `helpers`.
    workspaces: Vec<Workspace>,
    /// Started when there is first enough work for them.
    helpers: Option<ThreadPool>,
}

/// A column's number, and what went wrong with it.
pub(crate) type Failure = (usize, ColumnError);

impl Columns {
    pub fn new(writers: Vec<ColumnWriter>, threads: usize) -> Self {
        Self { writers, threads, workspaces: vec![Workspace::default()], helpers: None }
    }

    /// About how large the row group would be if it ended now.
    pub fn size(&self) -> usize {
        self.writers.iter().map(ColumnWriter::size).sum()
    }

    /// Runs `job` on every column. `weights` are the bytes that each will handle.
    pub fn each(
        &mut self,
        weights: &[usize],
        job: impl Fn(usize, &mut ColumnWriter, &mut Workspace) -> Result<(), ColumnError> + Sync,
    ) -> Result<(), Failure> {
        let is_much = weights.iter().sum::<usize>() >= LEAST_SHARED_BYTES;
        if is_much && self.threads != 1 && self.helpers.is_none() {
            self.start_helpers();
        }
        let run = |(column, writer), workspace: &mut _| {
            job(column, writer, workspace).map_err(|cause| (column, cause))
        };
        let (own, others) = self.workspaces.split_first_mut().expect("the caller has a workspace");
        let mut columns = self.writers.iter_mut().enumerate();
        let Some(helpers) = self.helpers.as_ref().filter(|_| is_much) else {
            return columns.try_for_each(|column| run(column, own));
        };

        // The heaviest start first, so that none is left running alone at the end.
        let mut queue: Vec<_> = columns.collect();
        queue.sort_by_key(|&(column, _)| weights[column]);
        let queue = Mutex::new(queue);
        let failures = Mutex::new(Vec::new());
        let work = &|workspace: &mut Workspace| {
            while let Some(column) = queue.lock().ok().and_then(|mut queue| queue.pop()) {
                if let Err(failure) = run(column, workspace) {
                    failures.lock().expect("a push does not panic").push(failure);
                }
            }
        };
        helpers.in_place_scope(|scope| {
            others.iter_mut().for_each(|workspace| scope.spawn(move |_| work(workspace)));
            work(own);
        });
        let failures = failures.into_inner().expect("a push does not panic");
        failures.into_iter().min_by_key(|&(column, _)| column).map_or(Ok(()), Err)
    }

    /// If no thread can be started, the caller's does all the work.
    fn start_helpers(&mut self) {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let threads =
            if self.threads == 0 { cores() } else { self.threads }.min(self.writers.len());
        let pool = ThreadPoolBuilder::new().thread_name(|_| "lamella-writer".into());
        self.helpers = (threads > 1).then(|| pool.num_threads(threads - 1).build().ok()).flatten();
        self.threads = if self.helpers.is_some() { threads } else { 1 };
        self.workspaces.resize_with(self.threads, Workspace::default);
    }
}
