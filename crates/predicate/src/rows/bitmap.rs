//! From a test of a value to a bitmap.

use arrow_buffer::{BooleanBuffer, Buffer, NullBuffer};
use lamella_kernels::Bitmap;

/// A bit for each of `values`, least significant first.
#[inline(always)]
pub(super) fn test_each<T: Copy>(values: &[T], test: impl Fn(T) -> bool) -> Vec<u64> {
    let mut passes = Bitmap::default();
    lamella_kernels::test_each(values, test, &mut passes);
    passes.into_words()
}

/// Clears each set bit whose row fails the slower, exact `test`.
#[inline]
pub(super) fn confirm(mut words: Vec<u64>, mut test: impl FnMut(usize) -> bool) -> Vec<u64> {
    for (index, word) in words.iter_mut().enumerate() {
        let mut unchecked = *word;
        while unchecked != 0 {
            let bit = unchecked.trailing_zeros() as usize;
            *word ^= u64::from(!test(index * 64 + bit)) << bit;
            unchecked &= unchecked - 1;
        }
    }
    words
}

/// Sets in `words` each bit that is set in `others`.
pub(super) fn unite(mut words: Vec<u64>, others: Vec<u64>) -> Vec<u64> {
    for (word, other) in words.iter_mut().zip(others) {
        *word |= other;
    }
    words
}

/// The first `len` bits of `words`, inverted if `invert`.
pub(super) fn finish(mut words: Vec<u64>, len: usize, invert: bool) -> BooleanBuffer {
    if invert {
        for word in &mut words {
            *word = !*word;
        }
    }
    BooleanBuffer::new(Buffer::from_vec(words), 0, len)
}

pub(crate) fn constant(value: bool, len: usize) -> BooleanBuffer {
    if value { BooleanBuffer::new_set(len) } else { BooleanBuffer::new_unset(len) }
}

/// Sets the bit of each null row to `keeps_nulls`.
pub(crate) fn with_nulls(
    passes: BooleanBuffer,
    nulls: Option<&NullBuffer>,
    keeps_nulls: bool,
) -> BooleanBuffer {
    match nulls {
        None => passes,
        Some(nulls) if keeps_nulls => &passes | &!nulls.inner(),
        Some(nulls) => &passes & nulls.inner(),
    }
}
