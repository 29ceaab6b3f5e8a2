//! Runs a plan's selectors and lanes on threads, and puts their pieces together in order.
//!
//! The caller's thread works too, whenever its next batch is not ready. So with one thread nothing
//! is spawned, and the code is the same.

mod board;
mod group;
mod task;

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use arrow_array::{RecordBatch, RecordBatchOptions};
use lamella_column_reader::Workspace;

use crate::Result;
use crate::plan::{Piece, Plan};
use board::{Board, Next};

pub(crate) struct Schedule {
    shared: Arc<Shared>,
    workspace: Workspace,
    /// Spawned when the first batch is asked for.
    workers: Option<Vec<JoinHandle<()>>>,
}

struct Shared {
    plan: Arc<Plan>,
    board: Mutex<Board>,
    changed: Condvar,
}

impl Schedule {
    pub(crate) fn new(plan: Arc<Plan>) -> Self {
        let shared =
            Arc::new(Shared { board: Mutex::new(Board::default()), changed: Condvar::new(), plan });
        Self { shared, workspace: Workspace::default(), workers: None }
    }

    pub(crate) fn next(&mut self) -> Option<Result<RecordBatch>> {
        let shared = &self.shared;
        self.workers.get_or_insert_with(|| {
            (1..shared.plan.threads).map_while(|_| spawn(shared.clone())).collect()
        });
        let mut board = shared.lock();
        let pieces = loop {
            match board.next(&shared.plan) {
                Next::Ready(pieces) => break pieces,
                Next::Failed(error) => return Some(Err(error)),
                Next::Panicked(panic) => std::panic::resume_unwind(panic),
                Next::Finished => return None,
                Next::Pending => board = shared.work_or_wait(board, &mut self.workspace),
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
        self.workers.take().into_iter().flatten().for_each(|worker| _ = worker.join());
    }
}

/// `None` if the system has no thread to give, and the others must do without.
fn spawn(shared: Arc<Shared>) -> Option<JoinHandle<()>> {
    let work = move || {
        let (mut board, mut workspace) = (shared.lock(), Workspace::default());
        while !board.closed {
            board = shared.work_or_wait(board, &mut workspace);
        }
    };
    thread::Builder::new().name("lamella".into()).spawn(work).ok()
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Board> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs the most urgent task without the lock or, if there is none, waits for a change.
    fn work_or_wait<'a>(
        &'a self,
        mut board: MutexGuard<'a, Board>,
        workspace: &mut Workspace,
    ) -> MutexGuard<'a, Board> {
        let Some(task) = board.claim(&self.plan) else {
            board.waiting += 1;
            board = self.changed.wait(board).unwrap_or_else(PoisonError::into_inner);
            board.waiting -= 1;
            return board;
        };
        drop(board);
        let outcome = task.run(&self.plan, workspace);
        board = self.lock();
        board.post(outcome);
        self.announce(&board);
        board
    }

    fn announce(&self, board: &Board) {
        if board.waiting > 0 {
            self.changed.notify_all();
        }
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
    let arrays = arrays.into_iter().map_while(|array| array).collect();
    Ok(RecordBatch::try_new_with_options(plan.mapping.schema.clone(), arrays, &options)?)
}
