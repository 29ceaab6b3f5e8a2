//! From a test of a value to a bitmap.

use arrow_buffer::{BooleanBuffer, Buffer};
use lamella_kernels::{Bitmap, Bits};

/// A bit for each of `values`, least significant first.
#[inline(always)]
pub(super) fn test_each<T: Copy>(values: &[T], test: impl Fn(T) -> bool) -> Vec<u64> {
    let mut passes = Bitmap::default();
    lamella_kernels::test_each(values, test, &mut passes);
    passes.into_words()
}

pub(super) fn bits(buffer: &BooleanBuffer) -> Bits<'_> {
    Bits::new(buffer.values(), buffer.offset()..buffer.offset() + buffer.len())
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
    if invert {
        words.iter_mut().for_each(|word| *word = !*word);
    }
    BooleanBuffer::new(Buffer::from_vec(words), 0, len)
}

pub(crate) fn constant(value: bool, len: usize) -> BooleanBuffer {
    if value { BooleanBuffer::new_set(len) } else { BooleanBuffer::new_unset(len) }
}
