//! Whether row groups or pages follow one another in order, and what order the writer declares.

use std::cmp::Ordering;

use lamella_file_metadata::ColumnMetaData;
use lamella_page_header::Statistics;
use lamella_statistics::{Doubt, SortOrder, stated_bounds};
use serde::Serialize;

use crate::column::LeafColumn;
use crate::{Error, Inspector, Result};

/// Writers cut a bound at 16 bytes or more, less the part of a character that would not fit. So a
/// shorter one is a real value, even where the file does not say so.
const SHORTEST_CUT: usize = 13;
/// Cutting a maximum raises its last character, which has at most this many bytes.
const LONGEST_CHARACTER: usize = 4;

/// What the bounds of some row groups or pages show of the order of their values. Nulls do not count.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case", tag = "verdict")]
#[non_exhaustive]
pub enum Sortedness {
    /// No value is above any of a later part. Bounds do not show the order within a part.
    Ascending,
    /// No value is below any of a later part.
    Descending,
    /// The values are in neither order.
    Unsorted {
        /// The first part that has a value below one of the part before it.
        at: usize,
    },
    /// The bounds do not tell.
    Unknown {
        /// Why not.
        reason: String,
    },
}

/// A column by which a writer says that the rows of a row group are sorted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SortKey {
    /// The leaf's number.
    pub column: usize,
    /// Its path, joined by dots.
    pub name: String,
    /// Whether the greatest value comes first.
    pub descending: bool,
    /// Whether nulls come before all values.
    pub nulls_first: bool,
}

impl Inspector {
    /// The order that the writer declares for a row group, the most significant column first.
    pub fn declared_order(&self, row_group: usize) -> Result<Vec<SortKey>> {
        let footer = self.footer();
        Error::check_number("row group", row_group, footer.row_groups().len())?;
        let mut keys = Vec::new();
        for key in footer.decode_row_group(row_group)?.sorting_columns.unwrap_or_default() {
            let column = key.column_idx as usize;
            keys.push(SortKey {
                column,
                name: self.column(column)?.name(),
                descending: key.descending,
                nulls_first: key.nulls_first,
            });
        }
        Ok(keys)
    }
}

/// What is stated of the values in one part: a row group's chunk, or a page.
#[derive(Clone)]
pub(super) enum PartBounds {
    /// It has only nulls, or is no data page.
    NoValues,
    /// Nothing is known, for this reason.
    Missing(String),
    Stated(ValueRange),
}

#[derive(Clone)]
pub(super) struct ValueRange {
    pub min: Vec<u8>,
    pub max: Vec<u8>,
    min_is_exact: bool,
    max_is_exact: bool,
    doubt: Option<Doubt>,
}

impl PartBounds {
    /// `stated` describes a part of `chunk` that has this many `entries`.
    pub fn of(
        column: &LeafColumn,
        chunk: &ColumnMetaData,
        stated: &Statistics,
        entries: u64,
    ) -> Self {
        let [Some(min), Some(max)] = stated_bounds(stated) else {
            if entries == 0 || column.trust().null_count(chunk, stated, entries) == Some(entries) {
                return Self::NoValues;
            }
            return Self::Missing("some have no minimum and maximum".into());
        };
        let is_exact = |stated: Option<bool>, bound: &[u8]| {
            stated.unwrap_or(column.order != SortOrder::Bytes || bound.len() < SHORTEST_CUT)
        };
        Self::Stated(ValueRange {
            min: min.to_vec(),
            max: max.to_vec(),
            min_is_exact: is_exact(stated.is_min_value_exact, min),
            max_is_exact: is_exact(stated.is_max_value_exact, max),
            doubt: match column.trust().bounds(chunk, stated) {
                Ok([Some(_), Some(_)]) => None,
                Ok(_) => Some(Doubt::Writer),
                Err(doubt) => Some(doubt),
            },
        })
    }
}

impl ValueRange {
    /// Whether some value of this range is above some value of `other`. `None` if that hangs on
    /// bounds that are not themselves values.
    fn exceeds(&self, other: &Self, order: SortOrder) -> Option<bool> {
        if order.compare(&self.max, &other.min)? != Ordering::Greater {
            return Some(false);
        }
        if self.max_is_exact && other.min_is_exact {
            return Some(true);
        }
        // A bound that is cut still starts as its value does.
        let uncertain = if self.max_is_exact { 0 } else { LONGEST_CHARACTER };
        let certain = &self.max[..self.max.len().saturating_sub(uncertain)];
        let differs_early = certain > &other.min[..] && !certain.starts_with(&other.min);
        (order == SortOrder::Bytes && differs_early).then_some(true)
    }
}

impl Sortedness {
    pub(super) fn of(parts: &[PartBounds], order: SortOrder) -> Self {
        let mut ranges = Vec::new();
        let mut gap = None;
        for (number, part) in parts.iter().enumerate() {
            match part {
                PartBounds::NoValues => {}
                PartBounds::Missing(reason) => gap = Some(reason.clone()),
                PartBounds::Stated(ValueRange { doubt: Some(doubt), .. }) => {
                    gap = Some(format!("the bounds are not trusted, since {doubt}"));
                }
                PartBounds::Stated(range) => ranges.push((number, range)),
            }
        }

        let mut first_fall = None;
        let mut has_rise = false;
        let mut may_fall = false;
        let mut may_rise = false;
        for (&(_, before), &(number, after)) in ranges.iter().zip(ranges.iter().skip(1)) {
            let falls = before.exceeds(after, order);
            let rises = after.exceeds(before, order);
            first_fall = first_fall.or((falls == Some(true)).then_some(number));
            has_rise |= rises == Some(true);
            may_fall |= falls != Some(false);
            may_rise |= rises != Some(false);
        }

        let unknown = |reason: &str| Self::Unknown { reason: reason.into() };
        match (first_fall, gap) {
            (Some(at), _) if has_rise => Self::Unsorted { at },
            (_, Some(reason)) => Self::Unknown { reason },
            _ if ranges.is_empty() => unknown("there are no values"),
            _ if ranges.len() == 1 => unknown("only one has values"),
            _ if !may_fall => Self::Ascending,
            _ if !may_rise => Self::Descending,
            _ => unknown("the bounds overlap, but they may be cut short"),
        }
    }
}
