//! The row groups in progress, and which of their tasks comes next.

use std::any::Any;
use std::collections::VecDeque;

use super::group::Group;
use super::task::{Outcome, Task, Work};
use crate::Error;
use crate::plan::{Piece, Plan};

/// The decoded bytes that may wait for the caller, for each thread.
const AHEAD_BYTES: usize = 12 << 20;

#[derive(Default)]
pub(super) struct Board {
    /// The splits from `first` on that have been started.
    groups: VecDeque<Group>,
    first: usize,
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

    /// The task whose rows the caller will want soonest. Once enough is waiting for the caller,
    /// only a task that its next batch needs.
    pub(super) fn claim(&mut self, plan: &Plan) -> Option<Task> {
        let waiting: usize = self.groups.iter().map(|group| group.weight).sum();
        let has_room = waiting < AHEAD_BYTES * plan.threads;
        let open = self.groups.iter_mut().take(if has_room { usize::MAX } else { 1 });
        let task = (self.first..)
            .zip(open)
            .find_map(|(split, group)| Some(Task { split, work: group.claim(has_room)? }));
        task.or_else(|| {
            // A group holds pages and dictionaries until it is decoded, and after that only arrays.
            let decoding = self.groups.iter().filter(|group| !group.is_decoded()).count();
            let split = self.first + self.groups.len();
            (has_room
                && decoding < plan.threads
                && self.groups.len() < 4 * plan.threads
                && split < plan.splits.len())
            .then(|| {
                self.groups.push_back(Group::default());
                Task { split, work: Work::Select(None) }
            })
        })
    }

    pub(super) fn post(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Selected { split, result } => {
                self.groups[split - self.first].post_selected(result)
            }
            Outcome::Read { split, number, lane, result } => {
                self.groups[split - self.first].post_read(number, lane, result);
            }
            Outcome::Panicked(panic) => self.panic = Some(panic),
        }
    }
}
