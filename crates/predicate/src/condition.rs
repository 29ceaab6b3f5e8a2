//! What one column must hold for a row to pass.

use std::sync::{Arc, OnceLock};

use arrow_array::cast::AsArray;
use arrow_array::{Array, BooleanArray};
use arrow_buffer::{BooleanBuffer, NullBuffer};

use crate::column::Column;
use crate::error::Error;
use crate::geospatial::BoxSearch;
use crate::key::{Key, holds_bytes};
use crate::like::Pattern;
use crate::rows::{self, ByteLookup, Entries, NumberLookup, constant, with_nulls};
use crate::set::KeySet;

/// The values of one column that pass, and whether null does.
#[derive(Debug, Clone)]
pub struct Condition {
    pub(crate) column: Column,
    pub(crate) test: ValueTest,
    pub(crate) keeps_nulls: bool,
    /// The tables for a large set are built on first use, and then serve every batch.
    number_lookup: OnceLock<Option<NumberLookup>>,
    byte_lookup: OnceLock<Option<ByteLookup>>,
}

/// The test of a value that is not null.
#[derive(Debug, Clone)]
pub(crate) enum ValueTest {
    In(KeySet),
    Like { pattern: Arc<Pattern>, is_negated: bool },
    Intersects { search: BoxSearch, is_negated: bool },
}

impl Condition {
    pub(crate) fn new(column: Column, test: ValueTest, keeps_nulls: bool) -> Self {
        Self {
            column,
            test,
            keeps_nulls,
            number_lookup: OnceLock::new(),
            byte_lookup: OnceLock::new(),
        }
    }

    /// The condition that the other rows pass.
    pub(crate) fn complement(self) -> Self {
        Self::new(self.column, self.test.complement(), !self.keeps_nulls)
    }

    /// The column, by its exact path.
    pub fn column(&self) -> &Column {
        &self.column
    }

    /// Whether a null row passes.
    pub fn keeps_nulls(&self) -> bool {
        self.keeps_nulls
    }

    /// Whether values matter, as they do not for `IS NULL`.
    pub fn needs_values(&self) -> bool {
        self.test.as_constant().is_none()
    }

    /// Whether the values that pass are one range, or all but one, which takes a single pass to test.
    pub fn is_range(&self) -> bool {
        matches!(&self.test, ValueTest::In(set) if set.edges.len() <= 2)
    }

    /// A bit for each row, set where it passes. `array` is the top-level column: for a field of a
    /// struct, the struct.
    pub fn evaluate(&self, mut array: &dyn Array) -> Result<BooleanBuffer, Error> {
        let mut nulls = array.logical_nulls();
        for name in &self.column.path[1..] {
            let field = array.as_struct_opt().and_then(|parent| parent.column_by_name(name));
            array = field.ok_or_else(|| Error::Array(array.data_type().clone()))?;
            nulls = NullBuffer::union(nulls.as_ref(), array.logical_nulls().as_ref());
        }
        self.test_rows(array, nulls.as_ref())
    }

    /// A bit for each row, set where it passes. `array` is the tested field itself, and must be null
    /// wherever a struct around it is.
    pub fn evaluate_field(&self, array: &dyn Array) -> Result<BooleanBuffer, Error> {
        self.test_rows(array, array.logical_nulls().as_ref())
    }

    /// Tests each entry of the column's dictionary.
    pub fn entries(&self, dictionary: &dyn Array) -> Result<Entries, Error> {
        let passes = self.test_values(dictionary, dictionary.nulls())?;
        Ok(Entries::new(&passes, self.keeps_nulls))
    }

    fn test_rows(
        &self,
        array: &dyn Array,
        nulls: Option<&NullBuffer>,
    ) -> Result<BooleanBuffer, Error> {
        Ok(with_nulls(self.test_values(array, nulls)?, nulls, self.keeps_nulls))
    }

    /// A bit for each row. The bits of null rows mean nothing.
    fn test_values(
        &self,
        array: &dyn Array,
        nulls: Option<&NullBuffer>,
    ) -> Result<BooleanBuffer, Error> {
        if let Some(passes) = self.test.as_constant() {
            return Ok(constant(passes, array.len()));
        }
        if let Some(dictionary) = array.as_any_dictionary_opt() {
            if dictionary.values().is_empty() {
                return Ok(constant(false, array.len()));
            }
            let indexes: Vec<u32> =
                dictionary.normalized_keys().into_iter().map(|key| key as u32).collect();
            return Ok(self.entries(dictionary.values())?.evaluate(&indexes, None));
        }
        let passes = match &self.test {
            ValueTest::In(set) => match array.as_boolean_opt() {
                Some(booleans) => Some(booleans_in(set, booleans)),
                None if holds_bytes(array.data_type()) => {
                    rows::bytes_in(set, &self.byte_lookup, array)
                }
                None => rows::numbers_in(set, &self.number_lookup, array),
            },
            ValueTest::Like { pattern, is_negated } => rows::like(pattern, *is_negated, array),
            ValueTest::Intersects { search, is_negated } => {
                geometries_in(search, *is_negated, array, nulls)?
            }
        };
        passes.ok_or_else(|| Error::Array(array.data_type().clone()))
    }
}

fn booleans_in(set: &KeySet, booleans: &BooleanArray) -> BooleanBuffer {
    match (set.contains(&0.into()), set.contains(&1.into())) {
        (false, true) => booleans.values().clone(),
        (true, false) => !booleans.values(),
        (both, _) => constant(both, booleans.len()),
    }
}

/// `None` if the array does not hold bytes.
fn geometries_in(
    search: &BoxSearch,
    is_negated: bool,
    array: &dyn Array,
    nulls: Option<&NullBuffer>,
) -> Result<Option<BooleanBuffer>, Error> {
    let mut damage = None;
    let passes = rows::test_byte_arrays(array, |row, wkb| {
        if nulls.is_some_and(|nulls| nulls.is_null(row)) {
            return false;
        }
        match search.finds(wkb) {
            Ok(is_found) => is_found != is_negated,
            Err(error) => {
                damage = Some(error);
                false
            }
        }
    });
    damage.map_or(Ok(passes), Err)
}

impl ValueTest {
    pub fn complement(self) -> Self {
        match self {
            Self::In(set) => Self::In(set.complement()),
            Self::Like { pattern, is_negated } => Self::Like { pattern, is_negated: !is_negated },
            Self::Intersects { search, is_negated } => {
                Self::Intersects { search, is_negated: !is_negated }
            }
        }
    }

    /// Whether all values pass, or none; `None` if that depends on the value.
    pub fn as_constant(&self) -> Option<bool> {
        self.outcome_between(None, None)
    }

    /// Whether all values from `min` to `max` pass, or none; `None` if some may.
    pub fn outcome_between(&self, min: Option<&Key>, max: Option<&Key>) -> Option<bool> {
        match self {
            Self::In(set) => set.holds(min, max),
            Self::Like { pattern, is_negated } => {
                let none_matches = pattern.possible_matches.holds(min, max) == Some(false);
                none_matches.then_some(*is_negated)
            }
            Self::Intersects { .. } => None,
        }
    }
}
