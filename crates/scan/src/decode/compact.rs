//! A view keeps its whole page alive, so a few kept rows could hold on to all of a large file.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::ByteViewType;
use arrow_array::{Array, ArrayRef, GenericByteViewArray, make_array};
use arrow_schema::DataType;
use lamella_column_reader::ensure_room;

/// Values are copied out of buffers that are this many times their size.
const WASTE: usize = 16;

/// The same values, with their own copy of any bytes that are a small part of a page.
pub(super) fn compact(array: ArrayRef) -> ArrayRef {
    compacted(&array).unwrap_or(array)
}

/// `None` if there is nothing to gain.
fn compacted(array: &dyn Array) -> Option<ArrayRef> {
    match array.data_type() {
        DataType::Utf8View => copied(array.as_string_view()),
        DataType::BinaryView => copied(array.as_binary_view()),
        DataType::Dictionary(..) => None,
        other if other.is_nested() => with_compact_children(array),
        _ => None,
    }
}

fn with_compact_children(array: &dyn Array) -> Option<ArrayRef> {
    let data = array.to_data();
    let mut children = data.child_data().to_vec();
    let mut has_changed = false;
    for child in &mut children {
        if let Some(smaller) = compacted(&make_array(child.clone())) {
            *child = smaller.to_data();
            has_changed = true;
        }
    }
    if !has_changed {
        return None;
    }
    data.into_builder().child_data(children).build().ok().map(make_array)
}

fn copied<T: ByteViewType>(array: &GenericByteViewArray<T>) -> Option<ArrayRef> {
    let held: usize = array.data_buffers().iter().map(|buffer| buffer.len()).sum();
    let views = size_of_val(&array.views()[..]);
    let is_sparse = held > views * WASTE && held > array.total_buffer_bytes_used() * WASTE;
    (is_sparse && ensure_room(2 * held / WASTE).is_ok()).then(|| Arc::new(array.gc()) as _)
}
