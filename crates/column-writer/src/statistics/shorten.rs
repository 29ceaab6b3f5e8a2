//! Shortening the bounds of byte arrays.

/// The length to which bounds are cut.
const LONGEST_BOUND: usize = 64;

/// The start of `value`, if it is long enough to be cut. Text is cut between characters.
pub(super) fn lower_bound(value: &[u8], is_text: bool) -> Option<Vec<u8>> {
    if value.len() <= LONGEST_BOUND {
        return None;
    }
    let start = &value[..LONGEST_BOUND];
    match start.utf8_chunks().next() {
        Some(chunk) if is_text => Some(chunk.valid().into()),
        _ => Some(start.into()),
    }
}

/// Something short that sorts after `value`, if `value` is long and its start can be raised.
pub(super) fn upper_bound(value: &[u8], is_text: bool) -> Option<Vec<u8>> {
    let start = lower_bound(value, is_text)?;
    if is_text { next_text(start) } else { next_bytes(start) }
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
    while let Some(last) = text.pop() {
        if let Some(next) = (last..=char::MAX).nth(1) {
            text.push(next);
            return Some(text.into_bytes());
        }
    }
    None
}
