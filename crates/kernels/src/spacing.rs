//! Between dense values and values spaced out by a mask.

use fearless_simd::{Simd, dispatch, prelude::*};

use crate::copy::copy;
use crate::{Bits, level};

/// Bytes past the last dense value that let [`expand`] and [`compress`] use vectors to the end.
pub const SPACING_SLACK: usize = 1024;

/// Places consecutive values of `width` bytes from `dense` where `mask` is set, and zeros elsewhere.
///
/// # Panics
/// If `spaced` does not have a value for each bit, or `dense` one for each set bit.
pub fn expand(width: usize, dense: &[u8], mask: Bits<'_>, spaced: &mut [u8]) {
    assert_eq!(spaced.len(), mask.len() * width);
    let (done, mut at) = if mask.count_ones() * SPARSE < spaced.len() {
        (0, 0)
    } else {
        dispatch!(level(), simd => by_width(simd, width, mask, Expand { dense, spaced }))
    };
    let spaced = &mut spaced[done * width..];
    spaced.fill(0);
    mask.slice(done..mask.len()).for_each_one(|slot| {
        copy(&dense[at..at + width], &mut spaced[slot * width..][..width]);
        at += width;
    });
}

/// Moves the values of `width` bytes at which `mask` is set to the front of `dense`, and returns
/// their number. The rest of `dense` may be overwritten.
///
/// # Panics
/// If `spaced` does not have a value for each bit, or `dense` one for each set bit.
pub fn compress(width: usize, spaced: &[u8], mask: Bits<'_>, dense: &mut [u8]) -> usize {
    assert_eq!(spaced.len(), mask.len() * width);
    let count = mask.count_ones();
    if count * SPARSE < spaced.len() {
        pick(width, spaced, mask, dense);
        return count;
    }
    let (done, at) =
        dispatch!(level(), simd => by_width(simd, width, mask, Compress { spaced, dense }));
    pick(width, &spaced[done * width..], mask.slice(done..mask.len()), &mut dense[at..]);
    count
}

/// With less than one value in this many bytes, moving each alone beats moving vectors.
const SPARSE: usize = 192;

/// [`compress`], a value at a time.
fn pick(width: usize, spaced: &[u8], mask: Bits<'_>, dense: &mut [u8]) {
    match width {
        4 => pick_each(4, spaced, mask, dense),
        8 => pick_each(8, spaced, mask, dense),
        16 => pick_each(16, spaced, mask, dense),
        _ => pick_each(width, spaced, mask, dense),
    }
}

#[inline(always)]
fn pick_each(width: usize, spaced: &[u8], mask: Bits<'_>, dense: &mut [u8]) {
    let mut at = 0;
    mask.for_each_one(
        #[inline(always)]
        |slot| {
            copy(&spaced[slot * width..][..width], &mut dense[at..at + width]);
            at += width;
        },
    );
}

/// Moves one vector of values between a place on the spaced side and a place on the dense side.
trait Direction {
    fn dense_len(&self) -> usize;
    fn step<S: Simd, V: SimdBase<S>>(
        &mut self,
        simd: S,
        spaced: usize,
        dense: usize,
        mask: V::Mask,
    );
}

struct Expand<'a> {
    dense: &'a [u8],
    spaced: &'a mut [u8],
}

impl Direction for Expand<'_> {
    fn dense_len(&self) -> usize {
        self.dense.len()
    }

    #[inline(always)]
    fn step<S: Simd, V: SimdBase<S>>(
        &mut self,
        simd: S,
        spaced: usize,
        dense: usize,
        mask: V::Mask,
    ) {
        store(load::<S, V>(simd, self.dense, dense).expand(mask), self.spaced, spaced);
    }
}

struct Compress<'a> {
    spaced: &'a [u8],
    dense: &'a mut [u8],
}

impl Direction for Compress<'_> {
    fn dense_len(&self) -> usize {
        self.dense.len()
    }

    #[inline(always)]
    fn step<S: Simd, V: SimdBase<S>>(
        &mut self,
        simd: S,
        spaced: usize,
        dense: usize,
        mask: V::Mask,
    ) {
        store(load::<S, V>(simd, self.spaced, spaced).compress(mask), self.dense, dense);
    }
}

#[inline(always)]
fn load<S: Simd, V: SimdBase<S>>(simd: S, bytes: &[u8], at: usize) -> V {
    V::from_bytes(V::ByteVector::from_slice(simd, &bytes[at..][..V::ByteVector::LEN]))
}

#[inline(always)]
fn store<S: Simd, V: SimdBase<S>>(vector: V, bytes: &mut [u8], at: usize) {
    vector.to_bytes().store_slice(&mut bytes[at..][..V::ByteVector::LEN]);
}

/// Moves as many slots as vectors can. Returns the slots and dense bytes done.
#[inline(always)]
fn by_width<S: Simd>(
    simd: S,
    width: usize,
    mask: Bits<'_>,
    direction: impl Direction,
) -> (usize, usize) {
    match width {
        1 => by_vectors::<S, S::u8s, 1>(simd, mask, direction),
        2 => by_vectors::<S, S::u16s, 2>(simd, mask, direction),
        4 => by_vectors::<S, S::u32s, 4>(simd, mask, direction),
        8 => by_vectors::<S, S::u64s, 8>(simd, mask, direction),
        16 if S::u8s::LEN == 64 => by_vectors::<S, S::u64s, 16>(simd, mask, direction),
        _ => (0, 0),
    }
}

/// Each bit of a nibble twice, for values that take two lanes.
const DOUBLED: [u8; 16] = [
    0x00, 0x03, 0x0C, 0x0F, 0x30, 0x33, 0x3C, 0x3F, 0xC0, 0xC3, 0xCC, 0xCF, 0xF0, 0xF3, 0xFC, 0xFF,
];

#[inline(always)]
fn by_vectors<S: Simd, V: SimdBase<S>, const WIDTH: usize>(
    simd: S,
    mask: Bits<'_>,
    mut direction: impl Direction,
) -> (usize, usize) {
    let per_vector = V::ByteVector::LEN / WIDTH;
    let mut done = 0;
    let mut dense = 0;
    for word in mask.slice(0..mask.len() / 64 * 64).words() {
        if direction.dense_len() < dense + 64 * WIDTH {
            break;
        }
        for slot in (0..64).step_by(per_vector) {
            dense +=
                one_vector::<S, V, WIDTH>(simd, &mut direction, word >> slot, done + slot, dense);
        }
        done += 64;
    }
    // Near the end of either side, room is checked for each vector.
    for word in mask.slice(done..mask.len()).words() {
        for slot in (0..64).step_by(per_vector) {
            if done + per_vector > mask.len() || direction.dense_len() < dense + V::ByteVector::LEN
            {
                return (done, dense);
            }
            dense += one_vector::<S, V, WIDTH>(simd, &mut direction, word >> slot, done, dense);
            done += per_vector;
        }
    }
    (done, dense)
}

/// Moves the slots from `slot` on, by the low `bits`. Returns how many dense bytes they are.
#[inline(always)]
fn one_vector<S: Simd, V: SimdBase<S>, const WIDTH: usize>(
    simd: S,
    direction: &mut impl Direction,
    bits: u64,
    slot: usize,
    dense: usize,
) -> usize {
    let bits = bits & u64::MAX >> (64 - V::ByteVector::LEN / WIDTH);
    let lanes = if WIDTH == 16 { DOUBLED[bits as usize & 15].into() } else { bits };
    direction.step::<S, V>(simd, slot * WIDTH, dense, V::Mask::from_bitmask(simd, lanes));
    bits.count_ones() as usize * WIDTH
}
