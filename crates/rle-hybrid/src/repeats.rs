//! Finding repeats in bulk: one pass on vectors compares neighbours, and the rest is bit counting.

use bytemuck::cast_slice;
use fearless_simd::{prelude::*, u8x64, u32x16};

use crate::{Value, bitmap};

/// A bit for each value: whether there is a next value, and it is the same.
pub(crate) struct Repeats(Vec<u64>);

impl Repeats {
    #[inline(always)]
    pub fn find<S: Simd, T: Value>(simd: S, values: &[T]) -> Self {
        // The spare words let any load be a whole one.
        let mut words = vec![0; values.len().div_ceil(64) + 2];
        for (word, at) in words.iter_mut().zip((0..values.len()).step_by(64)) {
            *word = same_as_next(simd, &values[at..]);
        }
        Self(words)
    }

    /// The number of equal values from the one at `at`.
    #[inline(always)]
    pub fn len_from(&self, at: usize) -> usize {
        let mut len = 0;
        loop {
            match self.load(at + len) {
                u64::MAX => len += 64,
                same => return len + same.trailing_ones() as usize + 1,
            }
        }
    }

    /// The least number of whole groups, from `at`, that `groups` (1, 2 or 4) groups of one value
    /// follow. It is given in values, and is at most `limit`.
    #[inline(always)]
    pub fn distance_to_next(&self, at: usize, groups: usize, limit: usize) -> usize {
        const GROUP_STARTS: u64 = 0x0101_0101_0101_0101;
        let mut distance = 8;
        while distance < limit {
            // Each step lengthens the stretch of equal values that a set bit vouches for.
            let mut same = self.load(at + distance);
            same &= same >> 1;
            same &= same >> 2;
            same &= same >> 3;
            for stretch in [8, 16] {
                if 8 * groups > stretch {
                    same &= same >> (stretch - 1) & same >> stretch;
                }
            }
            if same & GROUP_STARTS != 0 {
                return limit.min(distance + (same & GROUP_STARTS).trailing_zeros() as usize);
            }
            distance += 8 * (9 - groups);
        }
        limit
    }

    #[inline(always)]
    fn load(&self, at: usize) -> u64 {
        bitmap::load(cast_slice(&self.0), at)
    }
}

/// The bits for the first 64 values.
#[inline(always)]
fn same_as_next<S: Simd, T: Value>(simd: S, values: &[T]) -> u64 {
    let Some(values) = values.first_chunk::<65>() else {
        return values.windows(2).rfold(0, |same, pair| same << 1 | u64::from(pair[0] == pair[1]));
    };
    if T::BITS == 8 {
        let values: &[u8] = cast_slice(values);
        let next = u8x64::from_slice(simd, &values[1..]);
        return u8x64::from_slice(simd, &values[..64]).simd_eq(next).to_bitmask();
    }
    let values: &[u32] = cast_slice(values);
    let mut same = 0;
    for at in [0, 16, 32, 48] {
        let next = u32x16::from_slice(simd, &values[at + 1..][..16]);
        same |= u32x16::from_slice(simd, &values[at..][..16]).simd_eq(next).to_bitmask() << at;
    }
    same
}
