//! How much memory batches hold between them.

use std::collections::HashSet;

use arrow_array::cast::AsArray;
use arrow_array::types::ByteViewType;
use arrow_array::{Array, GenericByteViewArray, GenericListArray, OffsetSizeTrait, RecordBatch};
use arrow_buffer::Buffer;
use arrow_schema::DataType;

const VIEW_BYTES: usize = 16;

/// Weighs batches that are kept together. A page of strings or a dictionary that several of them
/// share counts once.
#[derive(Default)]
pub(crate) struct Scales {
    /// The addresses of the shared things that have been counted.
    counted: HashSet<usize>,
    /// Whether strings count by their lengths, and not by the pages that they keep alive.
    counts_lengths: bool,
}

/// About the size of the values in `batch`, before they are encoded.
pub(crate) fn value_bytes(batch: &RecordBatch) -> usize {
    Scales { counts_lengths: true, ..Scales::default() }.weigh(batch)
}

impl Scales {
    /// The bytes that `batch` adds.
    pub fn weigh(&mut self, batch: &RecordBatch) -> usize {
        batch.columns().iter().map(|array| self.weigh_array(array)).sum()
    }

    fn weigh_array(&mut self, array: &dyn Array) -> usize {
        match array.data_type() {
            DataType::Utf8View => self.weigh_views(array.as_string_view()),
            DataType::BinaryView => self.weigh_views(array.as_binary_view()),
            DataType::Dictionary(..) => {
                let dictionary = array.as_any_dictionary();
                let values = dictionary.values();
                let is_new =
                    values.to_data().buffers().last().is_none_or(|buffer| self.is_new(buffer));
                self.weigh_array(dictionary.keys())
                    + if is_new { self.weigh_array(values) } else { 0 }
            }
            DataType::Struct(_) => {
                array.as_struct().columns().iter().map(|it| self.weigh_array(it)).sum()
            }
            DataType::List(_) => self.weigh_list(array.as_list::<i32>()),
            DataType::LargeList(_) => self.weigh_list(array.as_list::<i64>()),
            DataType::Map(..) => {
                let map = array.as_map();
                let start = map.offsets()[0] as usize;
                let end = map.offsets()[map.len()] as usize;
                size_of_val(map.value_offsets())
                    + self.weigh_array(&map.entries().slice(start, end - start))
            }
            _ => array
                .to_data()
                .get_slice_memory_size()
                .unwrap_or_else(|_| array.get_array_memory_size()),
        }
    }

    fn weigh_views<T: ByteViewType>(&mut self, views: &GenericByteViewArray<T>) -> usize {
        if self.counts_lengths {
            return views.lengths().map(|len| size_of::<u32>() + len as usize).sum();
        }
        let new_buffers = views.data_buffers().iter().filter(|buffer| self.is_new(buffer));
        views.len() * VIEW_BYTES + new_buffers.map(Buffer::len).sum::<usize>()
    }

    fn weigh_list<O: OffsetSizeTrait>(&mut self, list: &GenericListArray<O>) -> usize {
        let start = list.offsets()[0].as_usize();
        let end = list.offsets()[list.len()].as_usize();
        size_of_val(list.value_offsets())
            + self.weigh_array(&list.values().slice(start, end - start))
    }

    fn is_new(&mut self, buffer: &Buffer) -> bool {
        self.counted.insert(buffer.as_ptr() as usize)
    }
}
