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
const MAX_GAP: usize = 256;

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
    let room = array.len().min(MAX_STRETCH_VALUES);
    let mut long_rows = vec![0; room];
    let mut inline_rows = vec![0; room];
    for (number, views) in array.views().chunks(MAX_STRETCH_VALUES).enumerate() {
        let first_row = number * MAX_STRETCH_VALUES;
        // Long and short values come in no order, so they are sorted apart without a branch.
        let mut long_count = 0;
        let mut inline_count = 0;
        for (row, &view) in views.iter().enumerate() {
            let is_long = view as u32 > MAX_INLINE_VIEW_LEN;
            long_rows[long_count] = row;
            long_count += usize::from(is_long);
            inline_rows[inline_count] = row;
            inline_count += usize::from(!is_long & needle.fits(view as u32 as usize));
        }
        for &row in &inline_rows[..inline_count] {
            if needle.may_be_inline(views[row]) {
                mark(&mut words, first_row + row);
            }
        }

        let located = |&row: &usize| {
            let view = ByteView::from(views[row]);
            let start = view.offset as usize;
            Located { row: first_row + row, start, end: start + view.length as usize }
        };
        let buffer_of = |&row: &usize| ByteView::from(views[row]).buffer_index as usize;
        let follows = |one: &usize, next: &usize| {
            let gap = located(next).start.wrapping_sub(located(one).end);
            buffer_of(one) == buffer_of(next) && gap <= MAX_GAP
        };
        for rows in long_rows[..long_count].chunk_by(follows) {
            let stretch = located(&rows[0]).start..located(&rows[rows.len() - 1]).end;
            let buffer = &array.data_buffers()[buffer_of(&rows[0])];
            needle.search(rows.iter().map(located), buffer, stretch, &mut words);
        }
    }
    words
}
