//! A bar on standard error, for work that lasts.

use std::borrow::BorrowMut;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use lamella::{DatasetBatches, RecordBatch};

const PATIENCE: Duration = Duration::from_millis(700);

/// Counts rows. It shows only on a terminal, and clears itself when dropped.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(total_rows: u64) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {human_pos} rows, {eta} left");
        let bar = ProgressBar::with_draw_target(Some(total_rows), ProgressDrawTarget::hidden());
        Self(bar.with_style(style.expect("a valid template")).with_finish(ProgressFinish::AndClear))
    }

    pub fn advance(&self, rows: u64) {
        if self.0.is_hidden() && self.0.elapsed() > PATIENCE {
            self.0.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.0.inc(rows);
    }

    /// `batches`, with a bar of the rows gone through. A filter may keep far fewer.
    pub fn along(
        mut batches: impl BorrowMut<DatasetBatches>,
    ) -> impl Iterator<Item = lamella::Result<RecordBatch>> {
        let progress = Self::new(batches.borrow().total_rows());
        std::iter::from_fn(move || {
            let batches = batches.borrow_mut();
            let batch = batches.next();
            progress.advance(batches.metrics().rows_scanned.saturating_sub(progress.0.position()));
            batch
        })
    }
}
