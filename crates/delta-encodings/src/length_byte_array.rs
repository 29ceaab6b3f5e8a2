//! `DELTA_LENGTH_BYTE_ARRAY`: all the lengths as `DELTA_BINARY_PACKED`, then all the bytes.
//!
//! ```
//! use lamella_delta_encodings::length_byte_array::{Decoder, encode};
//!
//! let mut bytes = Vec::new();
//! encode(["Hello", "World", "Foobar"], &mut bytes);
//!
//! let mut lengths = [0; 2];
//! let joined = Decoder::new(&bytes)?.read(&mut lengths)?;
//! assert_eq!((lengths, &bytes[joined]), ([5, 5], &b"HelloWorld"[..]));
//! # Ok::<(), lamella_delta_encodings::Error>(())
//! ```

use std::ops::Range;

use fearless_simd::dispatch;

use crate::Error;
use crate::binary_packed::{self, Integers};
pub use crate::describe::lengths_and_bytes as describe;

/// Reads byte arrays, without copying them, from bytes that it borrows or owns.
#[derive(Clone, Debug)]
pub struct Decoder<B> {
    input: B,
    arrays: Arrays,
}

impl<B: AsRef<[u8]>> Decoder<B> {
    /// Skims the lengths to find where the bytes start.
    pub fn new(input: B) -> Result<Self, Error> {
        Ok(Self { arrays: Arrays::new(input.as_ref(), 0)?, input })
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
        (0..count).step_by(scratch.len()).try_for_each(|done| {
            let len = scratch.len().min(count - done);
            self.read(&mut scratch[..len]).map(drop)
        })
    }
}

/// A decoder without its input.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arrays {
    pub lengths: Integers,
    /// Where the next value's bytes start.
    next: usize,
}

impl Arrays {
    pub fn new(input: &[u8], at: usize) -> Result<Self, Error> {
        let lengths = Integers::new(input, at)?;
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

/// Appends `values` to `out`. It goes over them twice.
///
/// Values that are already joined need only [`binary_packed::encode`] of their lengths before them.
///
/// # Panics
/// If a value has 2 GiB or more.
pub fn encode<I>(values: I, out: &mut Vec<u8>)
where
    I: IntoIterator<Item: AsRef<[u8]>, IntoIter: Clone>,
{
    let values = values.into_iter();
    let lengths: Vec<i32> = values.clone().map(|value| length(value.as_ref())).collect();
    binary_packed::encode(&lengths, out);
    out.reserve(lengths.iter().map(|&length| length as usize).sum());
    values.for_each(|value| out.extend_from_slice(value.as_ref()));
}

#[inline]
pub(crate) fn length(value: &[u8]) -> i32 {
    i32::try_from(value.len()).expect("a byte array is shorter than 2 GiB")
}
