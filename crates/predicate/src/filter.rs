//! A filter as its author wrote it: names and literals, with no file in mind.

use std::fmt;

use crate::{BoundingBox, Column, Literal};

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
#[allow(missing_docs)]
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
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Test(column, _) => vec![column],
            Self::Not(inner) | Self::IsTrue(inner) => inner.columns(),
            Self::And(parts) | Self::Or(parts) => parts.iter().flat_map(Self::columns).collect(),
        }
    }
}

impl std::ops::Not for Filter {
    type Output = Self;

    fn not(self) -> Self {
        if let Self::Not(inner) = self { *inner } else { Self::Not(Box::new(self)) }
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let operand = |part: &Self| match part {
            Self::And(_) | Self::Or(_) => format!("({part})"),
            _ => part.to_string(),
        };
        match self {
            Self::Constant(value) => Literal::from(*value).fmt(f),
            Self::Test(column, test) => test.write(column, f),
            Self::Not(inner) => write!(f, "NOT ({inner})"),
            Self::IsTrue(inner) => write!(f, "({inner}) IS TRUE"),
            Self::And(parts) if parts.is_empty() => f.write_str("TRUE"),
            Self::Or(parts) if parts.is_empty() => f.write_str("FALSE"),
            Self::And(parts) => f.write_str(&join(parts, operand, " AND ")),
            Self::Or(parts) => f.write_str(&join(parts, operand, " OR ")),
        }
    }
}

impl Test {
    fn write(&self, column: &Column, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Compare(comparison, literal) => {
                let symbol = ["=", "!=", "<", "<=", ">", ">="][*comparison as usize];
                write!(f, "{column} {symbol} {literal}")
            }
            Self::In(list) if list.is_empty() => f.write_str("FALSE"),
            Self::In(list) => write!(f, "{column} IN ({})", join(list, Literal::to_string, ", ")),
            Self::IsNull => write!(f, "{column} IS NULL"),
            Self::Like { pattern, escape, ignore_case } => {
                let like = if *ignore_case { "ILIKE" } else { "LIKE" };
                write!(f, "{column} {like} {}", Literal::from(pattern))?;
                escape.map_or(Ok(()), |c| write!(f, " ESCAPE {}", Literal::Text(c.into())))
            }
            Self::Intersects(BoundingBox { xmin, ymin, xmax, ymax }) => {
                let corners =
                    join(&[xmin, ymin, xmax, ymax], |&&n| Literal::from(n).to_string(), ", ");
                write!(f, "ST_Intersects_Extent({column}, ST_MakeEnvelope({corners}))")
            }
        }
    }
}

pub(crate) fn join<T>(items: &[T], text: impl Fn(&T) -> String, separator: &str) -> String {
    items.iter().map(text).collect::<Vec<_>>().join(separator)
}
