//! Walking a field and its array side by side, and checking that they agree.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, UInt64Array, downcast_run_array};
use arrow_buffer::NullBuffer;
use arrow_schema::{DataType, Field, Fields};
use arrow_select::take::take;
use lamella_arrow_mapping::{is_byte_array, is_optional, list_element, value_type};

use super::leaf::{Leaf, OwnedLayer};
use super::lists;
use crate::error::Error;

/// Appends a leaf for each column of `field`. An error is about the column that would come next.
///
/// `array` may differ from `field` in what Parquet does not store: the layout of strings and
/// lists, dictionaries, runs, and nullability as long as no null is out of place.
pub fn flatten(field: &Field, array: &ArrayRef, leaves: &mut Vec<Leaf>) -> Result<(), Error> {
    descend(field, array, Vec::new(), None, leaves)
}

/// `above` says which slots of `array` are under no null struct, unless all are.
fn descend(
    field: &Field,
    array: &ArrayRef,
    mut layers: Vec<OwnedLayer>,
    above: Option<&NullBuffer>,
    leaves: &mut Vec<Leaf>,
) -> Result<(), Error> {
    let expected = value_type(field.data_type());
    if !is_stored_alike(expected, value_type(array.data_type())) {
        let found = array.data_type().clone();
        return Err(Error::WrongType { expected: expected.clone(), found });
    }
    let array = unpack(array)?;
    let nulls = array.logical_nulls().filter(|nulls| nulls.null_count() > 0);
    let present = NullBuffer::union(above, nulls.as_ref());
    let absent = |nulls: Option<&NullBuffer>| nulls.map_or(0, NullBuffer::null_count);
    if is_optional(field) {
        layers.push(OwnedLayer::Optional(nulls));
    } else if absent(present.as_ref()) > absent(above) {
        return Err(Error::Null);
    }

    match (expected, list_element(expected)) {
        (DataType::Struct(members), _) => {
            descend_members(members, &array, &layers, present.as_ref(), leaves)
        }
        (DataType::Map(entries, _), _) => {
            let DataType::Struct(pair) = entries.data_type() else { unreachable!("checked above") };
            let (offsets, entries) = lists::elements(&array, present.as_ref())?;
            layers.push(OwnedLayer::Repeated(offsets));
            descend_members(pair, &entries, &layers, None, leaves)
        }
        (_, Some(element)) => {
            let (offsets, elements) = lists::elements(&array, present.as_ref())?;
            if let DataType::FixedSizeList(_, size) = *expected {
                check_list_sizes(size.into(), &offsets, present.as_ref())?;
            }
            layers.push(OwnedLayer::Repeated(offsets));
            descend(element, &elements, layers, None, leaves)
        }
        _ => {
            leaves.push(Leaf { layers, values: array, present });
            Ok(())
        }
    }
}

fn descend_members(
    members: &Fields,
    parent: &ArrayRef,
    layers: &[OwnedLayer],
    present: Option<&NullBuffer>,
    leaves: &mut Vec<Leaf>,
) -> Result<(), Error> {
    for (member, array) in members.iter().zip(parent.as_struct().columns()) {
        descend(member, array, layers.to_vec(), present, leaves)?;
    }
    Ok(())
}

/// Readers fail on a list of another size than `ARROW:schema` promises.
fn check_list_sizes(size: i64, offsets: &[i64], present: Option<&NullBuffer>) -> Result<(), Error> {
    for (slot, ends) in offsets.windows(2).enumerate() {
        let found = ends[1] - ends[0];
        if found != size && present.is_none_or(|present| present.is_valid(slot)) {
            return Err(Error::ListSize { size, found });
        }
    }
    Ok(())
}

/// Whether two types are stored in the same way at their outermost level.
fn is_stored_alike(expected: &DataType, found: &DataType) -> bool {
    match (expected, found) {
        (DataType::Struct(expected), DataType::Struct(found)) => {
            expected.iter().map(|field| field.name()).eq(found.iter().map(|field| field.name()))
        }
        (DataType::Map(entries, _), DataType::Map(..)) => {
            matches!(entries.data_type(), DataType::Struct(_))
        }
        _ if list_element(expected).is_some() => list_element(found).is_some(),
        _ if expected.is_string() => found.is_string(),
        // Text is also bytes.
        _ if is_byte_array(expected) => is_byte_array(found),
        _ => expected == found,
    }
}

/// Expands runs, and dictionaries of anything but byte arrays.
fn unpack(array: &ArrayRef) -> Result<ArrayRef, Error> {
    let any = array.as_ref();
    let unpacked = match array.data_type() {
        DataType::Dictionary(_, values) if !is_byte_array(values) => {
            let dictionary = array.as_any_dictionary();
            take(dictionary.values(), dictionary.keys(), None)?
        }
        _ => downcast_run_array! {
            any => {
                let runs = (0..any.len()).map(|row| any.get_physical_index(row) as u64);
                take(any.values(), &UInt64Array::from_iter_values(runs), None)?
            },
            _ => return Ok(array.clone())
        },
    };
    unpack(&unpacked)
}
