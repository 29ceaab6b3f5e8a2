//! The parts of a filter that are applied one after another, and what each has cost so far.

use std::time::Duration;

use lamella_predicate::Predicate;

/// How much a stage's past still counts after each window.
const MEMORY: f64 = 0.75;

/// One part of a filter's top-level AND, or one of the host's predicates.
pub(super) struct Stage {
    pub(super) test: Test,
    /// The numbers of the filter columns that it reads.
    pub(super) columns: Vec<usize>,
    nanoseconds: f64,
    rows_worked: f64,
    rows_in: f64,
    rows_out: f64,
}

pub(super) enum Test {
    Filter(Predicate),
    /// The host's predicate at this position.
    Host(usize),
}

impl Stage {
    /// Until it is measured, a stage is taken to cost by the `row_bytes` of its pages, and to drop
    /// half the rows.
    pub(super) fn new(test: Test, columns: Vec<usize>, row_bytes: f64) -> Self {
        let nanoseconds = 0.2 + row_bytes / 4.0;
        Self { test, columns, nanoseconds, rows_worked: 1.0, rows_in: 1.0, rows_out: 0.5 }
    }

    /// Sorts `stages` so that those that drop most rows for least time come first.
    ///
    /// A host's predicates stay last, and in their order. One may fail on a row that an earlier
    /// test drops, as a division does on a zero.
    pub(super) fn sort(stages: &mut [Self]) {
        let own = stages.partition_point(|stage| matches!(stage.test, Test::Filter(_)));
        stages[..own].sort_by(|a, b| a.time_to_drop_a_row().total_cmp(&b.time_to_drop_a_row()));
    }

    fn time_to_drop_a_row(&self) -> f64 {
        let share_dropped = 1.0 - self.rows_out / self.rows_in;
        self.nanoseconds / self.rows_worked / share_dropped.max(1e-6)
    }

    /// Notes that it took `time` to narrow `rows_in` of a window of `window_rows` to `rows_out`.
    pub(super) fn record(
        &mut self,
        time: Duration,
        window_rows: usize,
        rows_in: usize,
        rows_out: usize,
    ) {
        let add = |total: &mut f64, now: f64| *total = *total * MEMORY + now;
        add(&mut self.nanoseconds, time.as_nanos() as f64);
        // Part of the work, such as decompression, is the same however few rows are left.
        add(&mut self.rows_worked, (window_rows + rows_in) as f64 / 2.0);
        add(&mut self.rows_in, rows_in as f64);
        add(&mut self.rows_out, rows_out as f64);
    }
}
