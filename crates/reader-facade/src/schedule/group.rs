//! One row group in progress: windows go from its selector to its lanes, and pieces come back.

use std::collections::VecDeque;

use lamella_column_reader::Selection;

use super::task::{Selected, Work};
use crate::plan::{Lane, Piece, Selector};
use crate::{Error, Result};

/// How many windows a row group may be decoded ahead of the caller.
const AHEAD_WINDOWS: u64 = 4;

#[derive(Default)]
pub(super) struct Group {
    /// Absent while it runs, and when it has finished.
    selector: Option<Selector>,
    finished_selecting: bool,
    selected: Outbox,
    lanes: Vec<Follower>,
    /// The rows that the caller has had.
    delivered: u64,
    /// The bytes of the pieces that are waiting.
    pub(super) weight: usize,
    /// About how many bytes all its rows decode to, once it is open.
    pub(super) bytes: usize,
}

struct Follower {
    /// Absent while it runs, and when it has finished.
    lane: Option<Lane>,
    windows: VecDeque<Selection>,
    outbox: Outbox,
}

#[derive(Default)]
struct Outbox {
    pieces: VecDeque<Piece>,
    /// The rows of all pieces so far.
    rows: u64,
    /// What comes after the pieces.
    failure: Option<Error>,
}

impl Group {
    /// The step that is furthest behind. Without `room`, only one that the next batch waits for.
    /// A `small` group may be decoded whole before the caller has any of it.
    pub(super) fn claim(&mut self, room: bool, small: bool) -> Option<Work> {
        let due = |outbox: &Outbox| room || outbox.pieces.is_empty();
        let has_work = |follower: &Follower| {
            follower
                .lane
                .as_ref()
                .is_some_and(|lane| lane.has_pending() || !follower.windows.is_empty())
        };
        let ready = self
            .lanes
            .iter()
            .enumerate()
            .filter(|(_, follower)| has_work(follower) && due(&follower.outbox));
        let behind = ready.map(|(number, follower)| (follower.outbox.rows, number)).min();

        // The selector keeps a window ahead of the lanes, so that they never wait for it.
        let leads = |selector: &mut Selector| {
            let selected = self.selected.rows;
            let window = selector.window_rows() as u64;
            due(&self.selected)
                && (small || selected - self.delivered < window.saturating_mul(AHEAD_WINDOWS))
                && behind.is_none_or(|(rows, _)| selected - rows < window)
        };
        if let Some(selector) = self.selector.take_if(leads) {
            return Some(Work::Select(Some(selector)));
        }
        let (_, number) = behind?;
        let follower = &mut self.lanes[number];
        let lane = follower.lane.take()?;
        let window = if lane.has_pending() { None } else { follower.windows.pop_front() };
        Some(Work::Read {
            number,
            lane,
            window,
            last: self.finished_selecting && follower.windows.is_empty(),
        })
    }

    pub(super) fn post_selected(&mut self, result: Result<Selected>) {
        let Selected { selector, lanes, window } = match result {
            Ok(selected) => selected,
            Err(error) => return self.selected.failure = Some(error),
        };
        let follow = |lane| Follower {
            lane: Some(lane),
            windows: VecDeque::new(),
            outbox: Outbox::default(),
        };
        self.bytes = lanes.iter().fold(self.bytes, |bytes, lane| bytes.saturating_add(lane.bytes));
        self.lanes.extend(lanes.into_iter().map(follow));
        self.finished_selecting = selector.is_finished();
        self.selector = (!self.finished_selecting).then_some(selector);
        if let Some(window) = window {
            self.lanes
                .iter_mut()
                .for_each(|follower| follower.windows.push_back(window.rows.clone()));
            self.weight += self.selected.push(Ok(window.decoded));
        }
    }

    pub(super) fn post_read(&mut self, number: usize, lane: Option<Lane>, result: Result<Piece>) {
        self.lanes[number].lane = lane;
        self.weight += self.lanes[number].outbox.push(result);
    }

    pub(super) fn is_decoded(&self) -> bool {
        self.finished_selecting
            && self.lanes.iter().all(|follower| follower.outbox.rows == self.selected.rows)
    }

    pub(super) fn is_delivered(&self) -> bool {
        self.finished_selecting && self.delivered == self.selected.rows
    }

    /// The pieces of the next batch, once every lane has some of its rows.
    pub(super) fn deliver(&mut self) -> Option<Result<Vec<Piece>>> {
        let mut rows = usize::MAX;
        for outbox in self.outboxes() {
            match outbox.pieces.front() {
                Some(piece) => rows = rows.min(piece.rows),
                None => return outbox.failure.take().map(Err),
            }
        }
        let pieces: Vec<_> = self.outboxes().filter_map(|outbox| outbox.take(rows)).collect();
        self.delivered += rows as u64;
        self.weight -= pieces.iter().map(|piece| piece.weight).sum::<usize>();
        Some(Ok(pieces))
    }

    fn outboxes(&mut self) -> impl Iterator<Item = &mut Outbox> {
        std::iter::once(&mut self.selected)
            .chain(self.lanes.iter_mut().map(|follower| &mut follower.outbox))
    }
}

impl Outbox {
    /// Returns the bytes added.
    fn push(&mut self, result: Result<Piece>) -> usize {
        let Ok(piece) = result.map_err(|error| self.failure = Some(error)) else { return 0 };
        let weight = piece.weight;
        self.rows += piece.rows as u64;
        self.pieces.push_back(piece);
        weight
    }

    /// The first `rows` of the first piece. Its weight leaves with its last rows.
    fn take(&mut self, rows: usize) -> Option<Piece> {
        let piece = self.pieces.front_mut()?;
        if piece.rows == rows {
            return self.pieces.pop_front();
        }
        piece.rows -= rows;
        let rest = piece.arrays.iter().map(|array| array.slice(rows, piece.rows)).collect();
        let arrays = std::mem::replace(&mut piece.arrays, rest)
            .iter()
            .map(|array| array.slice(0, rows))
            .collect();
        Some(Piece { rows, fields: piece.fields.clone(), arrays, weight: 0 })
    }
}
