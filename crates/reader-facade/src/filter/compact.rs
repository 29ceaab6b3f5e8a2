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
pub(crate) fn compact(array: ArrayRef) -> ArrayRef {
    compacted(&array).unwrap_or(array)
}

fn compacted(array: &dyn Array) -> Option<ArrayRef> {
    match array.data_type() {
        DataType::Utf8View => copied(array.as_string_view()),
        DataType::BinaryView => copied(array.as_binary_view()),
        DataType::Dictionary(..) => None,
        other if other.is_nested() => {
            let data = array.to_data();
            let old = Vec::from_iter(data.child_data().iter().cloned().map(make_array));
            let new = Vec::from_iter(old.iter().map(|child| compacted(child)));
            new.iter().flatten().next()?;
            let children =
                new.iter().zip(&old).map(|(new, old)| new.as_ref().unwrap_or(old).to_data());
            data.into_builder().child_data(children.collect()).build().ok().map(make_array)
        }
        _ => None,
    }
}

fn copied<T: ByteViewType>(array: &GenericByteViewArray<T>) -> Option<ArrayRef> {
    let held: usize = array.data_buffers().iter().map(|buffer| buffer.len()).sum();
    let views = size_of_val(&array.views()[..]);
    let is_sparse = held > views * WASTE && held > array.total_buffer_bytes_used() * WASTE;
    (is_sparse && ensure_room(2 * held / WASTE).is_ok()).then(|| Arc::new(array.gc()) as _)
}
