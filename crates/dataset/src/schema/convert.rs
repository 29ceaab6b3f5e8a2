//! The same values in another type.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, MapArray, StructArray, make_array, new_null_array};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::{ArrowError, DataType, Fields};

use super::unify::{element, positions, with_element};

type Result<T> = std::result::Result<T, ArrowError>;

/// `array` as `target`, with nulls for the struct fields that it lacks. A value that would change
/// is an [`ArrowError::CastError`], or an overflow.
pub(super) fn convert(array: &ArrayRef, target: &DataType) -> Result<ArrayRef> {
    match (array.data_type(), target) {
        (own, _) if own == target => Ok(array.clone()),
        (DataType::Null, _) => Ok(new_null_array(target, array.len())),
        (DataType::Struct(own), DataType::Struct(fields)) => {
            Ok(Arc::new(convert_struct(array.as_struct(), fields, positions(fields, own))?))
        }
        (DataType::Map(..), DataType::Map(entries, is_sorted)) => {
            let DataType::Struct(fields) = entries.data_type() else {
                return cast(array, target);
            };
            let map = array.as_map();
            let pairs = convert_struct(map.entries(), fields, vec![Some(0), Some(1)])?;
            let offsets = map.offsets().clone();
            let nulls = map.nulls().cloned();
            Ok(Arc::new(MapArray::try_new(entries.clone(), offsets, pairs, nulls, *is_sorted)?))
        }
        (DataType::Dictionary(..), _) => {
            let dictionary = array.as_any_dictionary();
            let value_type = match target {
                DataType::Dictionary(_, values) => values,
                other => other,
            };
            cast(&dictionary.with_values(convert(dictionary.values(), value_type)?), target)
        }
        (own, _) => match element(own).and(element(target)) {
            Some(element) => {
                let list = array.to_data();
                let values =
                    convert(&make_array(list.child_data()[0].clone()), element.data_type())?;
                let list = list.into_builder().data_type(with_element(own, element.clone()));
                cast(&make_array(list.child_data(vec![values.to_data()]).build()?), target)
            }
            None => convert_leaf(array, target),
        },
    }
}

/// `positions` says which child of `array` each of `fields` is.
fn convert_struct(
    array: &StructArray,
    fields: &Fields,
    positions: Vec<Option<usize>>,
) -> Result<StructArray> {
    let columns = fields.iter().zip(positions).map(|(field, position)| match position {
        Some(position) => convert(array.column(position), field.data_type()),
        None => Ok(new_null_array(field.data_type(), array.len())),
    });
    StructArray::try_new(fields.clone(), columns.collect::<Result<_>>()?, array.nulls().cloned())
}

fn convert_leaf(array: &ArrayRef, target: &DataType) -> Result<ArrayRef> {
    if let (DataType::Timestamp(unit, _), DataType::Timestamp(target_unit, _)) =
        (array.data_type(), target)
    {
        // A cast that involves a zone would take the values for local times, and move them.
        let zoneless = relabel(array, &DataType::Timestamp(*unit, None))?;
        return relabel(
            &cast_exactly(&zoneless, &DataType::Timestamp(*target_unit, None))?,
            target,
        );
    }
    cast_exactly(array, target)
}

fn relabel(array: &ArrayRef, data_type: &DataType) -> Result<ArrayRef> {
    Ok(make_array(array.to_data().into_builder().data_type(data_type.clone()).build()?))
}

/// A cast refuses a value that is out of range, but rounds one that has too many digits.
fn cast_exactly(array: &ArrayRef, target: &DataType) -> Result<ArrayRef> {
    let converted = cast(array, target)?;
    if may_round(array.data_type(), target) && *cast(&converted, array.data_type())? != **array {
        return Err(ArrowError::CastError("a value would be rounded".into()));
    }
    Ok(converted)
}

fn may_round(from: &DataType, to: &DataType) -> bool {
    match (from, to) {
        (DataType::Timestamp(unit, _), DataType::Timestamp(other, _)) => other < unit,
        _ if from.is_integer() && to.is_integer() => false,
        // A narrower float comes only from a schema that the caller gave, and is meant to round.
        _ if from.is_floating() && to.is_floating() => false,
        _ if from.is_integer() && *to == DataType::Float64 => from.primitive_width() == Some(8),
        _ => from.is_primitive() && to.is_primitive(),
    }
}

fn cast(array: &dyn Array, target: &DataType) -> Result<ArrayRef> {
    cast_with_options(array, target, &CastOptions { safe: false, ..Default::default() })
}
