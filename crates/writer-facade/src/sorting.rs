//! A declared sort order. Readers may act on it without looking, so it is checked here.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float16Type, Float32Type, Float64Type};
use arrow_array::{Array, ArrayRef, Float64Array, UInt64Array};
use arrow_ord::ord::make_comparator;
use arrow_schema::{ArrowError, DataType, SortOptions};
use arrow_select::take::take;
use lamella_arrow_mapping::{ParquetLayout, select};
use lamella_column_writer::Leaf;
use lamella_file_metadata::thrift::SortingColumn;
use lamella_schema::Schema;

use crate::columns::column_error;
use crate::error::{Error, Result};
use crate::options::{DeclaredOrder, Options, SortKey};

/// What becomes of a row that is out of order.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Policy {
    Refuse,
    /// Its row group declares no order.
    Withdraw,
    Ignore,
}

pub(crate) struct Sorting {
    keys: Vec<SortingColumn>,
    policy: Policy,
    /// The keys of the last row so far.
    last_row: Option<Vec<ArrayRef>>,
    /// Whether the open row group has a row out of order.
    is_broken: bool,
}

/// The first row that is out of order.
struct Break {
    /// The position among the keys of the one that shows it.
    key: usize,
    row: usize,
}

impl Sorting {
    pub fn new(options: &Options, layout: &ParquetLayout) -> Result<Self> {
        let schema = &layout.schema;
        let (keys, policy) = match &options.order {
            Some(DeclaredOrder::Required(keys)) => (by_number(keys, schema)?, Policy::Refuse),
            Some(DeclaredOrder::WhereTrue(keys)) => (by_number(keys, schema)?, Policy::Withdraw),
            Some(DeclaredOrder::Unchecked(keys)) => (existing(keys, schema)?, Policy::Ignore),
            None => (from_models(options, layout), Policy::Withdraw),
        };
        Ok(Self { keys, policy, last_row: None, is_broken: false })
    }

    /// Whether an order that must hold is true of a row group which declares `declared`.
    pub fn allows(&self, declared: &[SortingColumn]) -> bool {
        self.policy != Policy::Refuse || declared.starts_with(&self.keys)
    }

    /// Refuses a batch of `len` rows that breaks an order which must hold. `written` rows precede it.
    pub fn check_batch(
        &mut self,
        leaves: &[Leaf],
        len: usize,
        written: u64,
        schema: &Schema,
    ) -> Result<()> {
        if self.policy != Policy::Refuse || len == 0 {
            return Ok(());
        }
        let column_of = |keys: &[SortingColumn], key: usize| keys[key].column_idx as usize;
        match self.advance(leaves, 0..len) {
            Ok(None) => Ok(()),
            Ok(Some(Break { key, row })) => Err(Error::Unsorted {
                column: schema.column(column_of(&self.keys, key)).path().join("."),
                row: written + row as u64,
            }),
            Err(cause) => Err(column_error(schema, column_of(&self.keys, 0), cause.into())),
        }
    }

    /// Notes `rows`, which join the open row group.
    pub fn note_rows(&mut self, leaves: &[Leaf], rows: Range<usize>) {
        if self.policy == Policy::Withdraw && !self.keys.is_empty() && !self.is_broken {
            self.is_broken = !matches!(self.advance(leaves, rows), Ok(None));
        }
    }

    /// The order to declare for the row group that ends here.
    pub fn end_row_group(&mut self) -> Vec<SortingColumn> {
        if self.policy == Policy::Withdraw {
            self.last_row = None;
        }
        if std::mem::take(&mut self.is_broken) { Vec::new() } else { self.keys.clone() }
    }

    /// Finds the first of `rows` that is out of order. If none is, they become the last rows so far.
    fn advance(
        &mut self,
        leaves: &[Leaf],
        rows: Range<usize>,
    ) -> Result<Option<Break>, ArrowError> {
        let len = rows.len();
        let mut keys = Vec::with_capacity(self.keys.len());
        for key in &self.keys {
            keys.push(comparable(&leaves[key.column_idx as usize], rows.clone())?);
        }
        if let Some(last_row) = &self.last_row
            && let Some(found) = self.first_break(last_row, &keys, [(0, 0)])?
        {
            return Ok(Some(found));
        }
        if let Some(found) = self.first_break(&keys, &keys, (1..len).map(|row| (row - 1, row)))? {
            return Ok(Some(found));
        }
        // A copy, so that the batch is not kept alive.
        let last = UInt64Array::from(vec![len as u64 - 1]);
        let last_row = keys.iter().map(|key| take(key, &last, None));
        self.last_row = Some(last_row.collect::<Result<_, _>>()?);
        Ok(None)
    }

