//! Unpacking, 64 bytes of output at a time.
//!
//! In scalar terms, value `i` starts at bit `i * width`: load the word at that bit's byte, shift
//! the odd bits away, and mask. On vectors one shuffle does the loads of all lanes. Lanes are 32 or
//! 64 bits wide; narrower values are unpacked two or four to a lane, and then spread apart.

use std::marker::PhantomData;

use bytemuck::cast_slice_mut;
use fearless_simd::{dispatch, prelude::*, u8x16, u8x64, u16x32, u32x16, u64x8};

use crate::width::low_bits;
use crate::{BitWidth, Error, Word};

/// The bytes that unpacking one vector may look at: 64, and one for a value that straddles them.
pub const WINDOW: usize = 65;

/// Fills `out` with the values packed in `bytes`, starting from the one at index `first`.
///
/// Only the bytes that those values occupy need be there.
#[inline]
pub fn unpack<T: Word>(
    bytes: &[u8],
    width: BitWidth,
    first: usize,
    out: &mut [T],
) -> Result<(), Error> {
    width.check::<T>()?;
    if width.bytes_for(first.saturating_add(out.len())) > bytes.len() {
        return Err(Error::Truncated);
    }
    let (byte, bit) = width.locate(first);
    unpack_sized(&bytes[byte..], width, bit, size_of::<T>(), cast_slice_mut(out));
    Ok(())
}

/// Not generic, so that the kernels are compiled here, once, and not in each calling crate.
fn unpack_sized(bytes: &[u8], width: BitWidth, bit: u32, size: usize, out: &mut [u8]) {
    fn run<T: Word>(bytes: &[u8], width: BitWidth, bit: u32, out: &mut [T]) {
        let len = out.len();
        dispatch!(lamella_kernels::level(), simd => {
            Unpacker::new(simd, width, bit).unpack(bytes, out, len, |values| values);
        });
    }
    match size {
        1 => run::<u8>(bytes, width, bit, out),
        2 => run::<u16>(bytes, width, bit, cast_slice_mut(out)),
        4 => run::<u32>(bytes, width, bit, cast_slice_mut(out)),
        _ => run::<u64>(bytes, width, bit, cast_slice_mut(out)),
    }
}

/// The kernel behind [`unpack`], for codecs that dispatch around a loop of their own.
#[derive(Clone, Copy, Debug)]
pub struct Unpacker<S: Simd, T> {
    /// For each output byte, the input byte that it is loaded from.
    shuffle: u8x64<S>,
    /// For each lane, the bits in its first byte that belong to the value before.
    shifts: u8x64<S>,
    /// Where each 16-byte block is loaded from, on CPUs that shuffle only within such blocks.
    blocks: [usize; 4],
    width: u32,
    word: PhantomData<T>,
}

impl<S: Simd, T: Word> Unpacker<S, T> {
    const LANE_BYTES: usize = if T::BITS == 64 { 8 } else { 4 };
    const PER_LANE: u32 = (Self::LANE_BYTES / size_of::<T>()) as u32;
    const SHUFFLES_WHOLE_VECTORS: bool = S::u8s::LEN == 64;

    /// Prepares for values of `width`, which must fit a `T`, that start at `bit` (0 to 7) of their
    /// first byte.
    #[inline(always)]
    pub fn new(simd: S, width: BitWidth, bit: u32) -> Self {
        let width = width.get().min(T::BITS);
        let lane_width = (width * Self::PER_LANE) as usize;
        let Layout { lane, first_byte, byte } = const { Layout::new(Self::LANE_BYTES) };

        let lane: u16x32<S> = u8x64::load_array(simd, lane).bitcast();
        let starts = lane * lane_width as u16 + bit as u16;
        let start_bytes = (starts >> 3).to_bytes();
        let mut shuffle = start_bytes.swizzle_dyn_within_blocks(first_byte);
        if !Self::SHUFFLES_WHOLE_VECTORS {
            shuffle -= start_bytes.swizzle_dyn_within_blocks(0);
        }
        let block_width = 16 / Self::LANE_BYTES * lane_width;
        let block = |index: usize| (index * block_width + bit as usize % 8) / 8;
        Self {
            shuffle: shuffle + u8x64::load_array(simd, byte),
            shifts: starts.to_bytes() & Self::splat(simd, 7),
            blocks: [0, block(1), block(2), block(3)],
            width,
            word: PhantomData,
        }
    }

    /// The number of input bytes that one vector of values takes.
    #[inline(always)]
    pub fn stride(&self) -> usize {
        T::LANES / 8 * self.width as usize
    }

    /// Unpacks `len` values, passes each vector of them through `map`, and stores them in `out`.
    ///
    /// Whole vectors are stored where there is room, so the rest of `out` may be overwritten.
    /// Bytes past the end of `bytes` read as zeros.
    #[inline(always)]
    pub fn unpack(
        &self,
        bytes: &[u8],
        out: &mut [T],
        len: usize,
        mut map: impl FnMut(u8x64<S>) -> u8x64<S>,
    ) {
        let mut spare = None;
        let mut windows = Windows { bytes, stride: self.stride(), spare: Some(&mut spare) };
        let size = len * size_of::<T>();
        let (vectors, rest) = cast_slice_mut::<T, u8>(out).as_chunks_mut::<64>();
        let whole = size.div_ceil(64).min(vectors.len());
        for vector in &mut vectors[..whole] {
            map(self.vector(windows.next())).store_array(vector);
        }
        if size > whole * 64 {
            let last = map(self.vector(windows.next())).to_array();
            rest[..size % 64].copy_from_slice(&last[..size % 64]);
        }
    }

