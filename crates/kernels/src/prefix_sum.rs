//! Running totals.
//!
//! In scalar terms, `total += value; value = total`. Within a vector, lanes are paired, then pairs
//! of pairs, and so on; at each step the second half of a group adds the last lane of its first.

use fearless_simd::{prelude::*, u8x64};

/// A wrapping sum that runs on from one vector to the next. `V` is `S::u32s` or `S::u64s`.
#[derive(Clone, Copy, Debug)]
pub struct PrefixSum<V> {
    /// The total so far, in every lane.
    total: V,
}

impl<V> PrefixSum<V> {
    /// Starts from `total`.
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, total: V::Element) -> Self
    where
        V: SimdInt<S>,
    {
        Self { total: V::splat(simd, total) }
    }

    /// Adds `step` to each value in 64 bytes, and replaces it by the total up to and including it.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, values: u8x64<S>, step: V::Element) -> u8x64<S>
    where
        V: SimdInt<S>,
    {
        let simd = values.token();
        let mut bytes = values.to_array();
        for native in bytes.chunks_exact_mut(V::ByteVector::LEN) {
            let mut sums = V::from_bytes(V::ByteVector::from_slice(simd, native)) + step;
            sums = add_first_halves::<S, V, 4>(sums);
            sums = add_first_halves::<S, V, 8>(sums);
            sums = add_first_halves::<S, V, 16>(sums);
            sums = add_first_halves::<S, V, 32>(sums);
            (sums + self.total).to_bytes().store_slice(native);
            // Only this addition waits for the vector before.
            self.total += V::splat(simd, sums[V::LEN - 1]);
        }
        u8x64::load_array(simd, bytes)
    }
}

/// One step, on groups whose halves are `HALF` bytes long.
#[inline(always)]
fn add_first_halves<S: Simd, V: SimdInt<S>, const HALF: usize>(sums: V) -> V {
    if HALF < size_of::<V::Element>() || HALF >= V::ByteVector::LEN {
        return sums;
    }
    let sources = const { last_of_first_half(size_of::<V::Element>(), HALF) };
    let sources = V::ByteVector::from_slice(sums.token(), &sources[..V::ByteVector::LEN]);
    sums + sums.swizzle_dyn_precise(sources)
}

/// The shuffle that gives each second half the lane before it, and each first half zeros.
const fn last_of_first_half(lane: usize, half: usize) -> [u8; 64] {
    let mut sources = [0xFF; 64];
    let mut byte = 0;
    while byte < 64 {
        if half >= lane && byte / half % 2 == 1 {
            sources[byte] = (byte - byte % half - lane + byte % lane) as u8;
        }
        byte += 1;
    }
    sources
}

#[cfg(test)]
mod tests {
    use fearless_simd::{dispatch, u32x16};

    use super::*;

    #[test]
    fn totals_run_on_across_vectors_and_wrap() {
        fn sums<S: Simd>(simd: S, values: [u32; 16]) -> Vec<u32> {
            let mut sum = PrefixSum::<S::u32s>::new(simd, 7);
            let values = u32x16::load_array(simd, values).to_bytes();
            (0..2).flat_map(|_| u32x16::from_bytes(sum.advance(values, 3)).to_array()).collect()
        }
        let values = std::array::from_fn(|i| (i as u32).wrapping_mul(0x9E37_79B9));
        let naive = values.repeat(2).into_iter().scan(7u32, |total, value| {
            *total = total.wrapping_add(value).wrapping_add(3);
            Some(*total)
        });
        let naive: Vec<u32> = naive.collect();
        crate::at_every_level(|| {
            assert_eq!(dispatch!(crate::level(), simd => sums(simd, values)), naive);
        });
    }
}
