//! What the pruners said. It is kept in a form that is cheap to make, since few scans are explained.

use std::fmt;

use lamella_predicate::Doubt;

use crate::query::BoundFilter;
use crate::ranges::RangeSet;
use crate::report::{Finding, GroupReport, Outcome, Pruner, PruningStep};

/// What a pruner can say of a condition.
#[derive(Clone, Debug)]
pub(crate) enum Answer {
    /// Every row passes, or none does.
    Settled {
        passes: bool,
    },
    Undecided,
    Pages {
        ruled_out: usize,
        of: usize,
    },
    Unusable(Unusable),
}

/// Why a pruner could not be asked.
#[derive(Clone, Debug)]
pub(crate) enum Unusable {
    Doubted(Doubt),
    Because(&'static str),
    Damaged(String),
}

/// One pruner's turn at one row group.
#[derive(Clone, Debug)]
pub(crate) struct Turn {
    pub(super) pruner: Pruner,
    pub(super) rows_skipped: u64,
    /// Each with the number of the filter column that it is about.
    pub(super) answers: Vec<(usize, Answer)>,
}

/// All that has become of one row group.
pub(crate) struct PruningLog {
    pub(crate) row_group: usize,
    pub(crate) rows: u64,
    pub(crate) turns: Vec<Turn>,
    pub(crate) rows_left: RangeSet,
    pub(crate) rows_matched: u64,
}

impl Unusable {
    pub(super) fn damaged(cause: impl fmt::Display) -> Self {
        Self::Damaged(cause.to_string())
    }
}

impl From<Doubt> for Unusable {
    fn from(doubt: Doubt) -> Self {
        Self::Doubted(doubt)
    }
}

impl Answer {
    fn to_outcome(&self) -> Outcome {
        match self {
            Self::Settled { passes: true } => Outcome::EveryRow,
            Self::Settled { passes: false } => Outcome::NoRow,
            Self::Undecided => Outcome::Undecided,
            &Self::Pages { ruled_out, of } => Outcome::Pages { ruled_out, of },
            Self::Unusable(Unusable::Doubted(doubt)) => Outcome::Unusable(doubt.to_string()),
            Self::Unusable(Unusable::Because(reason)) => Outcome::Unusable(reason.to_string()),
            Self::Unusable(Unusable::Damaged(cause)) => Outcome::Unusable(cause.clone()),
        }
    }
}

impl PruningLog {
    pub(crate) fn to_report(&self, filter: &BoundFilter) -> GroupReport {
        let finding = |(column, answer): &(usize, Answer)| Finding {
            column: filter.name_of(*column),
            outcome: answer.to_outcome(),
        };
        let step = |turn: &Turn| PruningStep {
            pruner: turn.pruner,
            rows_skipped: turn.rows_skipped,
            findings: turn.answers.iter().map(finding).collect(),
        };
        GroupReport {
            row_group: self.row_group,
            rows: self.rows,
            steps: self.turns.iter().map(step).collect(),
            rows_left: self.rows_left.ranges().to_vec(),
            rows_matched: self.rows_matched,
        }
    }
}
