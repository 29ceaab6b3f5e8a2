//! Sets and patterns against text and bytes.
//!
//! A view is 16 bytes: the length, the first four bytes, and then either the other eight or the
//! number of a buffer and an offset in it.

use arrow_array::cast::AsArray;
use arrow_array::{Array, BinaryViewArray};
use arrow_buffer::BooleanBuffer;
use arrow_data::{ByteView, MAX_INLINE_VIEW_LEN};
use arrow_schema::DataType;
use memchr::memmem::Finder;

use super::bitmap::{confirm, finish, test_each};
use crate::key::Key;
use crate::like::Pattern;
use crate::set::Set;

/// Values this close together in a buffer are searched as one stretch.
const MAX_GAP: u32 = 64;

/// Applies `test` to each value. `None` if the array holds neither text nor bytes.
pub(super) fn each(
    array: &dyn Array,
    mut test: impl FnMut(usize, &[u8]) -> bool,
) -> Option<BooleanBuffer> {
    macro_rules! collect {
        ($array:expr) => {{
            let array = $array;
            BooleanBuffer::collect_bool(array.len(), |row| test(row, array.value(row).as_ref()))
        }};
    }
    Some(match array.data_type() {
        DataType::Utf8 => collect!(array.as_string::<i32>()),
        DataType::LargeUtf8 => collect!(array.as_string::<i64>()),
        DataType::Binary => collect!(array.as_binary::<i32>()),
        DataType::LargeBinary => collect!(array.as_binary::<i64>()),
        DataType::FixedSizeBinary(_) => collect!(array.as_fixed_size_binary()),
        _ => collect!(views(array)?),
    })
}

fn views(array: &dyn Array) -> Option<BinaryViewArray> {
    let text = array.as_string_view_opt().map(|text| text.clone().to_binary_view());
    text.or_else(|| array.as_binary_view_opt().cloned())
}

pub(super) fn members(set: &Set, array: &dyn Array) -> Option<BooleanBuffer> {
    let edges: Vec<&[u8]> = set.edges.iter().map(Key::bytes).collect::<Option<_>>()?;
    let stretch = |value: &[u8]| edges.partition_point(|edge| *edge <= value);
    let only = match edges[..] {
        [start, end] if end.strip_suffix(&[0]) == Some(start) => Some(start),
        _ => None,
    };
    let words = match (views(array), only) {
        (None, Some(only)) => return each(array, |_, value| (value == only) != set.starts_inside),
        (None, None) => return each(array, |_, value| set.inside_after(stretch(value))),
        (Some(array), Some(only)) => equal(&array, only),
        (Some(array), None) => {
            // The first four bytes place a value, unless an edge starts with the same four.
            let head = |view: u128| ((view >> 32) as u32).swap_bytes();
            let heads: Vec<u32> = edges.iter().map(|edge| head(view_of(edge))).collect();
            let candidates = test_each(array.views(), |view| {
                let below = heads.partition_point(|edge| *edge < head(view));
                below % 2 == 1 || heads.get(below) == Some(&head(view))
            });
            confirm(candidates, |row| {
                heads.binary_search(&head(array.views()[row])).is_err()
                    || stretch(array.value(row)) % 2 == 1
            })
        }
    };
    Some(finish(words, array.len(), set.starts_inside))
}

fn view_of(value: &[u8]) -> u128 {
    let mut inline = [0; 16];
    inline[4..].iter_mut().zip(value).for_each(|(slot, byte)| *slot = *byte);
    u128::from_le_bytes(inline) | u128::from(value.len() as u32)
}

fn equal(array: &BinaryViewArray, value: &[u8]) -> Vec<u64> {
    let wanted = view_of(value);
    if value.len() <= MAX_INLINE_VIEW_LEN as usize {
        return test_each(array.views(), |view| view == wanted);
    }
    let same_length_and_head = test_each(array.views(), |view| view as u64 == wanted as u64);
    confirm(same_length_and_head, |row| array.value(row) == value)
}

pub(super) fn like(pattern: &Pattern, wanted: bool, array: &dyn Array) -> Option<BooleanBuffer> {
    let (Some(array), Some(needle)) = (views(array), pattern.needle()) else {
        return each(array, |_, value| pattern.matches(value) == wanted);
    };
    let mut words = containing(&array, needle);
    if !pattern.is_substring() {
        words = confirm(words, |row| pattern.matches(array.value(row)));
    }
    Some(finish(words, array.len(), !wanted))
}

/// Values from a page lie one after another, so one long search replaces many short ones.
fn containing(array: &BinaryViewArray, needle: &Finder) -> Vec<u64> {
    let views = array.views();
    let size = needle.needle().len();
    let mut words = vec![0u64; views.len().div_ceil(64)];
    let mut mark = |row: usize| words[row / 64] |= 1 << (row % 64);
    // The rows of the current stretch, with where each starts and ends.
    let mut stretch: Vec<(usize, u32, u32)> = Vec::new();
    let mut row = 0;
    while row < views.len() {
        let mut buffer = 0;
        let mut end = 0;
        stretch.clear();
        while row < views.len() && stretch.len() < 1024 {
            let view = ByteView::from(views[row]);
            if view.length <= MAX_INLINE_VIEW_LEN {
                if view.length as usize >= size && needle.find(array.value(row)).is_some() {
                    mark(row);
                }
            } else if stretch.is_empty()
                || (view.buffer_index == buffer && view.offset.wrapping_sub(end) <= MAX_GAP)
            {
                (buffer, end) = (view.buffer_index, view.offset + view.length);
                stretch.push((row, view.offset, end));
            } else {
                break;
            }
            row += 1;
        }
        let mut left = &stretch[..];
        while let [(_, from, _), ..] = *left {
            let bytes = &array.data_buffers()[buffer as usize][from as usize..end as usize];
            let Some(found) = needle.find(bytes) else { break };
            let hit = from + found as u32;
            let hit_end = from + (found + size) as u32;
            // The first value that reaches the end of the hit either holds it or starts later.
            left = &left[left.iter().take_while(|(_, _, end)| *end < hit_end).count()..];
            if let [(row, start, _), rest @ ..] = left
                && *start <= hit
            {
                mark(*row);
                left = rest;
            }
        }
    }
    words
}
