//! A filter as its author wrote it: names and literals, with no file in mind.

use crate::column::Column;
use crate::geospatial::BoundingBox;
use crate::literal::Literal;

/// An expression that says which rows to keep, in SQL's three-valued logic.
///
/// Start one with [`col`](crate::col). It prints as SQL.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Filter {
    /// True, false or null for every row.
    Constant(Option<bool>),
    /// A test of one column.
    Test(Column, Test),
    /// `NOT`, which leaves null as it is.
    Not(Box<Filter>),
    /// `IS TRUE`, which turns null into false.
    IsTrue(Box<Filter>),
    /// `AND`.
    And(Vec<Filter>),
    /// `OR`.
    Or(Vec<Filter>),
}

/// What a [`Filter`] asks of one column.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Test {
    /// The column on the left, the literal on the right.
    Compare(Comparison, Literal),
    /// `IN`.
    In(Vec<Literal>),
    /// `IS NULL`.
    IsNull,
    /// `LIKE` or `ILIKE`.
    Like {
        /// `%` stands for any text and `_` for one character.
        pattern: String,
        /// The character after which `%` and `_` stand for themselves.
        escape: Option<char>,
        /// Whether both sides are put in lower case first.
        ignore_case: bool,
    },
    /// Whether the envelope of some part of a WKB geometry meets the box.
    Intersects(BoundingBox),
}

/// `=`, `!=`, `<`, `<=`, `>` or `>=`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[allow(missing_docs, reason = "the names are those of the operators")]
pub enum Comparison {
    Eq,
    NotEq,
    Lt,
    LtEq,
    Gt,
    GtEq,
}

impl Filter {
    /// `self AND other`.
    pub fn and(self, other: Self) -> Self {
        let mut parts = if let Self::And(parts) = self { parts } else { vec![self] };
        parts.push(other);
        Self::And(parts)
    }

    /// `self OR other`.
    pub fn or(self, other: Self) -> Self {
        let mut parts = if let Self::Or(parts) = self { parts } else { vec![self] };
        parts.push(other);
        Self::Or(parts)
    }

    /// `self IS TRUE`. Its negation keeps exactly the rows that `self` drops.
    pub fn is_true(self) -> Self {
        Self::IsTrue(Box::new(self))
    }

    /// The column of each test, in the order written.
    pub fn columns(&self) -> Vec<&Column> {
        self.tests().into_iter().map(|(column, _)| column).collect()
    }

    /// Advice on a filter that is valid, but cannot be what its author meant: a comparison with
    /// `NULL`, which no row passes.
    pub fn hint(&self) -> Option<String> {
        self.tests().into_iter().find_map(|(column, test)| {
            let instead = match test {
                Test::Compare(Comparison::Eq, Literal::Null) => "IS NULL",
                Test::Compare(_, Literal::Null) => "IS NOT NULL",
                Test::In(list) if list.contains(&Literal::Null) => "IS NULL",
                _ => return None,
            };
            Some(format!(
                "a comparison with NULL is never true; to test for it, type {column} {instead}"
            ))
        })
    }

    fn tests(&self) -> Vec<(&Column, &Test)> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Test(column, test) => vec![(column, test)],
            Self::Not(inner) | Self::IsTrue(inner) => inner.tests(),
            Self::And(parts) | Self::Or(parts) => parts.iter().flat_map(Self::tests).collect(),
        }
    }
}

impl Test {
    /// What the test comes to for a null: true, false or null.
    pub(crate) fn outcome_for_null(&self) -> Option<bool> {
        match self {
            Self::IsNull => Some(true),
            Self::In(list) if list.is_empty() => Some(false),
            _ => None,
        }
    }

    /// The literals that the column is compared with.
    pub(crate) fn literals(&self) -> &[Literal] {
        match self {
            Self::Compare(_, literal) => std::slice::from_ref(literal),
            Self::In(list) => list,
            _ => &[],
        }
    }
}

impl std::ops::Not for Filter {
    type Output = Self;

    fn not(self) -> Self {
        if let Self::Not(inner) = self { *inner } else { Self::Not(Box::new(self)) }
    }
}
