//! One step of a scan, which any thread can run.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use lamella_column_reader::{Helpers, PageJob, Selection, Workspace};

use crate::decode::{ColumnGroup, Context, PartialBatch, Selector, Window};
use crate::error::{ErrorKind, Result};
use crate::plan::Plan;
use crate::source::Source;

/// What one thread keeps from job to job.
pub struct Worker {
    pub(super) context: Context,
    workspace: Workspace,
    /// The row group that it last worked on, by its position in the plan.
    pub(super) last_row_group: Option<usize>,
}

/// One step of a scan. It is claimed from a [`WorkQueue`](crate::WorkQueue), run, and posted back.
pub struct Job(pub(super) JobKind);

pub(super) enum JobKind {
    /// Work on the row group at this position in the plan.
    RowGroup(usize, RowGroupStep),
    /// Load a page for a column group that would otherwise hold the others up.
    Page(Option<PageJob>),
}

pub(super) enum RowGroupStep {
    Select(SelectStep),
    Read(ReadStep),
}

/// Choosing the next window of rows.
#[derive(Default)]
pub(super) struct SelectStep {
    /// Absent until the row group has been opened.
    pub(super) selector: Option<Box<Selector>>,
    /// Filled by the step that opens the row group.
    pub(super) column_groups: Vec<ColumnGroup>,
    /// The result, if any row was wanted.
    pub(super) window: Option<Window>,
}

/// Decoding some rows of one column group.
pub(super) struct ReadStep {
    /// The column group's position in its row group.
    pub(super) position: usize,
    /// Dropped once it has read its last row.
    pub(super) columns: Option<Box<ColumnGroup>>,
    /// The new rows to read. Without them, the step goes on with rows that are pending.
    pub(super) window: Option<Selection>,
    pub(super) is_last_window: bool,
    /// The result.
    pub(super) decoded: Option<PartialBatch>,
}

impl Worker {
    /// One of so many `threads` that run `plan` on the bytes of `source`.
    pub fn new(plan: Arc<Plan>, source: Arc<dyn Source>, threads: usize) -> Self {
        let bytes = Arc::new(plan.metered(source));
        let context = Context { plan, bytes, threads };
        Self { context, workspace: Workspace::default(), last_row_group: None }
    }

    /// Has its jobs offer pages to `helpers`, which pass them on to
    /// [`WorkQueue::offer`](crate::WorkQueue::offer).
    pub fn with_helpers(self, helpers: Arc<dyn Helpers>) -> Self {
        Self { workspace: Workspace::with_helpers(helpers), ..self }
    }
}

impl Job {
    /// Does the step. If the source fails with `WouldBlock`, the job can be run again later.
    pub fn run(&mut self, worker: &mut Worker) -> Result<()> {
        let Worker { context, workspace, last_row_group } = worker;
        let result = match &mut self.0 {
            JobKind::Page(job) => {
                if let Some(job) = job.take() {
                    job.run(workspace);
                }
                Ok(())
            }
            JobKind::RowGroup(position, step) => {
                *last_row_group = Some(*position);
                let stop_signal = context.query().options.stop_signal.as_ref();
                if stop_signal.is_some_and(|signal| signal.is_raised()) {
                    return Err(ErrorKind::Stopped.into());
                }
                let result = match step {
                    RowGroupStep::Select(step) => step.run(context, *position, workspace),
                    RowGroupStep::Read(step) => step.run(context, workspace),
                };
                let row_group = context.plan.row_groups[*position].number;
                result.map_err(|error| context.query().file.locate(error, row_group))
            }
        };
        context.plan.counters.pages_decoded.fetch_add(workspace.take_pages_decoded(), Relaxed);
        result
    }

    /// Whether running it again starts from the beginning, and so reads the same bytes again.
    pub(crate) fn starts_over(&self) -> bool {
        matches!(&self.0, JobKind::RowGroup(_, RowGroupStep::Select(step)) if step.selector.is_none())
    }
}

impl SelectStep {
    fn run(&mut self, context: &Context, position: usize, workspace: &mut Workspace) -> Result<()> {
        let selector = match &mut self.selector {
            Some(selector) => selector,
            None => {
                let planned = &context.plan.row_groups[position];
                let (selector, column_groups) = Selector::open(context, planned, workspace)?;
                self.column_groups = column_groups;
                self.selector.insert(Box::new(selector))
            }
        };
        self.window = selector.advance(context, workspace)?;
        if selector.is_finished() {
            self.selector = None;
        }
        Ok(())
    }
}

impl ReadStep {
    fn run(&mut self, context: &Context, workspace: &mut Workspace) -> Result<()> {
        let Some(columns) = &mut self.columns else { return Ok(()) };
        self.decoded = Some(columns.read(context, self.window.take(), workspace)?);
        if self.is_last_window && !columns.has_pending_rows() {
            self.columns = None;
        }
        Ok(())
    }
}
