//! From a file's batches to the table's.

use arrow_array::{Array, ArrayRef, RecordBatch, RecordBatchOptions, UInt8Array, new_null_array};
use arrow_schema::{ArrowError, Field, Fields, SchemaRef};
use arrow_select::take::take;
use lamella_scan::{Error, Result};

use super::convert::convert;
use super::unify::positions;
use crate::error::DatasetError;

/// Gives the batches of one file the columns and the types of the table.
pub(crate) struct BatchConformer {
    table: SchemaRef,
    origins: Vec<Origin>,
}

/// Where a column of the table comes from.
enum Origin {
    /// The file's column at this position.
    Stored(usize),
    /// One value over and over, for as many rows as any batch has had.
    Constant(ArrayRef),
}

impl BatchConformer {
    /// For batches of `file`. `constants` is one row of its partition values.
    pub fn new(table: SchemaRef, file: &Fields, constants: &RecordBatch) -> Result<Self> {
        let wanted = table.fields();
        let starts_alike = file.len() <= wanted.len()
            && file.iter().zip(wanted).all(|(own, field)| own.name() == field.name());
        let positions = if starts_alike {
            (0..wanted.len()).map(|position| (position < file.len()).then_some(position)).collect()
        } else {
            positions(wanted, file)
        };
        let origins = wanted.iter().zip(positions).map(|(field, position)| {
            Ok(match (position, constants.column_by_name(field.name())) {
                (Some(position), _) => Origin::Stored(position),
                (None, Some(value)) => Origin::Constant(convert_column(value, field)?),
                (None, None) => Origin::Constant(new_null_array(field.data_type(), 1)),
            })
        });
        Ok(Self { origins: origins.collect::<Result<_>>()?, table })
    }

    pub fn apply(&mut self, batch: &RecordBatch) -> Result<RecordBatch> {
        let rows = batch.num_rows();
        let mut columns = Vec::with_capacity(self.origins.len());
        for (origin, field) in self.origins.iter_mut().zip(self.table.fields()) {
            columns.push(match origin {
                Origin::Stored(position) => convert_column(batch.column(*position), field)?,
                Origin::Constant(values) => {
                    if values.len() < rows {
                        *values = take(values, &UInt8Array::from_value(0, rows), None)?;
                    }
                    values.slice(0, rows)
                }
            });
        }
        let options = RecordBatchOptions::new().with_row_count(Some(rows));
        Ok(RecordBatch::try_new_with_options(self.table.clone(), columns, &options)?)
    }
}

fn convert_column(array: &ArrayRef, field: &Field) -> Result<ArrayRef> {
    convert(array, field.data_type()).map_err(|error| match error {
        ArrowError::CastError(_) | ArrowError::ArithmeticOverflow(_) => {
            let column = field.name().clone();
            DatasetError::ValueWouldChange { column, data_type: field.data_type().clone() }.into()
        }
        other => Error::from(other),
    })
}
