use std::ops::Range;

use fearless_simd::dispatch;

use crate::binary_packed::IntegerStream;
use crate::error::Error;

/// Reads byte arrays, without copying them, from bytes that it borrows or owns.
#[derive(Clone, Debug)]
pub struct Decoder<B> {
    input: B,
    arrays: ArrayStream,
}

impl<B: AsRef<[u8]>> Decoder<B> {
    /// Skims the lengths to find where the bytes start.
    pub fn new(input: B) -> Result<Self, Error> {
        Ok(Self { arrays: ArrayStream::new(input.as_ref(), 0)?, input })
    }

    /// The input, which the ranges from [`read`](Self::read) refer to.
    pub fn input(&self) -> &B {
        &self.input
    }

    /// The number of values not yet read or skipped, according to the header.
    pub fn remaining(&self) -> usize {
        self.arrays.lengths.remaining
    }

    /// Fills `lengths` with those of the next values, and returns where in the input the values
    /// lie, one after another.
    pub fn read(&mut self, lengths: &mut [u32]) -> Result<Range<usize>, Error> {
        self.arrays.read(self.input.as_ref(), lengths)
    }

    /// Steps over `count` values.
    pub fn skip(&mut self, count: usize) -> Result<(), Error> {
        let mut scratch = [0; 512];
        for done in (0..count).step_by(scratch.len()) {
            let len = scratch.len().min(count - done);
            self.read(&mut scratch[..len])?;
        }
        Ok(())
    }
}

/// A place in a stream of byte arrays. It holds no borrow, so that a decoder can own its input.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ArrayStream {
    pub lengths: IntegerStream,
    /// Where the next value's bytes start.
    next: usize,
}

impl ArrayStream {
    pub fn new(input: &[u8], at: usize) -> Result<Self, Error> {
        let lengths = IntegerStream::new(input, at)?;
        Ok(Self { next: lengths.end(input)?, lengths })
    }

    pub fn read(&mut self, input: &[u8], lengths: &mut [u32]) -> Result<Range<usize>, Error> {
        self.lengths.read_u32(input, lengths)?;
        let total: u64 =
            dispatch!(lamella_kernels::level(), _ => lengths.iter().copied().map(u64::from).sum());
        if total > (input.len() - self.next) as u64 {
            return Err(Error::Length);
        }
        let start = self.next;
        self.next += total as usize;
        Ok(start..self.next)
    }
}