    /// The first [`Word::LANES`] values of `window`.
    #[inline(always)]
    pub fn vector(&self, window: &[u8; WINDOW]) -> u8x64<S> {
        let simd = self.shuffle.token();
        let lane_width = self.width * Self::PER_LANE;
        // A wide value that starts late in its byte ends beyond the lane. The same shuffle of the
        // input one byte on brings in its end.
        let straddles = lane_width + 7 > 8 * Self::LANE_BYTES as u32;
        if T::BITS == 64 {
            let shifts: u64x8<S> = self.shifts.bitcast();
            let mut lanes = self.load(window).bitcast::<u64x8<S>>() >> shifts;
            if straddles {
                lanes |= self.load(&window[1..]).bitcast::<u64x8<S>>() << (8 - shifts);
            }
            return lanes.to_bytes() & Self::splat(simd, low_bits(self.width));
        }
        let shifts: u32x16<S> = self.shifts.bitcast();
        let mut lanes = self.load(window).bitcast::<u32x16<S>>() >> shifts;
        if straddles {
            lanes |= self.load(&window[1..]).bitcast::<u32x16<S>>() << (8 - shifts);
        }
        match T::BITS {
            8 => spread(spread(lanes, 2 * self.width, 16), self.width, 8),
            16 => spread(lanes, self.width, 16),
            _ => lanes & low_bits(self.width) as u32,
        }
        .to_bytes()
    }

    #[inline(always)]
    fn load(&self, bytes: &[u8]) -> u8x64<S> {
        let simd = self.shuffle.token();
        if Self::SHUFFLES_WHOLE_VECTORS {
            return u8x64::from_slice(simd, &bytes[..64]).swizzle_dyn(self.shuffle);
        }
        let [a, b, c, d] = self.blocks;
        let low = block(simd, bytes, a).combine(block(simd, bytes, b));
        let high = block(simd, bytes, c).combine(block(simd, bytes, d));
        low.combine(high).swizzle_dyn_within_blocks(self.shuffle)
    }

    #[inline(always)]
    fn splat(simd: S, lane: u64) -> u8x64<S> {
        match T::BITS {
            64 => u64x8::splat(simd, lane).to_bytes(),
            _ => u32x16::splat(simd, lane as u32).to_bytes(),
        }
    }
}

#[inline(always)]
fn block<S: Simd>(simd: S, bytes: &[u8], at: usize) -> u8x16<S> {
    // No block starts after byte 48; saying so spares the bounds check.
    u8x16::from_slice(simd, &bytes[at.min(48)..][..16])
}

/// Moves the second of each two adjacent values of `width` bits to start `span` bits after the first.
#[inline(always)]
fn spread<S: Simd>(pairs: u32x16<S>, width: u32, span: u32) -> u32x16<S> {
    let first = low_bits(width) as u32 * if span == 8 { 0x0001_0001 } else { 1 };
    (pairs & first) | ((pairs << (span - width)) & (first << span))
}

/// For each byte of a vector, its place among lanes of one size.
struct Layout {
    /// The lane's number in its first byte, else zero.
    lane: [u8; 64],
    /// Where the lane starts in its 16-byte block.
    first_byte: [u8; 64],
    /// The byte's place in its lane.
    byte: [u8; 64],
}

impl Layout {
    const fn new(size: usize) -> Self {
        let mut layout = Self { lane: [0; 64], first_byte: [0; 64], byte: [0; 64] };
        let mut i = 0;
        while i < 64 {
            layout.lane[i - i % size] = (i / size) as u8;
            layout.first_byte[i] = (i % 16 - i % size) as u8;
            layout.byte[i] = (i % size) as u8;
            i += 1;
        }
        layout
    }
}

/// Steps through the input, and moves to a zero-padded copy of it when a window no longer fits.
struct Windows<'a> {
    bytes: &'a [u8],
    stride: usize,
    spare: Option<&'a mut Option<[u8; 2 * WINDOW]>>,
}

impl<'a> Windows<'a> {
    #[inline(always)]
    fn next(&mut self) -> &'a [u8; WINDOW] {
        loop {
            if let Some(window) = self.bytes.first_chunk() {
                self.bytes = &self.bytes[self.stride..];
                return window;
            }
            self.bytes = pad(self.bytes, self.spare.take());
        }
    }
}

#[cold]
fn pad<'a>(bytes: &[u8], spare: Option<&'a mut Option<[u8; 2 * WINDOW]>>) -> &'a [u8] {
    let Some(spare) = spare else { return &[0; 2 * WINDOW] };
    let padded = spare.insert([0; 2 * WINDOW]);
    padded[..bytes.len()].copy_from_slice(bytes);
    padded
}
