//! Packing, 64 bytes of input at a time.
//!
//! Neighbours are first joined until each of eight 64-bit lanes holds one string of bits. Each
//! string is shifted to its place within a byte, takes the end of the string before it into the
//! gap, and so owns a whole number of bytes. One shuffle then closes those bytes up.

use std::marker::PhantomData;

use bytemuck::cast_slice;
use fearless_simd::{dispatch, prelude::*, u8x64, u16x32, u64x8};

use crate::width::low_bits;
use crate::{BitWidth, Word};

/// The room that a [`Packer`] needs after the packed bytes.
pub const SLACK: usize = 64;

/// Appends the low `width` bits of each value to `out`, and fills the last byte with zeros.
///
/// # Panics
/// If `width` is more than a `T` has.
#[inline]
pub fn pack<T: Word>(values: &[T], width: BitWidth, out: &mut Vec<u8>) {
    pack_sized(cast_slice(values), size_of::<T>(), width, out);
}

/// Not generic, so that the kernels are compiled here, once, and not in each calling crate.
fn pack_sized(values: &[u8], size: usize, width: BitWidth, out: &mut Vec<u8>) {
    fn run<T: Word>(values: &[T], width: BitWidth, out: &mut Vec<u8>) {
        dispatch!(lamella_kernels::level(), simd => Packer::new(simd, width).append(values, out));
    }
    match size {
        1 => run::<u8>(values, width, out),
        2 => run::<u16>(cast_slice(values), width, out),
        4 => run::<u32>(cast_slice(values), width, out),
        _ => run::<u64>(cast_slice(values), width, out),
    }
}

/// The kernel behind [`pack`], for codecs that dispatch around a loop of their own.
#[derive(Clone, Copy, Debug)]
pub struct Packer<S: Simd, T> {
    /// The bit at which each lane's string starts.
    starts: u64x8<S>,
    shuffle: u8x64<S>,
    width: BitWidth,
    word: PhantomData<T>,
}

impl<S: Simd, T: Word> Packer<S, T> {
    const SHUFFLES_WHOLE_VECTORS: bool = S::u8s::LEN == 64;

    /// Prepares for values of `width`.
    ///
    /// # Panics
    /// If `width` is more than a `T` has.
    #[inline(always)]
    pub fn new(simd: S, width: BitWidth) -> Self {
        assert!(width.get() <= T::BITS, "the width is more than the values' type has");
        let lane_width = width.bytes_for(T::LANES);
        let lanes: u16x32<S> = u64x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]).bitcast();
        let shuffles = if Self::SHUFFLES_WHOLE_VECTORS { &CLOSE_VECTOR } else { &CLOSE_BLOCKS };
        Self {
            starts: (lanes * lane_width as u16).bitcast(),
            shuffle: u8x64::load_array_ref(simd, &shuffles[lane_width]),
            width,
            word: PhantomData,
        }
    }

    /// Appends `values` to `out`.
    #[inline(always)]
    pub fn append(&self, values: &[T], out: &mut Vec<u8>) {
        let start = out.len();
        let end = start + self.width.bytes_for(values.len());
        out.resize(end + SLACK, 0);
        self.pack(values, &mut out[start..]);
        out.truncate(end);
    }

    /// Packs `values` at the start of `out`, and may overwrite the [`SLACK`] bytes that follow.
    ///
    /// # Panics
    /// If `out` lacks that room.
    #[inline(always)]
    pub fn pack(&self, values: &[T], mut out: &mut [u8]) {
        let (vectors, rest) = cast_slice::<T, u8>(values).as_chunks::<64>();
        for vector in vectors {
            self.store(vector, &mut out[..64]);
            out = &mut out[self.width.bytes_for(T::LANES)..];
        }
        if !rest.is_empty() {
            let mut padded = [0; 64];
            padded[..rest.len()].copy_from_slice(rest);
            self.store(&padded, &mut out[..64]);
        }
    }

    #[inline(always)]
    fn store(&self, values: &[u8; 64], out: &mut [u8]) {
        let mut lanes: u64x8<S> = u8x64::load_array_ref(self.starts.token(), values).bitcast();
        let mut width = self.width.get();
        if T::BITS == 64 {
            lanes &= low_bits(width);
        }
        for span in [8, 16, 32] {
            if span >= T::BITS {
                let first = low_bits(width) * (u64::MAX / low_bits(2 * span));
                lanes = (lanes & first) | ((lanes & (first << span)) >> (span - width));
                width *= 2;
            }
        }
        if width < 8 {
            // All eight strings fit one word.
            return out[..8].copy_from_slice(&(lanes << self.starts).reduce_sum().to_le_bytes());
        }
        let gaps = self.starts & 7;
        let ends = (lanes.shift_elements_right::<1>(0) >> 1) >> (u64::from(width - 1) - gaps);
        let owned = ((lanes << gaps) | ends).to_bytes();
        if Self::SHUFFLES_WHOLE_VECTORS {
            return owned.swizzle_dyn(self.shuffle).store_slice(out);
        }
        let closed = owned.swizzle_dyn_within_blocks(self.shuffle).to_array();
        for (index, block) in closed.as_chunks::<16>().0.iter().enumerate() {
            out[index * width as usize / 4..][..16].copy_from_slice(block);
        }
    }
}

static CLOSE_VECTOR: [[u8; 64]; 65] = closing_shuffles(8);
static CLOSE_BLOCKS: [[u8; 64]; 65] = closing_shuffles(2);

/// For each length of string, the shuffle that closes up the bytes owned by each `group` of lanes.
const fn closing_shuffles(group: usize) -> [[u8; 64]; 65] {
    let mut shuffles = [[0; 64]; 65];
    let mut entry = 0;
    while entry < 65 * 64 {
        let width = entry / 64;
        let lane = entry % 64 / 8;
        let byte = entry % 8;
        let leader = lane - lane % group;
        let place = lane * width / 8 + byte;
        // Bytes that a lane does not own are claimed again by the lanes after it.
        shuffles[width][8 * leader + place - leader * width / 8] = (lane % group * 8 + byte) as u8;
        entry += 1;
    }
    shuffles
}
