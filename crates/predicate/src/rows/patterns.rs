//! `LIKE` patterns against arrays of text or bytes.
//!
//! The values of a page lie one after another in memory. So one long search for a pattern's text
//! replaces many short ones, and only the rows that it hits are matched in full.

use arrow_array::cast::AsArray;
use arrow_array::{Array, BinaryViewArray};
use arrow_buffer::{ArrowNativeType, BooleanBuffer};
use arrow_data::{ByteView, MAX_INLINE_VIEW_LEN};
use arrow_schema::DataType;
use memchr::memmem::Finder;

use super::bitmap::{confirm, finish};
use super::byte_arrays::{as_views, test_byte_arrays};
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
    if pattern.ignores_case {
        let mut lowered = Vec::new();
        return test_byte_arrays(array, |_, value| {
            lowered.clear();
            append_lower_case(value, &mut lowered);
            pattern.matches(&lowered) != is_negated
        });
    }
    match mark_by_search(pattern, array) {
        Some(words) => Some(finish(words, array.len(), is_negated)),
        None => test_byte_arrays(array, |_, value| pattern.matches(value) != is_negated),
    }
}

/// Marks the rows that match, unless the pattern or the array's layout does not suit a long search.
fn mark_by_search(pattern: &Pattern, array: &dyn Array) -> Option<Vec<u64>> {
    let needle = pattern.needle().filter(|_| !pattern.is_anchored())?;
    macro_rules! search {
        ($array:expr, |$typed:ident| $candidates:expr) => {{
            let $typed = $array;
            if pattern.is_substring() {
                $candidates
            } else {
                confirm($candidates, |row| pattern.matches($typed.value(row).as_ref()))
            }
        }};
        ($array:expr) => {
            search!($array, |typed| search_offsets(typed.value_offsets(), typed.values(), needle))
        };
    }
    Some(match array.data_type() {
        DataType::Utf8 => search!(array.as_string::<i32>()),
        DataType::LargeUtf8 => search!(array.as_string::<i64>()),
        DataType::Binary => search!(array.as_binary::<i32>()),
        DataType::LargeBinary => search!(array.as_binary::<i64>()),
        _ => search!(as_views(array)?, |views| search_views(&views, needle)),
    })
}

/// A row, and where its value lies in a buffer.
#[derive(Clone, Copy)]
struct Located {
    row: usize,
    start: usize,
    end: usize,
}

fn mark(words: &mut [u64], row: usize) {
    words[row / 64] |= 1 << (row % 64);
}

/// Marks the rows that contain `needle`, among values that fill one buffer.
fn search_offsets<O: ArrowNativeType>(offsets: &[O], buffer: &[u8], needle: &Finder) -> Vec<u64> {
    let rows = offsets.len() - 1;
    let mut words = vec![0; rows.div_ceil(64)];
    let values = offsets.windows(2).enumerate().map(|(row, ends)| Located {
        row,
        start: ends[0].as_usize(),
        end: ends[1].as_usize(),
    });
    search_stretch(values, &buffer[..offsets[rows].as_usize()], needle, &mut words);
    words
}

/// Marks the rows that contain `needle`, among views.
fn search_views(array: &BinaryViewArray, needle: &Finder) -> Vec<u64> {
    let mut words = vec![0; array.len().div_ceil(64)];
    let search = |stretch: &[Located], buffer: u32, words: &mut [u64]| {
        if let Some(last) = stretch.last() {
            let bytes = &array.data_buffers()[buffer as usize][..last.end];
            search_stretch(stretch.iter().copied(), bytes, needle, words);
        }
    };
    let mut stretch: Vec<Located> = Vec::new();
    let mut stretch_buffer = 0;
    for (row, &whole_view) in array.views().iter().enumerate() {
        let view = ByteView::from(whole_view);
        if view.length <= MAX_INLINE_VIEW_LEN {
            if may_hold_inline(whole_view, needle.needle())
                && needle.find(array.value(row)).is_some()
            {
                mark(&mut words, row);
            }
            continue;
        }
        let start = view.offset as usize;
        let continues_stretch = view.buffer_index == stretch_buffer
            && stretch.len() < MAX_STRETCH_VALUES
            && stretch.last().is_some_and(|last| start.wrapping_sub(last.end) <= MAX_GAP);
        if !continues_stretch {
            search(&stretch, stretch_buffer, &mut words);
            stretch.clear();
            stretch_buffer = view.buffer_index;
        }
        stretch.push(Located { row, start, end: start + view.length as usize });
    }
    search(&stretch, stretch_buffer, &mut words);
    words
}

/// Whether the value inside `view` is long enough for `needle`, and may have its first and last
/// bytes at the right distance. It costs a few instructions, where a search costs a call.
#[inline(always)]
fn may_hold_inline(view: u128, needle: &[u8]) -> bool {
    const EACH_BYTE: u128 = u128::MAX / 0xff;
    if (view as u32 as usize) < needle.len() {
        return false;
    }
    let value = view >> 32;
    let last = needle.len() - 1;
    let first_differs = value ^ (EACH_BYTE * u128::from(needle[0]));
    let last_differs = (value >> (8 * last)) ^ (EACH_BYTE * u128::from(needle[last]));
    let differs = first_differs | last_differs;
    // Subtracting 1 from each byte sets a high bit that was clear only if some byte is zero.
    differs.wrapping_sub(EACH_BYTE) & !differs & (EACH_BYTE << 7) != 0
}

/// Marks those of `values` that contain `needle`. They lie in order in `bytes`, up to its end.
#[inline]
fn search_stretch(
    values: impl Iterator<Item = Located>,
    bytes: &[u8],
    needle: &Finder,
    words: &mut [u64],
) {
    let mut values = values.peekable();
    while let Some(&Located { start: from, .. }) = values.peek() {
        let Some(found) = needle.find(&bytes[from..]) else { return };
        let hit_start = from + found;
        let hit_end = hit_start + needle.needle().len();
        while values.next_if(|value| value.end < hit_end).is_some() {}
        // The first value that reaches the end of the hit either holds it or starts after its start.
        if let Some(value) = values.next_if(|value| value.start <= hit_start) {
            mark(words, value.row);
        }
    }
}
