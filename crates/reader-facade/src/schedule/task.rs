//! One step of a selector or a lane, which runs without the lock.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;

use lamella_column_reader::{PageJob, Selection, Workspace};

use crate::Result;
use crate::plan::{Lane, Piece, Plan, Selector, Window};

#[expect(clippy::large_enum_variant, reason = "it is moved twice for each batch")]
pub(super) enum Task {
    /// Work on the split of this number in the plan.
    Split(usize, Work),
    /// Load a page for a lane.
    Page(PageJob),
}

pub(super) enum Work {
    /// Advance the selector, after opening it if there is none yet.
    Select(Option<Selector>),
    /// Read a lane. It is dropped once it has read the `last` window.
    Read { number: usize, lane: Lane, window: Option<Selection>, last: bool },
}

pub(super) enum Outcome {
    Selected {
        split: usize,
        result: Result<Selected>,
    },
    Read {
        split: usize,
        number: usize,
        lane: Option<Lane>,
        result: Result<Piece>,
    },
    Loaded,
    /// The caller's own [`Source`](crate::Source) may panic. The caller's thread passes it on.
    Panicked(Box<dyn Any + Send>),
}

pub(super) struct Selected {
    pub(super) selector: Selector,
    /// The lanes, if the selector has just been opened.
    pub(super) lanes: Vec<Lane>,
    pub(super) window: Option<Window>,
}

impl Task {
    pub(super) fn run(self, plan: &Plan, workspace: &mut Workspace) -> Outcome {
        let outcome = catch_unwind(AssertUnwindSafe(|| self.step(plan, workspace)));
        plan.meter.pages_decoded.fetch_add(workspace.take_pages_decoded(), Relaxed);
        outcome.unwrap_or_else(Outcome::Panicked)
    }

    fn step(self, plan: &Plan, workspace: &mut Workspace) -> Outcome {
        let (split, work) = match self {
            Self::Split(split, work) => (split, work),
            Self::Page(job) => {
                job.run(workspace);
                return Outcome::Loaded;
            }
        };
        let locate = |error| plan.file.locate(error, plan.splits[split].row_group);
        match work {
            Work::Select(selector) => Outcome::Selected {
                split,
                result: select(selector, plan, split, workspace).map_err(locate),
            },
            Work::Read { number, mut lane, window, last } => {
                let result = lane.read(plan, window.as_ref(), workspace).map_err(locate);
                let goes_on = result.is_ok() && (!last || lane.has_pending());
                Outcome::Read { split, number, lane: goes_on.then_some(lane), result }
            }
        }
    }
}

fn select(
    selector: Option<Selector>,
    plan: &Plan,
    split: usize,
    workspace: &mut Workspace,
) -> Result<Selected> {
    let planned = &plan.splits[split];
    let before = selector.as_ref().map_or(0, Selector::reached);
    let (mut selector, lanes) = match selector {
        Some(selector) => (selector, Vec::new()),
        None => Selector::open(plan, planned, workspace)?,
    };
    let window = if selector.is_finished() { None } else { selector.advance(plan, workspace)? };
    let scanned = planned.rows.within(before..selector.reached());
    plan.meter.rows_scanned.fetch_add(scanned.map(|rows| rows.end - rows.start).sum(), Relaxed);
    Ok(Selected { selector, lanes, window })
}
