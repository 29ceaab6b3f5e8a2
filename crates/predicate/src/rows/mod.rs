//! Conditions against Arrow arrays.

mod bitmap;
mod bytes;
mod entries;
mod numbers;

use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_buffer::{BooleanBuffer, NullBuffer};

pub(crate) use self::bitmap::constant;
pub use self::entries::Entries;
use crate::condition::Values;
use crate::key::{Key, holds_bytes};
use crate::{Condition, Error};

impl Condition {
    /// A bit for each row, set where it passes. `array` is the top-level column: for a field of a
    /// struct, the struct.
    pub fn evaluate(&self, mut array: &dyn Array) -> Result<BooleanBuffer, Error> {
        let mut nulls = array.logical_nulls();
        for name in &self.column.path[1..] {
            let field = array.as_struct_opt().and_then(|parent| parent.column_by_name(name));
            array = field.ok_or_else(|| Error::Array(array.data_type().clone()))?;
            nulls = NullBuffer::union(nulls.as_ref(), array.logical_nulls().as_ref());
        }
        self.with_validity(array, nulls)
    }

    /// The same for the array of the field itself, which must be null wherever a struct around it is.
    pub fn evaluate_field(&self, array: &dyn Array) -> Result<BooleanBuffer, Error> {
        self.with_validity(array, array.logical_nulls())
    }

    fn with_validity(
        &self,
        array: &dyn Array,
        nulls: Option<NullBuffer>,
    ) -> Result<BooleanBuffer, Error> {
        Ok(with_nulls(self.test_values(array, nulls.as_ref())?, nulls.as_ref(), self.nulls))
    }

    /// Tests each entry of the column's dictionary.
    pub fn entries(&self, dictionary: &dyn Array) -> Result<Entries, Error> {
        Ok(Entries::new(&self.test_values(dictionary, dictionary.nulls())?, self.nulls))
    }

    /// The bits of null rows mean nothing.
    fn test_values(
        &self,
        array: &dyn Array,
        nulls: Option<&NullBuffer>,
    ) -> Result<BooleanBuffer, Error> {
        if let Some(passes) = self.values.as_constant() {
            return Ok(constant(passes, array.len()));
        }
        if let Some(dictionary) = array.as_any_dictionary_opt() {
            if dictionary.values().is_empty() {
                return Ok(constant(false, array.len()));
            }
            let entries = self.entries(dictionary.values())?;
            let indexes: Vec<u32> =
                dictionary.normalized_keys().into_iter().map(|key| key as u32).collect();
            return Ok(entries.evaluate(&indexes, None));
        }
        let mut damaged = None;
        let passes = match (&self.values, array.as_boolean_opt()) {
            (Values::In(set), Some(booleans)) => {
                let holds = |key: Key| set.holds(Some(&key), Some(&key)) == Some(true);
                Some(match (holds(0.into()), holds(1.into())) {
                    (false, true) => booleans.values().clone(),
                    (true, false) => !booleans.values(),
                    (both, _) => constant(both, array.len()),
                })
            }
            (Values::In(set), _) if holds_bytes(array.data_type()) => bytes::members(set, array),
            (Values::In(set), _) => numbers::members(set, array),
            (Values::Like(pattern, wanted), _) => bytes::like(pattern, *wanted, array),
            (Values::Intersects(search, wanted), _) => bytes::each(array, |row, wkb| {
                nulls.is_none_or(|nulls| nulls.is_valid(row))
                    && search.finds(wkb).map_err(|error| damaged = Some(error)) == Ok(*wanted)
            }),
        };
        damaged.map_or_else(|| passes.ok_or_else(|| Error::Array(array.data_type().clone())), Err)
    }
}

fn with_nulls(passes: BooleanBuffer, nulls: Option<&NullBuffer>, keep: bool) -> BooleanBuffer {
    match nulls {
        None => passes,
        Some(nulls) if keep => &passes | &!nulls.inner(),
        Some(nulls) => &passes & nulls.inner(),
    }
}
