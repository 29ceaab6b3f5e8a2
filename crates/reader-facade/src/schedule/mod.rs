//! Runs a plan's selectors and lanes on threads, and puts their pieces together in order.
//!
//! The caller's thread works too, whenever its next batch is not ready. So with one thread nothing
//! is spawned, and the code is the same.

mod board;
mod group;
mod task;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use arrow_array::{RecordBatch, RecordBatchOptions};
use lamella_column_reader::{Helpers, PageJob, Workspace};

use crate::Result;
use crate::plan::{Piece, Plan};
use board::{Board, Next};
use task::Task;

/// How long an idle thread stays awake. Waking one can take as long as a task does.
const WATCH: Duration = Duration::from_micros(100);

pub(crate) struct Schedule {
    shared: Arc<Shared>,
    caller: Worker,
    /// Spawned when the first batch is asked for.
    threads: Option<Vec<JoinHandle<()>>>,
}

struct Shared {
    plan: Arc<Plan>,
    board: Mutex<Board>,
    changed: Condvar,
    /// Counts the changes, for idle threads that are still awake.
    changes: AtomicUsize,
}

/// What one thread keeps from task to task.
struct Worker {
    workspace: Workspace,
    split: Option<usize>,
}

type Locked<'a> = MutexGuard<'a, Board>;

impl Schedule {
    pub(crate) fn new(plan: Arc<Plan>) -> Self {
        let shared = Arc::new(Shared {
            board: Mutex::default(),
            changed: Condvar::new(),
            changes: 0.into(),
            plan,
        });
        Self { caller: Worker::new(&shared), shared, threads: None }
    }

    pub(crate) fn next(&mut self) -> Option<Result<RecordBatch>> {
        let shared = &self.shared;
        self.threads.get_or_insert_with(|| {
            (1..shared.plan.threads).map_while(|_| spawn(shared.clone())).collect()
        });
        let mut board = shared.lock();
        let pieces = loop {
            match board.next(&shared.plan) {
                Next::Ready(pieces) => break pieces,
                Next::Failed(error) => return Some(Err(error)),
                Next::Panicked(panic) => std::panic::resume_unwind(panic),
                Next::Finished => return None,
                Next::Pending => board = shared.work_or_wait(board, &mut self.caller),
            }
        };
        shared.announce(&board);
        drop(board);
        Some(join(&shared.plan, pieces))
    }
}

impl Drop for Schedule {
    fn drop(&mut self) {
        let mut board = self.shared.lock();
        board.closed = true;
        self.shared.announce(&board);
        drop(board);
        self.threads.take().into_iter().flatten().for_each(|thread| _ = thread.join());
    }
}

/// `None` if the system has no thread to give, and the others must do without.
fn spawn(shared: Arc<Shared>) -> Option<JoinHandle<()>> {
    let work = move || {
        let mut worker = Worker::new(&shared);
        let mut board = shared.lock();
        while !board.closed {
            board = shared.work_or_wait(board, &mut worker);
        }
    };
    thread::Builder::new().name("lamella".into()).spawn(work).ok()
}

impl Worker {
    fn new(shared: &Arc<Shared>) -> Self {
        Self { workspace: Workspace::with_helpers(shared.clone()), split: None }
    }
}

impl Shared {
    fn lock(&self) -> Locked<'_> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs the most urgent task without the lock or, if there is none, waits for a change.
    fn work_or_wait<'a>(&'a self, mut board: Locked<'a>, worker: &mut Worker) -> Locked<'a> {
        let Some(task) = board.claim(&self.plan, worker.split) else { return self.wait(board) };
        drop(board);
        if let Task::Split(split, _) = task {
            worker.split = Some(split);
        }
        let outcome = task.run(&self.plan, &mut worker.workspace);
        board = self.lock();
        board.post(outcome);
        self.announce(&board);
        board
    }

    fn wait<'a>(&'a self, mut board: Locked<'a>) -> Locked<'a> {
        let seen = self.changes.load(Relaxed);
        let since = Instant::now();
        let unchanged = || self.changes.load(Relaxed) == seen;
        drop(board);
        while unchanged() && since.elapsed() < WATCH {
            thread::yield_now();
        }
        board = self.lock();
        board.waiting += 1;
        board =
            self.changed.wait_while(board, |_| unchanged()).unwrap_or_else(PoisonError::into_inner);
        board.waiting -= 1;
        board
    }

    /// Tells idle threads that the board has changed.
    fn announce(&self, board: &Locked<'_>) {
        self.changes.fetch_add(1, Relaxed);
        if board.waiting > 0 {
            self.changed.notify_all();
        }
    }
}

impl Helpers for Shared {
    fn offer(&self, job: PageJob) {
        let mut board = self.lock();
        board.offer(job);
        self.announce(&board);
    }
}

/// The batch that `pieces` make up.
fn join(plan: &Plan, pieces: Vec<Piece>) -> Result<RecordBatch> {
    let options = RecordBatchOptions::new().with_row_count(pieces.first().map(|piece| piece.rows));
    let mut arrays = vec![None; plan.mapping.schema.fields().len()];
    for piece in pieces {
        piece
            .fields
            .iter()
            .zip(piece.arrays)
            .for_each(|(&field, array)| arrays[field] = Some(array));
    }
    let is_sparse = plan.binding.is_some() || plan.options.rows.is_some();
    let finish = if is_sparse { crate::filter::compact } else { std::convert::identity };
    let arrays = arrays.into_iter().map_while(|array| array.map(finish)).collect();
    Ok(RecordBatch::try_new_with_options(plan.mapping.schema.clone(), arrays, &options)?)
}
