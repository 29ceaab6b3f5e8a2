use bytemuck::cast_slice_mut;
use fearless_simd::{dispatch, prelude::*, u8x64};
use lamella_bit_packing::{BitWidth, Unpacker, WINDOW, Word};
use lamella_kernels::PrefixSum;

use super::Value;
use super::blocks::{Blocks, Header};
use crate::Error;

/// Reads integers from bytes that it borrows or owns.
#[derive(Clone, Debug)]
pub struct Decoder<B> {
    input: B,
    integers: IntegerStream,
}

impl<B: AsRef<[u8]>> Decoder<B> {
    /// Reads the header. Miniblocks may hold any multiple of 8 values.
    pub fn new(input: B) -> Result<Self, Error> {
        Ok(Self { integers: IntegerStream::new(input.as_ref(), 0)?, input })
    }

    /// The number of values not yet read or skipped, according to the header.
    pub fn remaining(&self) -> usize {
        self.integers.remaining
    }

    /// Fills `out` with the next values. Keep to one size of `T` for a stream.
    ///
    /// A 32-bit `T` gets the low bits of each value, whatever the widths of the miniblocks.
    #[inline]
    pub fn read<T: Value>(&mut self, out: &mut [T]) -> Result<(), Error> {
        match size_of::<T>() {
            4 => self.integers.read_u32(self.input.as_ref(), cast_slice_mut(out)),
            _ => self.integers.read_u64(self.input.as_ref(), cast_slice_mut(out)),
        }
    }

    /// Steps over `count` values, which still have to be summed.
    pub fn skip(&mut self, count: usize) -> Result<(), Error> {
        self.integers.skip(self.input.as_ref(), count)
    }

    /// The length of the whole stream in bytes, which is where any data after it starts.
    pub fn encoded_len(&self) -> Result<usize, Error> {
        self.integers.end(self.input.as_ref())
    }
}

/// A place in a stream of integers. It holds no borrow, so that a decoder can own its input.
#[derive(Clone, Copy, Debug)]
pub(crate) struct IntegerStream {
    pub remaining: usize,
    /// Whether `last` is the header's value, and yet to be handed out.
    at_first: bool,
    last: u64,
    blocks: Blocks,
    /// Where the current miniblock starts.
    start: usize,
    /// The width of the current miniblock.
    width: BitWidth,
    /// How many deltas the current miniblock has left.
    left: usize,
}

impl IntegerStream {
    pub fn new(input: &[u8], at: usize) -> Result<Self, Error> {
        let Header { count: remaining, first, blocks } = Header::parse(input, at)?;
        let at_first = remaining > 0;
        let last = first;
        Ok(Self { remaining, at_first, last, blocks, start: 0, width: BitWidth::ZERO, left: 0 })
    }

    /// Where in `input` the stream ends.
    pub fn end(&self, input: &[u8]) -> Result<usize, Error> {
        let deltas = self.remaining - usize::from(self.at_first);
        self.blocks.end(input, deltas.saturating_sub(self.left))
    }

    pub fn skip(&mut self, input: &[u8], count: usize) -> Result<(), Error> {
        if count > self.remaining {
            return Err(Error::Truncated);
        }
        let mut scratch = [0; 256];
        for done in (0..count).step_by(scratch.len()) {
            let len = scratch.len().min(count - done);
            self.read_u64(input, &mut scratch[..len])?;
        }
        Ok(())
    }

    pub fn read_u32(&mut self, input: &[u8], out: &mut [u32]) -> Result<(), Error> {
        dispatch!(lamella_kernels::level(), simd => self.read(simd, input, out))
    }

    pub fn read_u64(&mut self, input: &[u8], out: &mut [u64]) -> Result<(), Error> {
        dispatch!(lamella_kernels::level(), simd => self.read(simd, input, out))
    }

    #[inline(always)]
    fn read<S: Simd, T: Word + SimdIntElement>(
        &mut self,
        simd: S,
        input: &[u8],
        mut out: &mut [T],
    ) -> Result<(), Error> {
        // Working on a copy lets the compiler keep the fields in registers.
        let mut this = *self;
        this.remaining = this.remaining.checked_sub(out.len()).ok_or(Error::Truncated)?;
        if this.at_first && !out.is_empty() {
            out[0] = T::truncate(this.last);
            this.at_first = false;
            out = &mut out[1..];
        }
        while !out.is_empty() {
            if this.left == 0 {
                let len = this.read_whole_miniblocks(simd, input, out)?;
                out = &mut out[len..];
            }
            if this.left > 0 && !out.is_empty() {
                let len = this.read_part(simd, input, out)?;
                out = &mut out[len..];
            }
        }
        *self = this;
        Ok(())
    }

