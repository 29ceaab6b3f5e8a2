//! One row group in progress: windows go from its selector to its column groups, and arrays come back.

use std::collections::VecDeque;

use lamella_column_reader::Selection;

use super::job::{ReadStep, RowGroupStep, SelectStep};
use crate::decode::{ColumnGroup, PartialBatch, Selector};
use crate::error::{Error, Result};

/// How many windows a large row group may be decoded ahead of the caller.
const WINDOWS_AHEAD: u64 = 4;
/// Small windows may be further ahead, up to this. The caller's thread may be away for as long as
/// it takes to load a page of this size, and the others should not stop for that.
const BYTES_AHEAD: usize = 16 << 20;

#[derive(Default)]
pub(super) struct Pipeline {
    /// Absent while a job has it, and once it has finished.
    selector: Option<Box<Selector>>,
    has_selected_all: bool,
    /// What the selector has decoded.
    selected: Outbox,
    readers: Vec<GroupState>,
    /// The rows that the caller has had.
    rows_delivered: u64,
    /// The bytes of the arrays that wait for the caller.
    pub(super) waiting_bytes: usize,
    /// About how many bytes all its rows decode to, once it is open.
    pub(super) decoded_bytes: usize,
}

/// A column group, with the rows that it has yet to read and the arrays that it has made.
struct GroupState {
    /// Absent while a job has it, and once it has finished.
    columns: Option<Box<ColumnGroup>>,
    windows: VecDeque<Selection>,
    outbox: Outbox,
}

#[derive(Default)]
struct Outbox {
    parts: VecDeque<PartialBatch>,
    /// The rows of all its parts so far, delivered or not.
    rows: u64,
    /// What comes after the parts.
    failure: Option<Error>,
}

/// How far ahead of the caller a pipeline may work.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lead {
    /// Only on what the next batch waits for.
    None,
    FewWindows,
    WholeRowGroup,
}

impl Pipeline {
    /// The step that is furthest behind, if `lead` allows one.
    pub(super) fn claim(&mut self, lead: Lead) -> Option<RowGroupStep> {
        let may_fill = |outbox: &Outbox| lead != Lead::None || outbox.parts.is_empty();
        let states = self.readers.iter().enumerate();
        let ready = states.filter(|(_, state)| state.has_work() && may_fill(&state.outbox));
        let furthest_behind = ready.map(|(position, state)| (state.outbox.rows, position)).min();

        // The selector keeps one window ahead of the column groups, so that they never wait for it.
        let is_due = |selector: &mut Box<Selector>| {
            let selected = self.selected.rows;
            let window = selector.window_rows() as u64;
            let is_near_caller = self.waiting_bytes < BYTES_AHEAD
                || selected - self.rows_delivered < window.saturating_mul(WINDOWS_AHEAD);
            may_fill(&self.selected)
                && (is_near_caller || lead == Lead::WholeRowGroup)
                && furthest_behind.is_none_or(|(rows, _)| selected - rows < window)
        };
        if let Some(selector) = self.selector.take_if(is_due) {
            let step = SelectStep { selector: Some(selector), ..SelectStep::default() };
            return Some(RowGroupStep::Select(step));
        }

        let (_, position) = furthest_behind?;
        let state = &mut self.readers[position];
        let columns = state.columns.take()?;
        let window = if columns.has_pending_rows() { None } else { state.windows.pop_front() };
        Some(RowGroupStep::Read(ReadStep {
            position,
            columns: Some(columns),
            window,
            is_last_window: self.has_selected_all && state.windows.is_empty(),
            decoded: None,
        }))
    }

    /// Takes back a step that has run. After a failure, its selector or column group runs no more.
    pub(super) fn post(&mut self, step: RowGroupStep, result: Result<()>) {
        match (step, result) {
            (RowGroupStep::Select(step), Ok(())) => self.post_selected(step),
            (RowGroupStep::Select(_), Err(error)) => self.selected.failure = Some(error),
            (RowGroupStep::Read(step), Ok(())) => {
                let state = &mut self.readers[step.position];
                state.columns = step.columns;
                if let Some(decoded) = step.decoded {
                    self.waiting_bytes += decoded.bytes;
                    state.outbox.push(decoded);
                }
            }
            (RowGroupStep::Read(step), Err(error)) => {
                self.readers[step.position].outbox.failure = Some(error);
            }
        }
    }

    fn post_selected(&mut self, step: SelectStep) {
        for columns in step.column_groups {
            self.decoded_bytes = self.decoded_bytes.saturating_add(columns.decoded_bytes);
            self.readers.push(GroupState {
                columns: Some(Box::new(columns)),
                windows: VecDeque::new(),
                outbox: Outbox::default(),
            });
        }
        self.has_selected_all = step.selector.is_none();
        self.selector = step.selector;
        if let Some(window) = step.window {
            for state in &mut self.readers {
                state.windows.push_back(window.rows.clone());
            }
            self.waiting_bytes += window.decoded.bytes;
            self.selected.push(window.decoded);
        }
    }

    pub(super) fn is_decoded(&self) -> bool {
        let has_caught_up = |state: &GroupState| state.outbox.rows == self.selected.rows;
        self.has_selected_all && self.readers.iter().all(has_caught_up)
    }

    pub(super) fn is_delivered(&self) -> bool {
        self.has_selected_all && self.rows_delivered == self.selected.rows
    }

    /// The parts of the next batch, once the selector and every column group have some of its rows.
    pub(super) fn deliver(&mut self) -> Option<Result<Vec<PartialBatch>>> {
        let mut rows = usize::MAX;
        for outbox in self.outboxes() {
            match outbox.parts.front() {
                Some(part) => rows = rows.min(part.rows),
                None => return outbox.failure.take().map(Err),
            }
        }
        let parts: Vec<_> = self.outboxes().filter_map(|outbox| outbox.take(rows)).collect();
        self.rows_delivered += rows as u64;
        self.waiting_bytes -= parts.iter().map(|part| part.bytes).sum::<usize>();
        Some(Ok(parts))
    }

    fn outboxes(&mut self) -> impl Iterator<Item = &mut Outbox> {
        let of_readers = self.readers.iter_mut().map(|state| &mut state.outbox);
        std::iter::once(&mut self.selected).chain(of_readers)
    }
}

impl GroupState {
    fn has_work(&self) -> bool {
        let Some(columns) = &self.columns else { return false };
        columns.has_pending_rows() || !self.windows.is_empty()
    }
}

impl Outbox {
    fn push(&mut self, part: PartialBatch) {
        self.rows += part.rows as u64;
        self.parts.push_back(part);
    }

    /// The first `rows` of the first part.
    fn take(&mut self, rows: usize) -> Option<PartialBatch> {
        let first = self.parts.front_mut()?;
        if first.rows == rows { self.parts.pop_front() } else { Some(first.split_off_front(rows)) }
    }
}
