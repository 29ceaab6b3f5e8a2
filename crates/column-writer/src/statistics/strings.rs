//! The bounds of byte arrays.

use std::ops::Range;

use super::{Bound, Bounds};

/// The length to which bounds are cut.
const LONGEST_BOUND: usize = 64;

/// For each length, the bytes of a big-endian prefix that belong to the value.
static OWN_BYTES: [u128; 17] = {
    let (mut masks, mut len) = ([0; 17], 1);
    while len <= 16 {
        masks[len] = u128::MAX << (128 - 8 * len);
        len += 1;
    }
    masks
};

/// The least and the greatest of the values visited. Most are ruled out by their first sixteen
/// bytes, taken as one number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extremes<'a> {
    min: (u128, &'a [u8]),
    max: (u128, &'a [u8]),
    /// The bit that is flipped to make two's complement sort as bytes do.
    sign: u128,
    is_empty: bool,
}

impl Default for Extremes<'_> {
    fn default() -> Self {
        Self::new(false)
    }
}

impl<'a> Extremes<'a> {
    pub fn new(is_signed: bool) -> Self {
        let sign = u128::from(is_signed) << 127;
        Self { min: (u128::MAX, &[]), max: (0, &[]), sign, is_empty: true }
    }

    /// Visits `bytes[range]`. The bytes after it let a short value be loaded whole.
    #[inline(always)]
    pub fn visit(&mut self, bytes: &'a [u8], range: Range<usize>) {
        let len = range.len().min(16);
        let prefix = bytes[range.start..].first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; 16];
            padded[..len].copy_from_slice(&bytes[range.start..][..len]);
            padded
        });
        let prefix = u128::from_be_bytes(prefix) & OWN_BYTES[len] ^ self.sign;
        if self.min.0 < prefix && prefix < self.max.0 {
            return;
        }
        let value = (prefix, &bytes[range]);
        if std::mem::take(&mut self.is_empty) {
            (self.min, self.max) = (value, value);
        } else if value > self.max {
            self.max = value;
        } else if value < self.min {
            self.min = value;
        }
    }

    pub fn finish(self) -> Option<(&'a [u8], &'a [u8])> {
        (!self.is_empty).then_some((self.min.1, self.max.1))
    }
}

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
