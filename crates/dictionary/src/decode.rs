//! Reading indexes, and looking them up.

use bytemuck::Pod;
use lamella_kernels::{Bitmap, OutOfRange, fill, gather};
use lamella_rle_hybrid::{self as hybrid, BitWidth, Value};

use crate::error::Error;
use crate::set::IndexSet;

/// Indexes unpacked at a time, so that they are still in the L1 cache when they are looked up.
const BLOCK: usize = 1024;
/// A repeat this long is filled in directly.
const LONG_REPEAT: usize = 64;

/// Reads indexes, or the dictionary entries that they name.
#[derive(Clone, Debug)]
pub struct Decoder<B> {
    pub(crate) runs: hybrid::Decoder<AfterWidth<B>>,
}

/// The input without its first byte, which is the bit width.
#[derive(Clone, Debug)]
pub(crate) struct AfterWidth<B>(B);

impl<B: AsRef<[u8]>> AsRef<[u8]> for AfterWidth<B> {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        self.0.as_ref().get(1..).unwrap_or_default()
    }
}

impl<B: AsRef<[u8]>> Decoder<B> {
    /// A decoder at the first index. Empty input holds no indexes, as in a page of nulls.
    pub fn new(input: B) -> Result<Self, Error> {
        // Empty input gets width 1. At width 0 it would read as any number of zeros.
        let bits = input.as_ref().first().copied().unwrap_or(1);
        let width = match BitWidth::new(bits.into()) {
            Some(width) if bits <= 32 => width,
            _ => return Err(Error::BitWidth(bits)),
        };
        Ok(Self { runs: hybrid::Decoder::new(AfterWidth(input), width) })
    }

    /// Fills `out` with the entries of `dictionary` that the next indexes name.
    pub fn read<T: Pod>(&mut self, dictionary: &[T], out: &mut [T]) -> Result<(), Error> {
        let dictionary = bytemuck::cast_slice(dictionary);
        let out = bytemuck::cast_slice_mut(out);
        self.read_bytes(size_of::<T>(), dictionary, out, &mut [0; BLOCK])
    }

    /// Like [`read`](Self::read), for entries of `width` bytes. The indexes pass through `scratch`.
    ///
    /// # Panics
    /// If `width` is zero, `scratch` is empty, or `out` does not span a whole number of entries.
    pub fn read_bytes(
        &mut self,
        width: usize,
        dictionary: &[u8],
        mut out: &mut [u8],
        scratch: &mut [u32],
    ) -> Result<(), Error> {
        assert!(!scratch.is_empty() && out.len().is_multiple_of(width));
        let out_of_range = |index| Error::OutOfRange { index, entries: dictionary.len() / width };
        let mut left = out.len() / width;
        while left > 0 {
            let repeat = self.runs.take_repeat(LONG_REPEAT, left)?;
            let count = repeat.map_or(left.min(scratch.len()), |(_, count)| count);
            let (now, later) = out.split_at_mut(count * width);
            if let Some((index, _)) = repeat {
                let entry = dictionary.chunks_exact(width).nth(index as usize);
                fill(entry.ok_or_else(|| out_of_range(index))?, now);
            } else {
                self.runs.read(&mut scratch[..count])?;
                gather(width, dictionary, &scratch[..count], now)
                    .map_err(|OutOfRange(index)| out_of_range(index))?;
            }
            out = later;
            left -= count;
        }
        Ok(())
    }

    /// Fills `out` with the next indexes, each checked to be below `entries`.
    pub fn read_indexes(&mut self, entries: usize, out: &mut [u32]) -> Result<(), Error> {
        self.read_checked(entries, out)
    }

    /// Consumes `count` indexes, and replaces each of `positions` among them with its index. Only
    /// those are unpacked, and checked to be below `entries`.
    ///
    /// # Panics
    /// If `positions` are not in order, or one is not below `count`.
    pub fn pick_indexes(
        &mut self,
        entries: usize,
        count: usize,
        positions: &mut [u32],
    ) -> Result<(), Error> {
        self.runs.pick(count, positions)?;
        if positions.is_empty() { Ok(()) } else { check(lamella_kernels::max(positions), entries) }
    }

    fn read_checked<T>(&mut self, entries: usize, out: &mut [T]) -> Result<(), Error>
    where
        T: Value + Default + Ord + Into<u32>,
    {
        self.runs.read(out)?;
        if out.is_empty() { Ok(()) } else { check(lamella_kernels::max(out).into(), entries) }
    }

    /// Appends a bit for each of the next `count` indexes, set where it is in `set`. A long repeat
    /// is tested once. The other indexes pass through `scratch`.
    ///
    /// # Panics
    /// If `scratch` is empty.
    pub fn mark(
        &mut self,
        set: &IndexSet,
        mut count: usize,
        out: &mut Bitmap,
        scratch: &mut [u32],
    ) -> Result<(), Error> {
        assert!(!scratch.is_empty());
        let fits_bytes = self.runs.width().get() <= 8 && set.entries() <= 256;
        while count > 0 {
            let mut len = count.min(scratch.len());
            if let Some((index, repeats)) = self.runs.take_repeat(LONG_REPEAT, count)? {
                check(index, set.entries())?;
                out.push_repeated(set.contains(index), repeats);
                len = repeats;
            } else if fits_bytes {
                let bytes = &mut bytemuck::cast_slice_mut(scratch)[..len];
                self.read_checked(set.entries(), bytes)?;
                set.mark_bytes(bytes, out);
            } else {
                self.read_checked(set.entries(), &mut scratch[..len])?;
                set.mark(&scratch[..len], out);
            }
            count -= len;
        }
        Ok(())
    }

    /// Steps over `count` indexes.
    pub fn skip(&mut self, count: usize) -> Result<(), Error> {
        Ok(self.runs.skip(count)?)
    }
}

fn check(index: u32, entries: usize) -> Result<(), Error> {
    if (index as usize) < entries { Ok(()) } else { Err(Error::OutOfRange { index, entries }) }
}
