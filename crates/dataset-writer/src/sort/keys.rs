//! The columns that rows are sorted by.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use arrow_array::{Array, ArrayRef, RecordBatch};
use arrow_schema::{ArrowError, DataType, Fields, SortOptions};
use arrow_select::nullif::nullif;
use lamella_arrow_mapping::value_type;
use lamella_predicate::col;
use lamella_writer::SortKey;

use crate::error::{Error, Result};

/// The keys of a sort, the most significant first.
#[derive(Clone, Debug)]
pub(crate) struct SortKeys(pub Vec<SortColumn>);

#[derive(Clone, Debug)]
pub(crate) struct SortColumn {
    /// The position of the top-level field, and then of the field in each struct on the way.
    pub path: Vec<usize>,
    pub options: SortOptions,
}

impl SortKeys {
    /// Finds each of `keys` among `fields`.
    pub fn resolve(keys: &[SortKey], fields: &Fields) -> Result<Self> {
        Ok(Self(keys.iter().map(|key| SortColumn::resolve(key, fields)).collect::<Result<_>>()?))
    }

    /// The values of each key in `batch`, in a form whose Arrow order is Parquet's.
    pub fn values(&self, batch: &RecordBatch) -> Result<Vec<ArrayRef>, ArrowError> {
        self.0.iter().map(|column| column.values(batch)).collect()
    }
}

impl SortColumn {
    fn resolve(key: &SortKey, mut fields: &Fields) -> Result<Self> {
        let refusal =
            |reason: &str| Error::Option(format!("cannot sort by {:?}: {reason}", key.column));
        let unquoted = key.column.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let name = unquoted.filter(|_| fields.find(&key.column).is_none()).unwrap_or(&key.column);
        let (column, field) = col(name).resolve(fields).map_err(|error| match error {
            lamella_predicate::Error::UnknownColumn { nearest: Some(nearest), .. } => {
                refusal(&format!("there is no such column; did you mean {nearest}?"))
            }
            lamella_predicate::Error::UnknownColumn { .. } => refusal("there is no such column"),
            _ => refusal("it is inside a list or a map"),
        })?;
        if value_type(field.data_type()).is_nested() {
            return Err(refusal("it is not one value for each row"));
        }
        let mut path = Vec::new();
        for name in &column.path {
            let (position, field) = fields.find(name).expect("the path has been resolved");
            path.push(position);
            if let DataType::Struct(children) = field.data_type() {
                fields = children;
            }
        }
        let options = SortOptions { descending: key.descending, nulls_first: key.nulls_first };
        Ok(Self { path, options })
    }

    fn values(&self, batch: &RecordBatch) -> Result<ArrayRef, ArrowError> {
        let mut values = batch.column(self.path[0]).clone();
        for &position in &self.path[1..] {
            let child = values.as_struct().column(position).clone();
            values = match values.nulls() {
                Some(present) => nullif(&child, &(!present.inner()).into())?,
                None => child,
            };
        }
        if !value_type(values.data_type()).is_floating() {
            return Ok(values);
        }
        // Arrow orders floats by their bits, which would part the two zeros and the two NaNs.
        let floats = arrow_cast::cast(&values, &DataType::Float64)?;
        let canonical = |value: f64| if value.is_nan() { f64::NAN } else { value + 0.0 };
        Ok(Arc::new(floats.as_primitive::<Float64Type>().unary::<_, Float64Type>(canonical)))
    }
}