    /// Reads miniblocks for as long as they are whole vectors, far from the end of the input, and
    /// wanted in full. Leaves the first that is not as the current one. Returns the number of values.
    #[inline(always)]
    fn read_whole_miniblocks<S: Simd, T: Word + SimdIntElement>(
        &mut self,
        simd: S,
        input: &[u8],
        out: &mut [T],
    ) -> Result<usize, Error> {
        let len = self.blocks.miniblock_len;
        let mut sum = PrefixSum::<T::Native<S>>::new(simd, T::truncate(self.last));
        let mut done = 0;
        while done < out.len() {
            let (start, width) = self.blocks.next_miniblock(input)?;
            let step = T::truncate(self.blocks.min_delta);
            let room = out.get_mut(done..done + len).filter(|_| len.is_multiple_of(T::LANES));
            let vectors = room.map(|room| cast_slice_mut::<T, u8>(room).as_chunks_mut().0);
            let has_slack = self.blocks.next < input.len().saturating_sub(WINDOW);
            match vectors {
                Some(vectors) if width == BitWidth::ZERO => {
                    for vector in vectors {
                        sum.advance(u8x64::splat(simd, 0), step).store_array(vector);
                    }
                }
                Some(vectors) if has_slack && width.check::<T>().is_ok() => {
                    let unpacker = Unpacker::<S, T>::new(simd, width, 0);
                    let mut bytes = &input[start..];
                    for vector in vectors {
                        let window = bytes.first_chunk().ok_or(Error::Truncated)?;
                        sum.advance(unpacker.vector(window), step).store_array(vector);
                        bytes = &bytes[unpacker.stride()..];
                    }
                }
                _ => {
                    self.start = start;
                    self.width = width;
                    self.left = len;
                    break;
                }
            }
            done += len;
        }
        self.last = out[..done].last().map_or(self.last, |&last| last.into());
        Ok(done)
    }

    /// Reads as much of the current miniblock as `out` holds. Returns the number of values.
    #[inline(always)]
    fn read_part<S: Simd, T: Word + SimdIntElement>(
        &mut self,
        simd: S,
        input: &[u8],
        out: &mut [T],
    ) -> Result<usize, Error> {
        let width = self.width;
        let len = self.left.min(out.len());
        let first = self.blocks.miniblock_len - self.left;
        let step = self.blocks.min_delta;
        let bytes = input.get(self.start..);
        let bytes = bytes.filter(|bytes| width.bytes_for(first + len) <= bytes.len());
        let bytes = bytes.ok_or(Error::Truncated)?;
        if width.check::<T>().is_ok() {
            let mut sum = PrefixSum::<T::Native<S>>::new(simd, T::truncate(self.last));
            let (byte, bit) = width.locate(first);
            Unpacker::new(simd, width, bit).unpack(
                &bytes[byte..],
                out,
                len,
                #[inline(always)]
                |deltas| sum.advance(deltas, T::truncate(step)),
            );
        } else {
            sum_wide(bytes, width, first, step, self.last, &mut out[..len])?;
        }
        self.last = out[len - 1].into();
        self.left -= len;
        Ok(len)
    }
}

/// Sums a miniblock that is wider than its values. Some writers take the differences of 32-bit
/// values without wrapping, and so need 33 bits.
#[cold]
fn sum_wide<T: Word>(
    bytes: &[u8],
    width: BitWidth,
    first: usize,
    min_delta: u64,
    mut last: u64,
    out: &mut [T],
) -> Result<(), Error> {
    let mut deltas = [0u64; 64];
    for (out, first) in out.chunks_mut(deltas.len()).zip((first..).step_by(deltas.len())) {
        let deltas = &mut deltas[..out.len()];
        lamella_bit_packing::unpack(bytes, width, first, deltas).or(Err(Error::Truncated))?;
        for (value, delta) in out.iter_mut().zip(deltas) {
            last = last.wrapping_add(delta.wrapping_add(min_delta));
            *value = T::truncate(last);
        }
    }
    Ok(())
}
