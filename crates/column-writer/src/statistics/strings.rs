//! Shortening the bounds of byte arrays.

use super::{Bound, Bounds};

/// The length to which bounds are cut.
const LONGEST_BOUND: usize = 64;

/// Bounds that are short, unless the maximum cannot be raised. Text stays valid UTF-8.
pub(super) fn shortened(min: &[u8], max: &[u8], is_text: bool) -> Bounds {
    let cut = |value: &[u8]| {
        let start = value.get(..LONGEST_BOUND).filter(|start| start.len() < value.len())?;
        let valid = start.utf8_chunks().next().filter(|_| is_text).map(|chunk| chunk.valid());
        Some(valid.map_or(start, str::as_bytes).to_vec())
    };
    let raised = cut(max).and_then(if is_text { next_text } else { next_bytes });
    let bound = |short: Option<Vec<u8>>, whole: &[u8]| Bound {
        is_exact: short.is_none(),
        bytes: short.unwrap_or_else(|| whole.to_vec()),
    };
    Bounds { min: bound(cut(min), min), max: bound(raised, max) }
}

/// Bytes that sort after all that start with `start`.
fn next_bytes(mut start: Vec<u8>) -> Option<Vec<u8>> {
    let last = start.iter().rposition(|&byte| byte < u8::MAX)?;
    start[last] += 1;
    start.truncate(last + 1);
    Some(start)
}

/// Text that sorts after all that starts with `start`.
fn next_text(start: Vec<u8>) -> Option<Vec<u8>> {
    let mut text = String::from_utf8(start).ok()?;
    let next = std::iter::from_fn(|| text.pop()).find_map(|last| (last..=char::MAX).nth(1))?;
    text.push(next);
    Some(text.into_bytes())
}
