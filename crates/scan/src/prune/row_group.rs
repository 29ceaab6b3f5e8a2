use lamella_predicate::Predicate;

use super::answers::{Answer, PruningLog, Turn};
use crate::ranges::RangeSet;
use crate::report::Pruner;

/// What is left to do in one row group.
#[derive(Clone, Debug)]
pub(crate) struct RowGroupPlan {
    /// Its position in the file.
    pub(crate) number: usize,
    /// Its position among the row groups that were asked for, which is that of its log.
    pub(crate) position: usize,
    /// The rows that may be wanted, counted within the row group.
    pub(crate) rows: RangeSet,
    /// What those rows have yet to pass.
    pub(crate) predicate: Predicate,
    /// The turns that are not in its log yet. Pruning that has to wait for bytes starts again from
    /// a copy of the plan, so it must leave no trace until it is done.
    unlogged: Vec<Turn>,
}

impl RowGroupPlan {
    pub(crate) fn new(
        number: usize,
        position: usize,
        rows: RangeSet,
        predicate: Predicate,
    ) -> Self {
        let is_hopeless = predicate.as_constant() == Some(false);
        let rows = if is_hopeless { RangeSet::default() } else { rows };
        Self { number, position, rows, predicate, unlogged: Vec::new() }
    }

    /// Whether it is still unknown which of its rows pass the filter.
    pub(crate) fn is_undecided(&self) -> bool {
        self.predicate.as_constant().is_none()
    }

    /// Notes a turn of `pruner` that leaves at most the `possible` rows, if it says which those are.
    pub(super) fn record_turn(
        &mut self,
        pruner: Pruner,
        possible: Option<&RangeSet>,
        answers: Vec<(usize, Answer)>,
    ) {
        let rows_before = self.rows.count();
        if let Some(possible) = possible {
            self.rows = self.rows.intersection(possible);
        }
        if self.rows.is_empty() {
            self.predicate = Predicate::constant(false);
        }
        let rows_skipped = rows_before - self.rows.count();
        self.unlogged.push(Turn { pruner, rows_skipped, answers });
    }

    pub(crate) fn write_to(&mut self, log: &mut PruningLog) {
        if self.unlogged.iter().any(|turn| turn.rows_skipped > 0) {
            log.rows_left = self.rows.clone();
        }
        log.turns.append(&mut self.unlogged);
    }
}
