//! A declared sort order. Readers may act on it without looking, so it is checked here.

use std::cmp::Ordering;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float16Type, Float32Type, Float64Type};
use arrow_array::{Array, ArrayRef, Float64Array, UInt64Array};
use arrow_buffer::NullBuffer;
use arrow_ord::ord::make_comparator;
use arrow_schema::{ArrowError, DataType, SortOptions};
use arrow_select::take::take;
use lamella_arrow_mapping::select;
use lamella_column_writer::Leaf;
use lamella_file_metadata::thrift::SortingColumn;
use lamella_schema::Schema;

use crate::{Error, Result};

/// One key of a sort order. A bare name is ascending, with nulls last.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SortKey {
    /// A column that is in no list.
    pub column: String,
    /// Whether the greatest value comes first.
    pub descending: bool,
    /// Whether nulls come before the values.
    pub nulls_first: bool,
}

impl From<&str> for SortKey {
    fn from(column: &str) -> Self {
        Self { column: column.into(), descending: false, nulls_first: false }
    }
}

pub(crate) struct Sorting {
    pub columns: Vec<SortingColumn>,
    names: Vec<String>,
    /// The keys of the last row so far.
    last: Option<Vec<ArrayRef>>,
}

impl Sorting {
    pub fn new(keys: &[SortKey], schema: &Schema) -> Result<Self> {
        let column =
            |&SortKey { ref column, descending, nulls_first }| match select(schema, &[column])?[..]
            {
                [index] if schema.column(index).max_repetition() == 0 => {
                    Ok(SortingColumn { column_idx: index as i32, descending, nulls_first })
                }
                _ => Err(Error::Option(format!(
                    "{column:?} cannot be a sort key: it is not one value for each row"
                ))),
            };
        let columns = keys.iter().map(column).collect::<Result<_>>()?;
        Ok(Self { columns, names: keys.iter().map(|key| key.column.clone()).collect(), last: None })
    }

    /// Checks `len` rows, at least one, which follow `written` others.
    pub fn check(&mut self, leaves: &[Leaf], len: usize, written: u64) -> Result<()> {
        let Some(name) = self.names.first() else { return Ok(()) };
        let failed =
            |cause: ArrowError| Error::Column { column: name.clone(), cause: cause.into() };
        let keys = self.columns.iter().map(|key| comparable(&leaves[key.column_idx as usize]));
        let keys = keys.collect::<Result<Vec<_>, _>>().map_err(failed)?;

        let across = self.last.as_ref().map(|last| self.first_break(last, &keys, [(0, 0)]));
        let within =
            || self.first_break(&keys, &keys, (1..len).map(|row| (row - 1, row))).transpose();
        if let Some(found) = across.and_then(Result::transpose).or_else(within) {
            let (key, row) = found.map_err(failed)?;
            return Err(Error::Unsorted {
                column: self.names[key].clone(),
                row: written + row as u64,
            });
        }
        let last = UInt64Array::from(vec![len as u64 - 1]);
        let last = keys.iter().map(|key| take(key, &last, None));
        self.last = Some(last.collect::<Result<_, _>>().map_err(failed)?);
        Ok(())
    }

    /// The key and the later row of the first of `pairs` that is out of order.
    fn first_break(
        &self,
        earlier: &[ArrayRef],
        later: &[ArrayRef],
        pairs: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Option<(usize, usize)>, ArrowError> {
        let comparators =
            self.columns.iter().zip(earlier).zip(later).map(|((key, earlier), later)| {
                let options =
                    SortOptions { descending: key.descending, nulls_first: key.nulls_first };
                make_comparator(earlier, later, options)
            });
        let comparators = comparators.collect::<Result<Vec<_>, _>>()?;
        // Sorters put NaN at either end, and the format does not say which is right.
        let is_nan = |keys: &ArrayRef, row| {
            keys.as_primitive_opt::<Float64Type>().is_some_and(|it| it.value(row).is_nan())
        };
        Ok(pairs.into_iter().find_map(|(left, right)| {
            let mut orders = comparators.iter().map(|compare| compare(left, right)).enumerate();
            let (key, order) = orders.find(|(_, order)| order.is_ne())?;
            let is_excused = || is_nan(&earlier[key], left) || is_nan(&later[key], right);
            (order == Ordering::Greater && !is_excused()).then_some((key, right))
        }))
    }
}

/// A leaf's values with the nulls of all its parents, and floats with one zero.
fn comparable(leaf: &Leaf) -> Result<ArrayRef, ArrowError> {
    let (values, present): (_, Option<&NullBuffer>) =
        leaf.flat().expect("a sort key is in no list");
    let values = match present {
        Some(present) => {
            let rows = UInt64Array::new((0..values.len() as u64).collect(), Some(present.clone()));
            take(values, &rows, None)?
        }
        None => values.clone(),
    };
    let floats: Float64Array = match values.data_type() {
        DataType::Float16 => values.as_primitive::<Float16Type>().unary(|it| it.to_f64() + 0.0),
        DataType::Float32 => values.as_primitive::<Float32Type>().unary(|it| f64::from(it) + 0.0),
        DataType::Float64 => values.as_primitive::<Float64Type>().unary(|it| it + 0.0),
        _ => return Ok(values),
    };
    Ok(std::sync::Arc::new(floats))
}
