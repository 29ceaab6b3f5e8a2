//! What one column must hold for a row to pass.

use std::sync::Arc;

use crate::geospatial::Search;
use crate::key::Key;
use crate::like::Pattern;
use crate::set::Set;
use crate::{Column, Summary};

/// The values of one column that pass, and whether null does.
#[derive(Debug, Clone)]
pub struct Condition {
    pub(crate) column: Column,
    pub(crate) nulls: bool,
    pub(crate) values: Values,
}

/// A `bool` is the outcome that passes: false under `NOT`.
#[derive(Debug, Clone)]
pub(crate) enum Values {
    In(Set),
    Like(Arc<Pattern>, bool),
    Intersects(Search, bool),
}

impl Condition {
    /// The column, by its exact path.
    pub fn column(&self) -> &Column {
        &self.column
    }

    /// Whether a null row passes.
    pub fn keeps_nulls(&self) -> bool {
        self.nulls
    }

    /// Whether values matter, as they do not for `IS NULL`.
    pub fn needs_values(&self) -> bool {
        self.values.as_constant().is_none()
    }

    /// Whether the values that pass are one range, or all but one, which takes a single pass to test.
    pub fn is_range(&self) -> bool {
        matches!(&self.values, Values::In(set) if set.edges.len() <= 2)
    }

    /// Whether all the rows that `summary` describes pass, or none; `None` if it cannot tell.
    pub fn judge(&self, summary: &Summary) -> Option<bool> {
        let Summary { min, max, nan, .. } = summary;
        let values = || match &self.values {
            Values::Intersects(search, wanted) => search.misses(summary.area?).then_some(!wanted),
            values => values.pass(min.as_ref(), max.as_ref()),
        };
        let outcomes = [
            summary.may_hold_nulls.then_some(Some(self.nulls)),
            summary.may_hold_values.then(values),
            nan.as_ref().map(|nan| self.values.pass(Some(nan), Some(nan))),
        ];
        let agreed = outcomes.into_iter().flatten().reduce(|a, b| a.filter(|_| a == b));
        agreed.flatten()
    }
}

impl Values {
    pub fn complement(self) -> Self {
        match self {
            Self::In(set) => Self::In(set.complement()),
            Self::Like(pattern, wanted) => Self::Like(pattern, !wanted),
            Self::Intersects(search, wanted) => Self::Intersects(search, !wanted),
        }
    }

    pub fn as_constant(&self) -> Option<bool> {
        self.pass(None, None)
    }

    fn pass(&self, min: Option<&Key>, max: Option<&Key>) -> Option<bool> {
        match self {
            Self::In(set) => set.holds(min, max),
            Self::Like(pattern, wanted) => (!pattern.hull.holds(min, max)?).then_some(!wanted),
            Self::Intersects(..) => None,
        }
    }
}
