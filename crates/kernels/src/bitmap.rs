//! A growing run of bits.

use std::collections::TryReserveError;

use fearless_simd::{Simd, dispatch};

use crate::{Bits, level};

/// Zero words kept past the last bit, so that appending and reading need no special last step.
const SLACK: usize = 2;

/// Bits that can be appended to in bulk, least significant first, as Arrow keeps validity.
#[derive(Clone, Debug, Default)]
pub struct Bitmap {
    /// Zero from bit `len` on.
    words: Vec<u64>,
    len: usize,
}

impl Bitmap {
    /// An empty bitmap with room for `bits`.
    pub fn with_capacity(bits: usize) -> Self {
        Self { words: Vec::with_capacity(bits.div_ceil(64) + SLACK), len: 0 }
    }

    /// Makes room for `bits` in all, unless the allocator refuses.
    #[inline]
    pub fn try_reserve(&mut self, bits: usize) -> Result<(), TryReserveError> {
        self.words.try_reserve((bits.div_ceil(64) + SLACK).saturating_sub(self.words.len()))
    }

    /// The number of bits.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no bits.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// All the bits.
    #[inline]
    pub fn bits(&self) -> Bits<'_> {
        Bits::new(bytemuck::cast_slice(&self.words), 0..self.len)
    }

    /// The words that hold the bits, with zeros after them.
    pub fn into_words(self) -> Vec<u64> {
        self.words
    }

    /// Removes every bit and keeps the memory.
    #[inline]
    pub fn clear(&mut self) -> &mut Self {
        self.words.clear();
        self.len = 0;
        self
    }

    /// Appends `count` zeros. Returns all the words and the position of the first new bit, so that
    /// the caller can set some of the new bits.
    #[inline]
    pub fn grow(&mut self, count: usize) -> (&mut [u64], usize) {
        let at = self.len;
        self.len += count;
        self.words.resize(self.len.div_ceil(64) + SLACK, 0);
        (&mut self.words, at)
    }

    /// Appends `count` ones.
    pub fn push_ones(&mut self, count: usize) {
        let (words, at) = self.grow(count);
        let first = at / 64;
        let last = (at + count) / 64;
        words[first] |= u64::MAX << (at % 64);
        words[first + 1..=last].fill(u64::MAX);
        words[last] &= (1 << ((at + count) % 64)) - 1;
    }

    /// Appends `bit`, `count` times.
    #[inline]
    pub fn push_repeated(&mut self, bit: bool, count: usize) {
        if bit {
            self.push_ones(count);
        } else {
            self.grow(count);
        }
    }

    /// Appends `bits`.
    pub fn extend(&mut self, bits: Bits<'_>) {
        let mut writer = self.writer(bits.len());
        let (whole, rest) = bits.split_aligned();
        writer.push_words(whole.iter().map(|&word| u64::from_le_bytes(word)));
        writer.push_words(rest.words());
    }

    /// Appends those of `bits` at which `mask` is set.
    ///
    /// # Panics
    /// If their lengths differ.
    pub fn extend_selected(&mut self, bits: Bits<'_>, mask: Bits<'_>) {
        assert_eq!(bits.len(), mask.len());
        let mut writer = self.writer(mask.count_ones());
        let whole_bits = bits.split_aligned().0;
        let whole_masks = mask.split_aligned().0;
        let rest = whole_bits.len().min(whole_masks.len()) * 64..bits.len();
        dispatch!(level(), simd => {
            for (&word, &mask) in whole_bits.iter().zip(whole_masks) {
                let word = u64::from_le_bytes(word);
                let mask = u64::from_le_bytes(mask);
                writer.push(extract(simd, word, mask), mask.count_ones() as usize);
            }
            let mut masks = mask.slice(rest.clone()).words();
            for word in bits.slice(rest).words() {
                let mask = masks.next().unwrap_or(0);
                writer.push(extract(simd, word, mask), mask.count_ones() as usize);
            }
        });
    }

    /// Appends a bit for each of `mask`: the next of `bits` where that is set, and zero elsewhere.
    ///
    /// # Panics
    /// If there are too few `bits`.
    pub fn extend_scattered(&mut self, bits: Bits<'_>, mask: Bits<'_>) {
        let mut writer = self.writer(mask.len());
        dispatch!(level(), simd => {
            let mut at = 0;
            for mask in mask.words() {
                let next = bits.slice(at..bits.len()).words().next().unwrap_or(0);
                writer.push(deposit(simd, next, mask), 64);
                at += mask.count_ones() as usize;
            }
            assert!(at <= bits.len());
        });
    }

    /// Appends a bit for each of `starts`. Where that is set, the next of `values` begins, and it
    /// is repeated until the next start. Bits before the first start are `before`.
    ///
    /// # Panics
    /// If there are fewer values than starts.
    pub fn extend_repeated(&mut self, values: Bits<'_>, starts: Bits<'_>, before: bool) {
        let mut writer = self.writer(starts.len());
        let mut current = before;
        let mut next = 0;
        let mut left = starts.len();
        for mut starts in starts.words() {
            let mut word = if current { u64::MAX } else { 0 };
            while starts != 0 {
                let changes = values.get(next) != current;
                word ^= u64::from(changes).wrapping_neg() << starts.trailing_zeros();
                current ^= changes;
                next += 1;
                starts &= starts - 1;
            }
            let count = left.min(64);
            writer.push(word & u64::MAX >> (64 - count), count);
            left -= count;
        }
    }

    /// Flips every bit.
    pub fn invert(&mut self) {
        let (whole, rest) = self.words.split_at_mut(self.len / 64);
        for word in whole {
            *word = !*word;
        }
        if let Some(last) = rest.first_mut() {
            *last ^= (1 << (self.len % 64)) - 1;
        }
    }

    /// Clears each bit that is not set in `mask`.
    ///
    /// # Panics
    /// If their lengths differ.
    pub fn intersect(&mut self, mask: Bits<'_>) {
        assert_eq!(self.len, mask.len());
        let (whole, rest) = mask.split_aligned();
        let (first, later) = self.words.split_at_mut(whole.len());
        for (word, &mask) in first.iter_mut().zip(whole) {
            *word &= u64::from_le_bytes(mask);
        }
        for (word, mask) in later.iter_mut().zip(rest.words()) {
            *word &= mask;
        }
    }

    #[inline(always)]
    pub(crate) fn writer(&mut self, count: usize) -> Writer<'_> {
        let (words, at) = self.grow(count);
        Writer { partial: words[at / 64], words, at }
    }
}

