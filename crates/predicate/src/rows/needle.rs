//! Searching many values at once for the text that every match of a pattern contains.

use std::ops::Range;

use memchr::memmem::{self, Finder};

use crate::like::Pattern;

/// The only characters outside ASCII whose lower case is in it: İ, and the Kelvin sign.
const ASCII_IN_LOWER_CASE: [(u8, &str); 2] = [(b'i', "\u{130}"), (b'k', "\u{212a}")];

/// Text that every match of a pattern contains.
///
/// If case matters, a search marks exactly the values that contain it. If not, a search may mark some
/// others too.
pub(super) struct Needle<'a> {
    finder: &'a Finder<'static>,
    ignores_case: bool,
    /// Room for a stretch of values in lower case.
    lowered: Vec<u8>,
}

/// A row, and where its value lies in a buffer.
#[derive(Clone, Copy)]
pub(super) struct Located {
    pub row: usize,
    pub start: usize,
    pub end: usize,
}

pub(super) fn mark(words: &mut [u64], row: usize) {
    words[row / 64] |= 1 << (row % 64);
}

impl<'a> Needle<'a> {
    /// `None` if testing each value alone is quicker, or is the only way.
    pub fn of(pattern: &'a Pattern) -> Option<Self> {
        let finder = pattern.needle()?;
        // Only ASCII can be put in lower case without moving the values that follow.
        let suits =
            if pattern.ignores_case { finder.needle().is_ascii() } else { !pattern.is_anchored() };
        suits.then(|| Self { finder, ignores_case: pattern.ignores_case, lowered: Vec::new() })
    }

    /// Marks those of `values` that may contain the text. They lie in order in `buffer[stretch]`.
    #[inline]
    pub fn search(
        &mut self,
        values: impl Iterator<Item = Located>,
        buffer: &[u8],
        stretch: Range<usize>,
        words: &mut [u64],
    ) {
        let origin = stretch.start;
        let mut bytes = &buffer[stretch];
        if self.ignores_case {
            if self.may_hide_in(bytes) {
                for value in values {
                    mark(words, value.row);
                }
                return;
            }
            self.lowered.clear();
            self.lowered.extend(bytes.iter().map(u8::to_ascii_lowercase));
            bytes = &self.lowered;
        }

        let mut values = values.peekable();
        while let Some(&Located { start: from, .. }) = values.peek() {
            let Some(found) = self.finder.find(&bytes[from - origin..]) else { return };
            let hit_start = from + found;
            let hit_end = hit_start + self.finder.needle().len();
            while values.next_if(|value| value.end < hit_end).is_some() {}
            // The first value that reaches the end of the hit either holds it or starts after its start.
            if let Some(value) = values.next_if(|value| value.start <= hit_start) {
                mark(words, value.row);
            }
        }
    }

    /// Whether `bytes` have a character outside ASCII that is one of the text's in lower case.
    fn may_hide_in(&self, bytes: &[u8]) -> bool {
        ASCII_IN_LOWER_CASE.iter().any(|(lower, upper)| {
            self.finder.needle().contains(lower) && memmem::find(bytes, upper.as_bytes()).is_some()
        })
    }

    /// Whether a value of `len` bytes has room for the text.
    #[inline(always)]
    pub fn fits(&self, len: usize) -> bool {
        len >= self.finder.needle().len()
    }

    /// Whether the value of at most 12 bytes that is stored in `view` may contain the text, which
    /// [fits](Self::fits) it.
    #[inline(always)]
    pub fn may_be_inline(&self, view: u128) -> bool {
        let text = self.finder.needle();
        let len = view as u32 as usize;
        let value = view >> 32;
        self.ignores_case
            || (has_ends_of(value, text) && self.finder.find(&value.to_le_bytes()[..len]).is_some())
    }
}

/// Whether the bytes of `value` have the first and the last byte of `text` at the right distance. It
/// costs a few instructions, where a search costs a call.
#[inline(always)]
fn has_ends_of(value: u128, text: &[u8]) -> bool {
    const EACH_BYTE: u128 = u128::MAX / 0xff;
    let last = text.len() - 1;
    let first_differs = value ^ (EACH_BYTE * u128::from(text[0]));
    let last_differs = (value >> (8 * last)) ^ (EACH_BYTE * u128::from(text[last]));
    let differs = first_differs | last_differs;
    // Subtracting 1 from each byte sets a high bit that was clear only if some byte is zero.
    differs.wrapping_sub(EACH_BYTE) & !differs & (EACH_BYTE << 7) != 0
}