    /// The first of `pairs`, each a row of `earlier` and one of `later`, that is out of order.
    fn first_break(
        &self,
        earlier: &[ArrayRef],
        later: &[ArrayRef],
        pairs: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Option<Break>, ArrowError> {
        let mut comparators = Vec::with_capacity(self.keys.len());
        for ((key, earlier), later) in self.keys.iter().zip(earlier).zip(later) {
            let options = SortOptions { descending: key.descending, nulls_first: key.nulls_first };
            comparators.push(make_comparator(earlier, later, options)?);
        }
        for (left, right) in pairs {
            let mut orders = comparators.iter().map(|compare| compare(left, right)).enumerate();
            // Sorters put NaN at either end, and the format does not say which is right.
            if let Some((key, Ordering::Greater)) = orders.find(|(_, order)| order.is_ne())
                && !is_nan(&earlier[key], left)
                && !is_nan(&later[key], right)
            {
                return Ok(Some(Break { key, row: right }));
            }
        }
        Ok(None)
    }
}

fn by_number(keys: &[SortKey], schema: &Schema) -> Result<Vec<SortingColumn>> {
    let mut numbered = Vec::with_capacity(keys.len());
    for &SortKey { ref column, descending, nulls_first } in keys {
        match select(schema, &[column])?[..] {
            [index] if schema.column(index).max_repetition() == 0 => {
                numbered.push(SortingColumn { column_idx: index as i32, descending, nulls_first });
            }
            _ => {
                let reason = "it is not one value for each row";
                return Err(Error::Option(format!("{column:?} cannot be a sort key: {reason}")));
            }
        }
    }
    Ok(numbered)
}

fn existing(keys: &[SortingColumn], schema: &Schema) -> Result<Vec<SortingColumn>> {
    let count = schema.num_columns();
    match keys.iter().find(|key| key.column_idx as usize >= count) {
        Some(SortingColumn { column_idx, .. }) => Err(Error::Option(format!(
            "there is no column {column_idx} to sort by: the file has {count}"
        ))),
        None => Ok(keys.to_vec()),
    }
}

/// The order of the first model that has one, up to the first key that the new file lacks.
fn from_models(options: &Options, layout: &ParquetLayout) -> Vec<SortingColumn> {
    let Some(model) = options.models.iter().position(|model| !model.order.is_empty()) else {
        return Vec::new();
    };
    let renumbered = options.models[model].order.iter().map_while(|key| {
        let origin = (model, key.column_idx as usize);
        let index = layout.origins.iter().position(|column| column.models.contains(&origin))?;
        let is_in_list = layout.schema.column(index).max_repetition() > 0;
        (!is_in_list).then_some(SortingColumn { column_idx: index as i32, ..*key })
    });
    renumbered.collect()
}

/// A leaf's values in `rows`, with the nulls of all its parents, and floats with one zero.
fn comparable(leaf: &Leaf, rows: Range<usize>) -> Result<ArrayRef, ArrowError> {
    let (values, present) = leaf.flat().expect("a sort key is in no list");
    let mut values = values.slice(rows.start, rows.len());
    if let Some(present) = present {
        let present = present.slice(rows.start, rows.len());
        let indexes = UInt64Array::new((0..rows.len() as u64).collect(), Some(present));
        values = take(&values, &indexes, None)?;
    }
    // Adding zero turns -0 into +0.
    let floats: Float64Array = match values.data_type() {
        DataType::Float16 => values.as_primitive::<Float16Type>().unary(|half| half.to_f64() + 0.0),
        DataType::Float32 => values.as_primitive::<Float32Type>().unary(|x| f64::from(x) + 0.0),
        DataType::Float64 => values.as_primitive::<Float64Type>().unary(|x| x + 0.0),
        _ => return Ok(values),
    };
    Ok(Arc::new(floats))
}

fn is_nan(keys: &ArrayRef, row: usize) -> bool {
    keys.as_primitive_opt::<Float64Type>().is_some_and(|floats| floats.value(row).is_nan())
}
