//! A filter bound to a schema: conditions on single columns, joined by AND and OR.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_buffer::BooleanBuffer;

use crate::column::Column;
use crate::condition::{Condition, ValueTest};
use crate::error::Error;
use crate::rows::constant;
use crate::set::KeySet;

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
        let (is_and, parts) = match self {
            Self::Condition(condition) => {
                return judge(condition).map_or_else(|| self.clone(), Self::constant);
            }
            Self::And(parts) => (true, parts),
            Self::Or(parts) => (false, parts),
        };
        let mut unsettled = Vec::new();
        for part in parts {
            let part = part.simplify(judge);
            match part.as_constant() {
                Some(passes) if passes == is_and => {}
                Some(_) => return part,
                None => unsettled.push(part),
            }
        }
        Self::join(is_and, unsettled)
    }

    /// A bit for each row of `batch`, set where the row passes.
    pub fn evaluate(&self, batch: &RecordBatch) -> Result<BooleanBuffer, Error> {
        match self {
            Self::Condition(condition) => {
                let column = condition.column();
                let missing = || Error::UnknownColumn { column: column.clone(), nearest: None };
                condition.evaluate(batch.column_by_name(&column.path[0]).ok_or_else(missing)?)
            }
            Self::And(parts) => {
                let mut passes = constant(true, batch.num_rows());
                for part in parts {
                    passes = &passes & &part.evaluate(batch)?;
                }
                Ok(passes)
            }
            Self::Or(parts) => {
                let mut passes = constant(false, batch.num_rows());
                for part in parts {
                    passes = &passes | &part.evaluate(batch)?;
                }
                Ok(passes)
            }
        }
    }

    /// The rows that this predicate drops.
    pub(crate) fn complement(self) -> Self {
        let complements = |parts: Vec<Self>| parts.into_iter().map(Self::complement).collect();
        match self {
            Self::Condition(condition) => Arc::unwrap_or_clone(condition).complement().into(),
            Self::And(parts) => Self::Or(complements(parts)),
            Self::Or(parts) => Self::And(complements(parts)),
        }
    }

    /// The AND or the OR of `parts`, with the sets on each column folded into one condition.
    pub(crate) fn merge(is_and: bool, parts: Vec<Self>) -> Self {
        let mut sets_by_column = BTreeMap::<Column, SetsOnColumn>::new();
        let mut others = Vec::new();
        let mut pending = VecDeque::from(parts);
        while let Some(part) = pending.pop_front() {
            match part {
                Self::And(inner) if is_and => pending.extend(inner),
                Self::Or(inner) if !is_and => pending.extend(inner),
                Self::Condition(condition) => match Arc::unwrap_or_clone(condition) {
                    Condition { column, keeps_nulls, test: ValueTest::In(set), .. } => {
                        let on_column = sets_by_column.entry(column).or_default();
                        on_column.sets.push(set);
                        on_column.keeping_nulls += usize::from(keeps_nulls);
                    }
                    other => others.push(other.into()),
                },
                other => others.push(other),
            }
        }
        let mut merged = Vec::new();
        for (column, SetsOnColumn { sets, keeping_nulls }) in sets_by_column {
            let quorum = if is_and { sets.len() } else { 1 };
            let test = ValueTest::In(KeySet::shared_by(quorum, sets));
            merged.push(Condition::new(column, test, keeping_nulls >= quorum).into());
        }
        merged.extend(others);
        Self::join(is_and, merged).simplify(&mut |_| None)
    }

    fn join(is_and: bool, parts: Vec<Self>) -> Self {
        match <[Self; 1]>::try_from(parts) {
            Ok([only]) => only,
            Err(parts) if is_and => Self::And(parts),
            Err(parts) => Self::Or(parts),
        }
    }
}

/// The conditions on one column that [`Predicate::merge`] folds into one.
#[derive(Default)]
struct SetsOnColumn {
    sets: Vec<KeySet>,
    /// How many of the conditions let a null pass.
    keeping_nulls: usize,
}

impl From<Condition> for Predicate {
    fn from(condition: Condition) -> Self {
        match condition.test.as_constant() {
            Some(passes) if passes == condition.keeps_nulls => Self::constant(passes),
            _ => Self::Condition(Arc::new(condition)),
        }
    }
}
