//! Lists to which `ARROW:schema` gives a fixed size.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::{ArrayRef, FixedSizeListArray, make_array};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_data::transform::MutableArrayData;
use arrow_schema::{DataType, FieldRef};
use lamella_arrow_mapping::Node;

use crate::error::Result;
use crate::{ErrorKind, ensure_room};

/// What a null list of a fixed size takes in Arrow, of which its pages give no sign.
pub(crate) struct Placeholder {
    /// The definition levels at which the list has a slot, but is null.
    levels: Range<u8>,
    bytes: usize,
}

impl Placeholder {
    /// That of `list`, which has a slot from `slot_definition` up.
    pub(crate) fn of(list: &Node, slot_definition: u8) -> Option<Self> {
        let data_type = list.field.data_type();
        matches!(data_type, DataType::FixedSizeList(..)).then(|| Self {
            levels: slot_definition..list.definition,
            bytes: least_bytes(data_type),
        })
    }

    /// What the entries at these `definition` levels take for `all` the lists around them.
    #[inline]
    pub(crate) fn bytes(all: &[Self], definition: &[u8]) -> usize {
        all.iter().fold(0, |total, Self { levels, bytes }| {
            let nulls = definition.iter().filter(|level| levels.contains(level)).count();
            total.saturating_add(nulls.saturating_mul(*bytes))
        })
    }
}

pub(super) fn list(
    field: FieldRef,
    size: i32,
    offsets: &OffsetBuffer<i32>,
    mut values: ArrayRef,
    nulls: Option<NullBuffer>,
) -> Result<ArrayRef> {
    let is_valid = |list| nulls.as_ref().is_none_or(|nulls| nulls.is_valid(list));
    let lists = || {
        offsets
            .windows(2)
            .enumerate()
            .map(|(list, ends)| (is_valid(list), ends[0], ends[1] - ends[0]))
    };
    if let Some((_, _, found)) = lists().find(|&(valid, _, len)| valid && len != size) {
        return Err(ErrorKind::ListSize { found, size }.into());
    }
    if let Some(nulls) = &nulls {
        values = with_placeholders(&values, offsets, nulls, size as usize)?;
    }
    Ok(Arc::new(FixedSizeListArray::try_new_with_length(
        field,
        size,
        values,
        nulls,
        offsets.len() - 1,
    )?))
}

/// Parquet stores nothing for a null list, but Arrow wants its full share of elements.
fn with_placeholders(
    values: &ArrayRef,
    offsets: &[i32],
    nulls: &NullBuffer,
    size: usize,
) -> Result<ArrayRef> {
    // Each element takes a validity bit too, and buffers double as they grow.
    let element = least_bytes(values.data_type()).saturating_add(1);
    let padding = element.saturating_mul(nulls.len()).saturating_mul(size);
    let values = values.to_data();
    ensure_room(padding.saturating_add(values.get_slice_memory_size()?).saturating_mul(2))?;
    let mut padded = MutableArrayData::new(vec![&values], true, nulls.len() * size);
    let mut done = 0;
    for (start, end) in nulls.valid_slices() {
        padded.try_extend_nulls((start - done) * size)?;
        padded.try_extend(0, offsets[start] as usize, offsets[end] as usize)?;
        done = end;
    }
    padded.try_extend_nulls((nulls.len() - done) * size)?;
    Ok(make_array(padded.freeze()))
}

/// About how many bytes Arrow needs for even a null of `data_type`.
pub fn least_bytes(data_type: &DataType) -> usize {
    match data_type {
        DataType::FixedSizeList(element, size) => {
            least_bytes(element.data_type()).saturating_mul(*size as usize).max(1)
        }
        DataType::Struct(fields) => {
            fields.iter().map(|field| least_bytes(field.data_type())).fold(0, usize::saturating_add)
        }
        DataType::FixedSizeBinary(width) => 1.max(*width as usize),
        DataType::Utf8View | DataType::BinaryView | DataType::LargeListView(_) => 16,
        DataType::LargeUtf8
        | DataType::LargeBinary
        | DataType::LargeList(_)
        | DataType::ListView(_) => 8,
        DataType::Utf8 | DataType::Binary | DataType::List(_) | DataType::Map(..) => 4,
        DataType::Dictionary(key, _) => least_bytes(key),
        other => other.primitive_width().unwrap_or(1),
    }
}
