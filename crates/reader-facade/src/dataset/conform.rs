//! From a file's batches to the table's.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{
    Array, ArrayRef, MapArray, RecordBatch, RecordBatchOptions, StructArray, UInt8Array,
    make_array, new_null_array,
};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::{ArrowError, DataType, Fields, SchemaRef};
use arrow_select::take::take;

use super::DatasetError;
use super::unify::{common_field, element, positions, with_element};
use crate::Result;

pub(super) struct Conform {
    table: SchemaRef,
    origins: Vec<Origin>,
}

/// Where a column of the table comes from.
enum Origin {
    Column(usize),
    /// One value over and over, for as many rows as any batch has had.
    Constant(ArrayRef),
}

impl Conform {
    /// `constants` is one row of the file's partition values.
    pub(super) fn new(table: SchemaRef, file: &Fields, constants: &RecordBatch) -> Result<Self> {
        let positions = if file.iter().map(|it| it.name()).eq(table
            .fields()
            .iter()
            .take(file.len())
            .map(|it| it.name()))
        {
            (0..table.fields().len()).map(|at| (at < file.len()).then_some(at)).collect()
        } else {
            positions(table.fields(), file)
        };
        let origins = table.fields().iter().zip(positions).map(|(field, position)| {
            let Some(position) = position else {
                let value = constants.column_by_name(field.name()).cloned();
                return Ok(Origin::Constant(
                    value.unwrap_or_else(|| new_null_array(field.data_type(), 1)),
                ));
            };
            let fits = common_field(field, &file[position])
                .is_some_and(|it| it.data_type() == field.data_type());
            if fits { Ok(Origin::Column(position)) } else { Err(DatasetError::OtherOptions) }
        });
        Ok(Self { origins: origins.collect::<Result<_, _>>()?, table })
    }

    pub(super) fn apply(&mut self, batch: &RecordBatch) -> Result<RecordBatch> {
        let rows = batch.num_rows();
        let columns =
            self.origins.iter_mut().zip(self.table.fields()).map(|(origin, field)| match origin {
                Origin::Column(position) => conform(batch.column(*position), field.data_type()),
                Origin::Constant(values) => {
                    if values.len() < rows {
                        *values = take(values, &UInt8Array::from_value(0, rows), None)?;
                    }
                    Ok(values.slice(0, rows))
                }
            });
        let columns = columns.collect::<Result<_, _>>()?;
        let options = RecordBatchOptions::new().with_row_count(Some(rows));
        Ok(RecordBatch::try_new_with_options(self.table.clone(), columns, &options)?)
    }
}

/// The same values as `target`, which has all that their own type has.
fn conform(array: &ArrayRef, target: &DataType) -> Result<ArrayRef, ArrowError> {
    let strict = CastOptions { safe: false, ..Default::default() };
    match (array.data_type(), target) {
        (own, _) if own == target => Ok(array.clone()),
        (DataType::Null, _) => Ok(new_null_array(target, array.len())),
        (DataType::Struct(own), DataType::Struct(fields)) => {
            Ok(Arc::new(conform_struct(array.as_struct(), fields, positions(fields, own))?))
        }
        (DataType::Map(..), DataType::Map(entries, sorted)) => {
            let (map, DataType::Struct(fields)) = (array.as_map(), entries.data_type()) else {
                return cast_with_options(array, target, &strict);
            };
            let pairs = conform_struct(map.entries(), fields, vec![Some(0), Some(1)])?;
            let offsets = map.offsets().clone();
            let nulls = map.nulls().cloned();
            Ok(Arc::new(MapArray::try_new(entries.clone(), offsets, pairs, nulls, *sorted)?))
        }
        (own, _) => {
            let Some(element) = element(target) else {
                return cast_with_options(array, target, &strict);
            };
            let list = array.to_data();
            let values = conform(&make_array(list.child_data()[0].clone()), element.data_type())?;
            let list = list.into_builder().data_type(with_element(own, element.clone()));
            let list = make_array(list.child_data(vec![values.to_data()]).build()?);
            cast_with_options(&list, target, &strict)
        }
    }
}

fn conform_struct(
    array: &StructArray,
    fields: &Fields,
    positions: Vec<Option<usize>>,
) -> Result<StructArray, ArrowError> {
    let columns = fields.iter().zip(positions).map(|(field, position)| match position {
        Some(position) => conform(array.column(position), field.data_type()),
        None => Ok(new_null_array(field.data_type(), array.len())),
    });
    StructArray::try_new(fields.clone(), columns.collect::<Result<_, _>>()?, array.nulls().cloned())
}