impl FromIterator<bool> for Bitmap {
    fn from_iter<I: IntoIterator<Item = bool>>(bits: I) -> Self {
        let mut bitmap = Self::default();
        for bit in bits {
            bitmap.writer(1).push(bit.into(), 1);
        }
        bitmap
    }
}

/// Fills in the bits that [`Bitmap::grow`] added.
pub(crate) struct Writer<'a> {
    words: &'a mut [u64],
    /// The word that holds bit `at`, kept here so that each push need not wait for the last store.
    partial: u64,
    at: usize,
}

impl Writer<'_> {
    /// Writes whole words.
    #[inline(always)]
    pub(crate) fn push_words(&mut self, words: impl Iterator<Item = u64>) {
        let shift = self.at % 64;
        for (slot, word) in self.words[self.at / 64..].iter_mut().zip(words) {
            *slot = self.partial | word << shift;
            self.partial = word >> 1 >> (63 - shift);
            self.at += 64;
        }
        self.words[self.at / 64] = self.partial;
    }

    /// Writes `count` bits, given as a word that is zero above them.
    #[inline(always)]
    pub(crate) fn push(&mut self, word: u64, count: usize) {
        let index = self.at / 64;
        let shift = self.at % 64;
        let wide = u128::from(word) << shift;
        let low = self.partial | wide as u64;
        let high = (wide >> 64) as u64;
        self.words[index..index + 2].copy_from_slice(&[low, high]);
        self.partial = if shift + count >= 64 { high } else { low };
        self.at += count;
    }
}

/// The bits of `word` at which `mask` is set, moved to the low end.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
fn extract<S: Simd>(simd: S, word: u64, mask: u64) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn pext(_avx2: Avx2, word: u64, mask: u64) -> u64 {
                core::arch::x86_64::_pext_u64(word, mask)
            }
        );
        return pext(avx2, word, mask);
    }
    // Move one run of the mask at a time.
    let mut packed = 0;
    let mut filled = 0;
    let mut mask = mask;
    while mask != 0 {
        let run = mask & !mask.wrapping_add(mask & mask.wrapping_neg());
        packed |= (word & run) >> mask.trailing_zeros() << filled;
        filled += run.count_ones();
        mask ^= run;
    }
    packed
}

/// The low bits of `word`, moved to where `mask` is set.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
fn deposit<S: Simd>(simd: S, mut word: u64, mut mask: u64) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn pdep(_avx2: Avx2, word: u64, mask: u64) -> u64 {
                core::arch::x86_64::_pdep_u64(word, mask)
            }
        );
        return pdep(avx2, word, mask);
    }
    let mut spread = 0;
    while mask != 0 {
        let run = mask & !mask.wrapping_add(mask & mask.wrapping_neg());
        spread |= word << mask.trailing_zeros() & run;
        word = word.unbounded_shr(run.count_ones());
        mask ^= run;
    }
    spread
}
