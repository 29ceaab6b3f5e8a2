//! Lists to which `ARROW:schema` gives a fixed size.

use std::sync::Arc;

use arrow_array::{ArrayRef, FixedSizeListArray, make_array};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_data::transform::MutableArrayData;
use arrow_schema::FieldRef;

use crate::error::Result;
use crate::placeholder::least_bytes;
use crate::{ErrorKind, ensure_room};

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
