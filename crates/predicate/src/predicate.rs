//! A filter bound to a schema: conditions on single columns, joined by AND and OR.

use std::collections::BTreeMap;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_buffer::BooleanBuffer;

use crate::condition::Values;
use crate::rows::constant;
use crate::set::Set;
use crate::{Condition, Error};

/// The rows that a [`Filter`](crate::Filter) keeps. A row passes or fails: there is no null here.
#[derive(Debug, Clone)]
pub enum Predicate {
    /// A condition on one column.
    Condition(Arc<Condition>),
    /// The rows that pass every part; all rows if there is no part.
    And(Vec<Predicate>),
    /// The rows that pass some part; no row if there is no part.
    Or(Vec<Predicate>),
}

impl Predicate {
    /// All rows, or none.
    pub fn constant(passes: bool) -> Self {
        Self::join(passes, Vec::new())
    }

    /// Whether all rows pass, or none; `None` if that depends on the row.
    pub fn as_constant(&self) -> Option<bool> {
        match self {
            Self::Condition(_) => None,
            Self::And(parts) => parts.is_empty().then_some(true),
            Self::Or(parts) => parts.is_empty().then_some(false),
        }
    }

    /// Every condition, from left to right.
    pub fn conditions(&self) -> Vec<&Arc<Condition>> {
        match self {
            Self::Condition(condition) => vec![condition],
            Self::And(parts) | Self::Or(parts) => parts.iter().flat_map(Self::conditions).collect(),
        }
    }

    /// What is left to test once `judge` has said which conditions all rows pass, or all fail.
    /// It is not asked about conditions that no longer matter.
    pub fn simplify(&self, judge: &mut impl FnMut(&Condition) -> Option<bool>) -> Self {
        let (all, parts) = match self {
            Self::Condition(condition) => {
                return judge(condition).map_or_else(|| self.clone(), Self::constant);
            }
            Self::And(parts) => (true, parts),
            Self::Or(parts) => (false, parts),
        };
        let mut open = Vec::new();
        for part in parts {
            let part = part.simplify(judge);
            match part.as_constant() {
                Some(passes) if passes == all => {}
                Some(_) => return part,
                None => open.push(part),
            }
        }
        Self::join(all, open)
    }

    /// A bit for each row of `batch`, set where the row passes.
    pub fn evaluate(&self, batch: &RecordBatch) -> Result<BooleanBuffer, Error> {
        let start = |passes| constant(passes, batch.num_rows());
        match self {
            Self::Condition(condition) => {
                let column = &condition.column;
                let missing = || Error::UnknownColumn { column: column.clone(), nearest: None };
                condition.evaluate(batch.column_by_name(&column.path[0]).ok_or_else(missing)?)
            }
            Self::And(parts) => {
                parts.iter().try_fold(start(true), |rows, p| Ok(&rows & &p.evaluate(batch)?))
            }
            Self::Or(parts) => {
                parts.iter().try_fold(start(false), |rows, p| Ok(&rows | &p.evaluate(batch)?))
            }
        }
    }

    pub(crate) fn complement(self) -> Self {
        let each = |parts: Vec<Self>| parts.into_iter().map(Self::complement).collect();
        match self {
            Self::Condition(condition) => {
                let Condition { column, nulls, values } = Arc::unwrap_or_clone(condition);
                Condition { column, nulls: !nulls, values: values.complement() }.into()
            }
            Self::And(parts) => Self::Or(each(parts)),
            Self::Or(parts) => Self::And(each(parts)),
        }
    }

    /// The AND (if `all`) or OR of `parts`, with the sets on each column folded into one condition.
    pub(crate) fn merge(all: bool, mut parts: Vec<Self>) -> Self {
        let (mut merged, mut sets) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        while let Some(part) = parts.pop() {
            match part {
                Self::And(inner) if all => parts.extend(inner),
                Self::Or(inner) if !all => parts.extend(inner),
                Self::Condition(condition) => match Arc::unwrap_or_clone(condition) {
                    Condition { column, nulls, values: Values::In(set) } => {
                        sets.entry(column).or_default().push((nulls, set));
                    }
                    other => merged.push(other.into()),
                },
                other => merged.push(other),
            }
        }
        merged.extend(sets.into_iter().rev().map(|(column, sets)| {
            let quorum = if all { sets.len() } else { 1 };
            let nulls = sets.iter().filter(|(nulls, _)| *nulls).count() >= quorum;
            let set = Set::shared_by(quorum, sets.into_iter().map(|(_, set)| set));
            Condition { column, nulls, values: Values::In(set) }.into()
        }));
        merged.reverse();
        Self::join(all, merged).simplify(&mut |_| None)
    }

    fn join(all: bool, parts: Vec<Self>) -> Self {
        match <[Self; 1]>::try_from(parts) {
            Ok([only]) => only,
            Err(parts) if all => Self::And(parts),
            Err(parts) => Self::Or(parts),
        }
    }
}

impl From<Condition> for Predicate {
    fn from(condition: Condition) -> Self {
        match condition.values.as_constant() {
            Some(passes) if passes == condition.nulls => Self::constant(passes),
            _ => Self::Condition(Arc::new(condition)),
        }
    }
}
