//! `LIKE` patterns against arrays of text or bytes.
//!
//! The values of a page lie one after another in memory. So one long search for a pattern's text
//! replaces many short ones, and only the rows that it hits are matched in full.

use arrow_array::cast::AsArray;
use arrow_array::{Array, BinaryViewArray};
use arrow_buffer::{ArrowNativeType, BooleanBuffer};
use arrow_data::{ByteView, MAX_INLINE_VIEW_LEN};
use arrow_schema::DataType;

use super::bitmap::{confirm, finish};
use super::byte_arrays::{as_views, test_byte_arrays};
use super::needle::{Located, Needle, mark};
use crate::like::{Pattern, append_lower_case};

/// Values this close together in a buffer are searched as one stretch.
const MAX_GAP: usize = 64;

/// A stretch of more values than this would not stay in the cache until its hits are placed.
const MAX_STRETCH_VALUES: usize = 1024;

/// The rows that match `pattern`, or do not. `None` if the array holds neither text nor bytes.
pub(crate) fn like(
    pattern: &Pattern,
    is_negated: bool,
    array: &dyn Array,
) -> Option<BooleanBuffer> {
    let mut lowered = Vec::new();
    let mut matches = |value: &[u8]| {
        if !pattern.ignores_case {
            return pattern.matches(value);
        }
        lowered.clear();
        append_lower_case(value, &mut lowered);
        pattern.matches(&lowered)
    };
    let Some(mut needle) = Needle::of(pattern) else {
        return test_byte_arrays(array, |_, value| matches(value) != is_negated);
    };
    let is_settled_by_search = pattern.is_substring() && !pattern.ignores_case;
    macro_rules! search {
        ($array:expr, |$typed:ident| $candidates:expr) => {{
            let $typed = $array;
            if is_settled_by_search {
                $candidates
            } else {
                confirm($candidates, |row| matches($typed.value(row).as_ref()))
            }
        }};
        ($array:expr) => {
            search!($array, |typed| search_offsets(
                typed.value_offsets(),
                typed.values(),
                &mut needle
            ))
        };
    }
    let words = match array.data_type() {
        DataType::Utf8 => search!(array.as_string::<i32>()),
        DataType::LargeUtf8 => search!(array.as_string::<i64>()),
        DataType::Binary => search!(array.as_binary::<i32>()),
        DataType::LargeBinary => search!(array.as_binary::<i64>()),
        DataType::FixedSizeBinary(_) => {
            return test_byte_arrays(array, |_, value| matches(value) != is_negated);
        }
        _ => search!(as_views(array)?, |views| search_views(&views, &mut needle)),
    };
    Some(finish(words, array.len(), is_negated))
}

/// Marks the rows that may contain `needle`, among values that fill one buffer.
fn search_offsets<O: ArrowNativeType>(
    offsets: &[O],
    buffer: &[u8],
    needle: &mut Needle,
) -> Vec<u64> {
    let rows = offsets.len() - 1;
    let mut words = vec![0; rows.div_ceil(64)];
    for first in (0..rows).step_by(MAX_STRETCH_VALUES) {
        let end = rows.min(first + MAX_STRETCH_VALUES);
        let located = |row: usize| Located {
            row,
            start: offsets[row].as_usize(),
            end: offsets[row + 1].as_usize(),
        };
        let stretch = offsets[first].as_usize()..offsets[end].as_usize();
        needle.search((first..end).map(located), buffer, stretch, &mut words);
    }
    words
}

/// Marks the rows that may contain `needle`, among views.
fn search_views(array: &BinaryViewArray, needle: &mut Needle) -> Vec<u64> {
    let mut words = vec![0; array.len().div_ceil(64)];
    let search = |needle: &mut Needle, stretch: &[Located], buffer: u32, words: &mut [u64]| {
        if let (Some(first), Some(last)) = (stretch.first(), stretch.last()) {
            let buffer = &array.data_buffers()[buffer as usize];
            needle.search(stretch.iter().copied(), buffer, first.start..last.end, words);
        }
    };
    let mut stretch: Vec<Located> = Vec::new();
    let mut stretch_buffer = 0;
    for (row, &whole_view) in array.views().iter().enumerate() {
        let view = ByteView::from(whole_view);
        if view.length <= MAX_INLINE_VIEW_LEN {
            if needle.may_be_inline(whole_view) {
                mark(&mut words, row);
            }
            continue;
        }
        let start = view.offset as usize;
        let continues_stretch = view.buffer_index == stretch_buffer
            && stretch.len() < MAX_STRETCH_VALUES
            && stretch.last().is_some_and(|last| start.wrapping_sub(last.end) <= MAX_GAP);
        if !continues_stretch {
            search(needle, &stretch, stretch_buffer, &mut words);
            stretch.clear();
            stretch_buffer = view.buffer_index;
        }
        stretch.push(Located { row, start, end: start + view.length as usize });
    }
    search(needle, &stretch, stretch_buffer, &mut words);
    words
}
