//! Sets of byte strings against arrays of text or bytes.
//!
//! A view is 16 bytes: the length, the first four bytes, and then either the other eight or the
//! number of a buffer and an offset in it. Most rows are settled by their view alone.
//!
//! As with numbers, the tests mark the rows in the odd stretches between a set's edges.

use std::collections::HashSet;
use std::sync::OnceLock;

use arrow_array::{Array, BinaryViewArray};
use arrow_buffer::BooleanBuffer;
use arrow_data::MAX_INLINE_VIEW_LEN;

use super::bitmap::{confirm, finish, test_each, unite};
use super::byte_arrays::{as_views, test_byte_arrays};
use super::hash_filter::HashFilter;
use crate::key::Key;
use crate::set::KeySet;

/// With more values than this, a look-up beats a pass over the views for each value.
const MAX_PASSES: usize = 4;

/// A set of byte strings, arranged for testing rows.
#[derive(Debug, Clone)]
pub(crate) enum ByteLookup {
    ShortList(Vec<Vec<u8>>),
    LongList { values: HashSet<Vec<u8>, ahash::RandomState>, views: HashFilter },
    Ranges { edges: Vec<Vec<u8>>, heads: Vec<u32> },
}

/// The rows whose values are in `set`. `None` if the array holds neither text nor bytes.
pub(crate) fn bytes_in(
    set: &KeySet,
    lookup: &OnceLock<Option<ByteLookup>>,
    array: &dyn Array,
) -> Option<BooleanBuffer> {
    let lookup = lookup.get_or_init(|| ByteLookup::new(set)).as_ref()?;
    let invert = set.starts_inside;
    if let Some(views) = as_views(array) {
        return Some(finish(lookup.mark_views(&views), array.len(), invert));
    }
    match lookup {
        ByteLookup::ShortList(values) => test_byte_arrays(array, |_, value| {
            values.iter().any(|wanted| are_equal(value, wanted)) != invert
        }),
        ByteLookup::LongList { values, .. } => {
            test_byte_arrays(array, |_, value| values.contains(value) != invert)
        }
        ByteLookup::Ranges { edges, .. } => {
            test_byte_arrays(array, |_, value| is_in_odd_stretch(edges, value) != invert)
        }
    }
}

impl ByteLookup {
    /// `None` if the set is not of byte strings.
    fn new(set: &KeySet) -> Option<Self> {
        let edges: Vec<&[u8]> = set.edges.iter().map(Key::bytes).collect::<Option<_>>()?;
        let Some(list) = as_list(&edges) else {
            let heads = edges.iter().map(|edge| head(view_of(edge))).collect();
            return Some(Self::Ranges { edges: edges.into_iter().map(Vec::from).collect(), heads });
        };
        if list.len() <= MAX_PASSES {
            return Some(Self::ShortList(list));
        }
        let mut views = HashFilter::with_capacity(list.len());
        for value in &list {
            views.insert(fingerprint(view_of(value)));
        }
        let mut values = HashSet::with_capacity_and_hasher(list.len(), ahash::RandomState::new());
        values.extend(list);
        Some(Self::LongList { values, views })
    }

    fn mark_views(&self, array: &BinaryViewArray) -> Vec<u64> {
        match self {
            Self::ShortList(values) => {
                let passes = values.iter().map(|value| mark_equal(array, value));
                passes.reduce(unite).unwrap_or_else(|| vec![0; array.len().div_ceil(64)])
            }
            Self::LongList { values, views } => {
                let candidates =
                    test_each(array.views(), |view| views.may_contain(fingerprint(view)));
                confirm(candidates, |row| values.contains(array.value(row)))
            }
            Self::Ranges { edges, heads } => mark_ranges(array, edges, heads),
        }
    }
}

/// The values between `edges`, if each odd stretch holds one value or a few.
fn as_list(edges: &[&[u8]]) -> Option<Vec<Vec<u8>>> {
    let (stretches, []) = edges.as_chunks() else { return None };
    let mut values = Vec::with_capacity(stretches.len());
    for [start, end] in stretches {
        // The next byte string after any is the same with a zero byte added.
        let added = end.strip_prefix(*start)?;
        if added.len() > 16 || added.iter().any(|&byte| byte != 0) {
            return None;
        }
        values.extend((start.len()..end.len()).map(|len| end[..len].to_vec()));
    }
    Some(values)
}

fn mark_equal(array: &BinaryViewArray, value: &[u8]) -> Vec<u64> {
    let wanted = view_of(value);
    if value.len() <= MAX_INLINE_VIEW_LEN as usize {
        return test_each(array.views(), |view| view == wanted);
    }
    let same_length_and_head = test_each(array.views(), |view| view as u64 == wanted as u64);
    confirm(same_length_and_head, |row| are_equal(array.value(row), value))
}

/// The first four bytes place a value, unless an edge starts with the same four.
fn mark_ranges(array: &BinaryViewArray, edges: &[Vec<u8>], heads: &[u32]) -> Vec<u64> {
    let views = array.views();
    let between = |start: u32, end: u32| {
        let inside = test_each(views, move |view| (start < head(view)) & (head(view) < end));
        let tied = test_each(views, move |view| (start == head(view)) | (head(view) == end));
        (inside, tied)
    };
    let (inside, tied) = match *heads {
        [start] => between(start, u32::MAX),
        [start, end] => between(start, end),
        _ => {
            let is_tied = |view| heads.binary_search(&head(view)).is_ok();
            let is_odd = |view| heads.partition_point(|&edge| edge < head(view)) % 2 == 1;
            (test_each(views, |view| is_odd(view) && !is_tied(view)), test_each(views, is_tied))
        }
    };
    unite(inside, confirm(tied, |row| is_in_odd_stretch(edges, array.value(row))))
}

#[inline]
fn is_in_odd_stretch(edges: &[Vec<u8>], value: &[u8]) -> bool {
    edges.partition_point(|edge| edge.as_slice() <= value) % 2 == 1
}

/// Paths, URLs and ids tend to differ at their ends, so the last byte often saves a call to `memcmp`.
#[inline]
fn are_equal(value: &[u8], wanted: &[u8]) -> bool {
    value.len() == wanted.len()
        && value.last() == wanted.last()
        && (value.is_empty() || value == wanted)
}

/// The view of `value` if it is short. If it is long, the length and first four bytes of its view.
fn view_of(value: &[u8]) -> u128 {
    let kept = if value.len() <= MAX_INLINE_VIEW_LEN as usize { value } else { &value[..4] };
    let mut view = [0; 16];
    view[..4].copy_from_slice(&(value.len() as u32).to_le_bytes());
    view[4..][..kept.len()].copy_from_slice(kept);
    u128::from_le_bytes(view)
}

/// The first four bytes of a value, as a number that sorts as they do.
#[inline(always)]
fn head(view: u128) -> u32 {
    ((view >> 32) as u32).swap_bytes()
}

/// A number that is the same for the views of equal values, wherever they are stored.
#[inline(always)]
fn fingerprint(view: u128) -> u64 {
    let is_inline = view as u32 <= MAX_INLINE_VIEW_LEN;
    let tail = if is_inline { (view >> 64) as u64 } else { 0 };
    view as u64 ^ tail.rotate_left(7)
}
