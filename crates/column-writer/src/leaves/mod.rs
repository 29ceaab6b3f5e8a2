//! Taking a nested array apart into its columns.

mod lists;

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, UInt64Array, downcast_run_array};
use arrow_buffer::{BooleanBuffer, NullBuffer, ScalarBuffer};
use arrow_schema::{DataType, Field};
use arrow_select::take::take;
use lamella_arrow_mapping::{is_byte_array, is_optional, list_element, value_type};
use lamella_kernels::Bits;
use lamella_levels::Layer;

use crate::Error;
use crate::values::Strings;

/// One column's part of a batch.
#[derive(Clone, Debug)]
pub struct Leaf {
    steps: Vec<Step>,
    /// Flat. Only byte arrays may still be in a dictionary.
    pub(crate) values: ArrayRef,
    /// The slots of `values` that are not null nor under a null, unless that is all of them.
    present: Option<NullBuffer>,
}

/// An owned [`Layer`].
#[derive(Clone, Debug)]
enum Step {
    Optional(Option<NullBuffer>),
    Repeated(ScalarBuffer<i64>),
}

/// Appends a leaf for each column of `field`. An error is about the column that would come next.
///
/// `array` may differ from `field` in what Parquet does not store: the layout of strings and
/// lists, dictionaries, runs, and nullability as long as no null is out of place.
pub fn flatten(field: &Field, array: &ArrayRef, leaves: &mut Vec<Leaf>) -> Result<(), Error> {
    descend(field, array, Vec::new(), None, leaves)
}

fn descend(
    field: &Field,
    array: &ArrayRef,
    mut steps: Vec<Step>,
    above: Option<&NullBuffer>,
    leaves: &mut Vec<Leaf>,
) -> Result<(), Error> {
    let expected = value_type(field.data_type());
    if !is_stored_alike(expected, value_type(array.data_type())) {
        let expected = expected.clone();
        let found = array.data_type().clone();
        return Err(Error::WrongType { expected, found });
    }
    let array = unpack(array)?;
    let nulls = array.logical_nulls().filter(|nulls| nulls.null_count() > 0);
    let present = NullBuffer::union(above, nulls.as_ref());
    if is_optional(field) {
        steps.push(Step::Optional(nulls));
    } else if present.as_ref().map(NullBuffer::null_count) > above.map(NullBuffer::null_count) {
        return Err(Error::Null);
    }

    let (members, parent, present) = match (expected, list_element(expected)) {
        (DataType::Struct(members), _) => (members, array, present),
        (DataType::Map(entries, _), _) => {
            let DataType::Struct(pair) = entries.data_type() else { unreachable!("checked above") };
            let (offsets, entries) = lists::elements(&array, present.as_ref())?;
            steps.push(Step::Repeated(offsets));
            (pair, entries, None)
        }
        (_, Some(element)) => {
            let (offsets, elements) = lists::elements(&array, present.as_ref())?;
            steps.push(Step::Repeated(offsets));
            return descend(element, &elements, steps, None, leaves);
        }
        _ => {
            leaves.push(Leaf { steps, values: array, present });
            return Ok(());
        }
    };
    members.iter().zip(parent.as_struct().columns()).try_for_each(|(member, array)| {
        descend(member, array, steps.clone(), present.as_ref(), leaves)
    })
}

/// Judges the outermost level alone.
fn is_stored_alike(expected: &DataType, found: &DataType) -> bool {
    match (expected, found) {
        (DataType::Struct(expected), DataType::Struct(found)) => {
            expected.iter().map(|it| it.name()).eq(found.iter().map(|it| it.name()))
        }
        (DataType::Map(entries, _), DataType::Map(..)) => {
            matches!(entries.data_type(), DataType::Struct(_))
        }
        _ if list_element(expected).is_some() => list_element(found).is_some(),
        // Text is also bytes, but bytes need not be text.
        _ if is_byte_array(expected) => {
            found.is_string() || is_byte_array(found) && !expected.is_string()
        }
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

impl Leaf {
    /// About how many bytes `rows` take before they are encoded.
    pub fn weight(&self, rows: Range<usize>) -> usize {
        let mut weight = 0;
        let slots = self.offsets().fold(rows, |slots, offsets| {
            weight += slots.len();
            inside(offsets, slots)
        });
        weight
            + match self.values.data_type() {
                DataType::Boolean | DataType::Null => slots.len(),
                &DataType::FixedSizeBinary(width) => slots.len() * width as usize,
                other => match other.primitive_width() {
                    Some(width) => slots.len() * width.max(4),
                    None => 4 * slots.len() + Strings::of(&self.values).bytes(slots),
                },
            }
    }

    /// The values with a slot for each row, and which are present, unless they are in lists.
    pub fn flat(&self) -> Option<(&ArrayRef, Option<&NullBuffer>)> {
        self.offsets().next().is_none().then_some((&self.values, self.present.as_ref()))
    }

    /// The slots of `values` that belong to `rows`.
    pub(crate) fn slots(&self, rows: Range<usize>) -> Range<usize> {
        self.offsets().fold(rows, |slots, offsets| inside(offsets, slots))
    }

    /// Which of `slots` have a value, unless all do.
    pub(crate) fn present(&self, slots: Range<usize>) -> Option<Bits<'_>> {
        self.present.as_ref().map(|present| bits(present.inner()).slice(slots))
    }

    pub(crate) fn layers(&self) -> Vec<Layer<'_, i64>> {
        let layers = self.steps.iter().map(|step| match step {
            Step::Optional(nulls) => Layer::Optional(nulls.as_ref().map(|it| bits(it.inner()))),
            Step::Repeated(offsets) => Layer::Repeated(offsets),
        });
        layers.collect()
    }

    fn offsets(&self) -> impl Iterator<Item = &[i64]> {
        self.steps.iter().filter_map(|step| match step {
            Step::Repeated(offsets) => Some(&**offsets),
            Step::Optional(_) => None,
        })
    }
}

fn inside(offsets: &[i64], slots: Range<usize>) -> Range<usize> {
    offsets[slots.start] as usize..offsets[slots.end] as usize
}

pub(crate) fn bits(buffer: &BooleanBuffer) -> Bits<'_> {
    Bits::new(buffer.values(), buffer.offset()..buffer.offset() + buffer.len())
}
