//! The one loop that turns a test of a value into a bitmap.

use arrow_buffer::{BooleanBuffer, Buffer};
use fearless_simd::{dispatch, prelude::*, u8x64};

/// A bit for each of `values`, least significant first.
///
/// A test with no branches becomes vector compares. Its outcomes go to 64 bytes, which one more
/// compare squeezes into a word.
#[inline(always)]
pub(super) fn test_each<T: Copy>(values: &[T], test: impl Fn(T) -> bool) -> Vec<u64> {
    let mut words = vec![0; values.len().div_ceil(64)];
    dispatch!(lamella_kernels::level(), simd => fill(simd, values, &test, &mut words));
    words
}

#[inline(always)]
fn fill<S: Simd, T: Copy>(simd: S, values: &[T], test: &impl Fn(T) -> bool, words: &mut [u64]) {
    let (blocks, tail) = values.as_chunks::<64>();
    for (word, block) in words.iter_mut().zip(blocks) {
        let mut outcomes = [0; 64];
        for (outcome, &value) in outcomes.iter_mut().zip(block) {
            *outcome = u8::from(test(value));
        }
        *word = u8x64::from_slice(simd, &outcomes).simd_gt(0).to_bitmask();
    }
    if let Some(word) = words.get_mut(blocks.len()) {
        *word = tail.iter().rfold(0, |word, &value| word << 1 | u64::from(test(value)));
    }
}

/// Clears each set bit whose row fails the slower, exact `test`.
#[inline]
pub(super) fn confirm(mut words: Vec<u64>, test: impl Fn(usize) -> bool) -> Vec<u64> {
    for (index, word) in words.iter_mut().enumerate() {
        let mut left = *word;
        while left != 0 {
            let bit = left.trailing_zeros() as usize;
            *word ^= u64::from(!test(index * 64 + bit)) << bit;
            left &= left - 1;
        }
    }
    words
}

/// The first `len` bits of `words`, inverted if `invert`.
pub(super) fn finish(mut words: Vec<u64>, len: usize, invert: bool) -> BooleanBuffer {
    for word in &mut words {
        *word = (if invert { !*word } else { *word }).to_le();
    }
    BooleanBuffer::new(Buffer::from_vec(words), 0, len)
}

pub(crate) fn constant(value: bool, len: usize) -> BooleanBuffer {
    if value { BooleanBuffer::new_set(len) } else { BooleanBuffer::new_unset(len) }
}
