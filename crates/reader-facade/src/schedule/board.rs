//! The row groups in progress, and which of their tasks comes next.

use std::any::Any;
use std::collections::VecDeque;

use lamella_column_reader::PageJob;

use super::group::Group;
use super::task::{Outcome, Task, Work};
use crate::Error;
use crate::plan::{Piece, Plan};

/// The decoded bytes that may wait for the caller, with few threads and for each of many.
const AHEAD_BYTES: usize = 40 << 20;
const AHEAD_BYTES_PER_THREAD: usize = 10 << 20;

#[derive(Default)]
pub(super) struct Board {
    /// The splits from `first` on that have been started.
    groups: VecDeque<Group>,
    first: usize,
    pages: VecDeque<PageJob>,
    panic: Option<Box<dyn Any + Send>>,
    /// The threads that are asleep.
    pub(super) waiting: usize,
    pub(super) closed: bool,
}

/// The state of the caller's next batch.
pub(super) enum Next {
    Ready(Vec<Piece>),
    Pending,
    Failed(Error),
    Panicked(Box<dyn Any + Send>),
    Finished,
}

impl Board {
    pub(super) fn next(&mut self, plan: &Plan) -> Next {
        if let Some(panic) = self.panic.take() {
            return Next::Panicked(panic);
        }
        while self.groups.pop_front_if(|group| group.is_delivered()).is_some() {
            self.first += 1;
        }
        match self.groups.front_mut().map(Group::deliver) {
            Some(Some(Ok(pieces))) => Next::Ready(pieces),
            Some(Some(Err(error))) => Next::Failed(error),
            None if self.first == plan.splits.len() => Next::Finished,
            _ => Next::Pending,
        }
    }

    /// The next task for a thread that last worked on the split `last`.
    ///
    /// Row groups that fit the allowance side by side each stay with one thread, and so in one
    /// core's cache. Otherwise the rows that the caller wants soonest come first. Once enough is
    /// waiting for the caller, only what its next batch needs is done.
    pub(super) fn claim(&mut self, plan: &Plan, last: Option<usize>) -> Option<Task> {
        let allowance = AHEAD_BYTES.max(AHEAD_BYTES_PER_THREAD * plan.threads);
        let has_room = self.groups.iter().map(|group| group.weight).sum::<usize>() < allowance;
        let small = self.groups.iter().all(|group| group.bytes <= allowance / plan.threads);
        let own = last.and_then(|split| split.checked_sub(self.first));
        let claim = |board: &mut Self, index: usize| {
            let work = board.groups.get_mut(index)?.claim(has_room, small)?;
            Some(Task::Split(board.first + index, work))
        };
        if !has_room {
            return claim(self, 0).or_else(|| self.claim_page());
        }
        let apart =
            small.then(|| own.and_then(|index| claim(self, index)).or_else(|| self.begin(plan)));
        (apart.flatten())
            .or_else(|| (0..self.groups.len()).find_map(|index| claim(self, index)))
            .or_else(|| self.claim_page())
            .or_else(|| self.begin(plan))
    }

    /// Starts the next split. A group holds pages and dictionaries until it is decoded, and after
    /// that only arrays.
    fn begin(&mut self, plan: &Plan) -> Option<Task> {
        let split = self.first + self.groups.len();
        let decoding = self.groups.iter().filter(|group| !group.is_decoded()).count();
        (split < plan.splits.len()
            && decoding < plan.threads
            && self.groups.len() < 4 * plan.threads)
            .then(|| {
                self.groups.push_back(Group::default());
                Task::Split(split, Work::Select(None))
            })
    }

    fn claim_page(&mut self) -> Option<Task> {
        std::iter::from_fn(|| self.pages.pop_front()).find(PageJob::is_open).map(Task::Page)
    }

    pub(super) fn offer(&mut self, job: PageJob) {
        self.pages.retain(PageJob::is_open);
        self.pages.push_back(job);
    }

    pub(super) fn post(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Selected { split, result } => {
                self.groups[split - self.first].post_selected(result)
            }
            Outcome::Read { split, number, lane, result } => {
                self.groups[split - self.first].post_read(number, lane, result);
            }
            Outcome::Loaded => {}
            Outcome::Panicked(panic) => self.panic = Some(panic),
        }
    }
}
