//! A borrowed run of bits.

use std::ops::Range;

use fearless_simd::dispatch;

use crate::level;

/// The places past the last position that [`Bits::positions`] needs.
pub const POSITIONS_SLACK: usize = 3;

/// Bits in a byte slice, least significant first, starting at any bit.
#[derive(Clone, Copy, Debug)]
pub struct Bits<'a> {
    bytes: &'a [u8],
    start: usize,
    len: usize,
}

impl<'a> Bits<'a> {
    /// The bits `range` of `bytes`.
    ///
    /// # Panics
    /// If `bytes` is too short.
    #[inline]
    pub fn new(bytes: &'a [u8], range: Range<usize>) -> Self {
        assert!(range.start <= range.end && range.end.div_ceil(8) <= bytes.len());
        Self { bytes, start: range.start, len: range.len() }
    }

    /// The number of bits.
    #[inline]
    pub fn len(self) -> usize {
        self.len
    }

    /// Whether there are no bits.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// A part of these bits.
    ///
    /// # Panics
    /// If `range` reaches past the end.
    #[inline]
    pub fn slice(self, range: Range<usize>) -> Self {
        assert!(range.start <= range.end && range.end <= self.len);
        Self { bytes: self.bytes, start: self.start + range.start, len: range.len() }
    }

    /// The bit at `index`.
    ///
    /// # Panics
    /// If `index` is past the end.
    #[inline]
    pub fn get(self, index: usize) -> bool {
        assert!(index < self.len);
        let bit = self.start + index;
        self.bytes[bit / 8] >> (bit % 8) & 1 == 1
    }

    /// The bits one by one.
    pub fn iter(self) -> impl Iterator<Item = bool> {
        (0..self.len).map(move |index| self.get(index))
    }

    /// The bits 64 at a time. The last word is padded with zeros.
    #[inline(always)]
    pub fn words(self) -> Words<'a> {
        Words(self)
    }

    /// The whole words at the start, if they begin on a byte and so need no shift, and the rest.
    #[inline(always)]
    pub(crate) fn split_aligned(self) -> (&'a [[u8; 8]], Self) {
        let words = if self.start.is_multiple_of(8) { self.len / 64 } else { 0 };
        (&self.bytes[self.start / 8..].as_chunks().0[..words], self.slice(words * 64..self.len))
    }

    /// How many bits are set.
    pub fn count_ones(self) -> usize {
        dispatch!(level(), _ => self.count())
    }

    #[inline(always)]
    fn count(self) -> usize {
        let head = (self.start.wrapping_neg() % 8).min(self.len);
        let (whole, tail) = self.slice(head..self.len).split_aligned();
        let mut ones = self.slice(0..head).words().next().unwrap_or(0).count_ones() as usize;
        for &word in whole {
            ones += u64::from_le_bytes(word).count_ones() as usize;
        }
        ones + tail.words().next().unwrap_or(0).count_ones() as usize
    }

    /// Where the set bit with `n` set bits before it is.
    pub fn nth_one(self, n: usize) -> Option<usize> {
        dispatch!(level(), _ => self.find_nth_one(n))
    }

    #[inline(always)]
    fn find_nth_one(self, n: usize) -> Option<usize> {
        /// Long stretches are counted in bulk, and only the one with the bit is searched.
        const STRETCH: usize = 2048;
        let mut left = n;
        let mut at = 0;
        while left > 0 && at + STRETCH <= self.len {
            let Some(fewer) = left.checked_sub(self.slice(at..at + STRETCH).count()) else { break };
            left = fewer;
            at += STRETCH;
        }
        for mut word in self.slice(at..self.len).words() {
            let ones = word.count_ones() as usize;
            if left < ones {
                for _ in 0..left {
                    word &= word - 1;
                }
                return Some(at + word.trailing_zeros() as usize);
            }
            left -= ones;
            at += 64;
        }
        None
    }

    /// How many bits are set before the first that is not.
    pub fn leading_ones(self) -> usize {
        let whole = self.words().take_while(|&word| word == u64::MAX).count();
        whole * 64 + self.words().nth(whole).map_or(0, |word| word.trailing_ones() as usize)
    }

    /// Where the first set bit is.
    #[inline]
    pub fn first_one(self) -> Option<usize> {
        let (index, word) = self.words().enumerate().find(|&(_, word)| word != 0)?;
        Some(index * 64 + word.trailing_zeros() as usize)
    }

    /// Where the last set bit is.
    #[inline]
    pub fn last_one(self) -> Option<usize> {
        (0..self.len).step_by(64).rev().find_map(|at| {
            let word = self.slice(at..self.len).words().next()?;
            Some(at + word.checked_ilog2()? as usize)
        })
    }

    /// Writes the position of each set bit to the front of `out`, and returns their number. It is
    /// quickest where few are set, and may overwrite [`POSITIONS_SLACK`] places more.
    ///
    /// # Panics
    /// If `out` has no room for all that.
    pub fn positions(self, out: &mut [u32]) -> usize {
        dispatch!(level(), _ => self.find_positions(out))
    }

    #[inline(always)]
    fn find_positions(self, out: &mut [u32]) -> usize {
        let mut count = 0;
        for (index, mut word) in self.words().enumerate() {
            let mut at = count;
            count += word.count_ones() as usize;
            // A few are written whether they are set or not, so that most words take no branch.
            loop {
                for position in &mut out[at..][..POSITIONS_SLACK] {
                    *position = 64 * index as u32 + word.trailing_zeros();
                    word &= word.wrapping_sub(1);
                }
                if word == 0 {
                    break;
                }
                at += POSITIONS_SLACK;
            }
        }
        count
    }

    /// Calls `visit` with the position of each set bit.
    #[inline(always)]
    pub fn for_each_one(self, mut visit: impl FnMut(usize)) {
        let (whole, rest) = self.split_aligned();
        for (index, &word) in whole.iter().enumerate() {
            visit_ones(index * 64, u64::from_le_bytes(word), &mut visit);
        }
        for (index, word) in rest.words().enumerate() {
            visit_ones((whole.len() + index) * 64, word, &mut visit);
        }
    }
}

#[inline(always)]
fn visit_ones(first: usize, mut word: u64, visit: &mut impl FnMut(usize)) {
    while word != 0 {
        visit(first + word.trailing_zeros() as usize);
        word &= word - 1;
    }
}

/// The iterator of [`Bits::words`].
#[derive(Clone, Debug)]
pub struct Words<'a>(Bits<'a>);

impl Iterator for Words<'_> {
    type Item = u64;

    #[inline(always)]
    fn next(&mut self) -> Option<u64> {
        let Bits { bytes, start, len } = self.0;
        if len == 0 {
            return None;
        }
        let rest = &bytes[start / 8..];
        let wide = rest.first_chunk().map_or_else(|| padded(rest), |&all| u128::from_le_bytes(all));
        let word = (wide >> (start % 8)) as u64;
        self.0.start += 64;
        self.0.len = len.saturating_sub(64);
        Some(if len < 64 { word & ((1 << len) - 1) } else { word })
    }
}

#[cold]
fn padded(tail: &[u8]) -> u128 {
    tail.iter().rev().fold(0, |wide, &byte| wide << 8 | u128::from(byte))
}
