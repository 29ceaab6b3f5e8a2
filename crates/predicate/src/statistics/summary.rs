//! Asking statistics whether a condition can hold.

use lamella_statistics::Doubt;

use crate::condition::{Condition, ValueTest};
use crate::geospatial::BoundingBox;
use crate::key::Key;

/// What is certain of one column in some rows, for [`Condition::judge`].
#[derive(Debug, Clone)]
pub struct Summary {
    /// False only if no row is null.
    pub may_hold_nulls: bool,
    /// False only if every row is null or NaN. The other rows lie within the bounds.
    pub(super) may_hold_values: bool,
    pub(super) min: Option<Key>,
    pub(super) max: Option<Key>,
    /// The key of NaN, if there may be one.
    pub(super) nan: Option<Key>,
    /// The bounds of geometries.
    pub(super) area: Option<BoundingBox>,
    /// Why there are no bounds, if there are none.
    pub doubt: Option<Doubt>,
}

impl Condition {
    /// Whether all the rows that `summary` describes pass, or none; `None` if it cannot tell.
    pub fn judge(&self, summary: &Summary) -> Option<bool> {
        let for_values = || match &self.test {
            ValueTest::Intersects { search, is_negated } => {
                search.misses(summary.area?).then_some(*is_negated)
            }
            test => test.outcome_between(summary.min.as_ref(), summary.max.as_ref()),
        };
        // The outcome for each kind of row that may be there. All of them must agree.
        let outcomes = [
            summary.may_hold_nulls.then_some(Some(self.keeps_nulls)),
            summary.may_hold_values.then(for_values),
            summary.nan.as_ref().map(|nan| self.test.outcome_between(Some(nan), Some(nan))),
        ];
        let mut outcomes = outcomes.into_iter().flatten();
        let first = outcomes.next()??;
        outcomes.all(|outcome| outcome == Some(first)).then_some(first)
    }
}
