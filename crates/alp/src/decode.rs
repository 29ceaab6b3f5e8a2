use bytemuck::cast_slice_mut;
use fearless_simd::{dispatch, prelude::*};

use crate::Value;
use crate::error::Error;
use crate::fields::{check, field};
use crate::float::Float;
use crate::vector::Vector;

/// The size of the page's header. The offsets follow it, and count from its end.
pub(crate) const HEADER_LEN: usize = 7;

/// Reads floats from bytes that it borrows or owns.
#[derive(Clone, Debug)]
pub struct Decoder<B> {
    input: B,
    header: Header,
    next: usize,
}

impl<B: AsRef<[u8]>> Decoder<B> {
    /// Reads the header.
    pub fn new(input: B) -> Result<Self, Error> {
        Ok(Self { header: Header::parse(input.as_ref())?, input, next: 0 })
    }

    /// The number of values not yet read or skipped, according to the header.
    pub fn remaining(&self) -> usize {
        self.header.len - self.next
    }

    /// Fills `out` with the next values. `T` must be the type that was encoded, which the bytes
    /// do not tell.
    #[inline]
    pub fn read<T: Value>(&mut self, out: &mut [T]) -> Result<(), Error> {
        let first = self.next;
        self.skip(out.len())?;
        let body = self.input.as_ref().get(HEADER_LEN..).unwrap_or_default();
        match size_of::<T>() {
            4 => self.header.read_f32(body, first, cast_slice_mut(out)),
            _ => self.header.read_f64(body, first, cast_slice_mut(out)),
        }
    }

    /// Steps over `count` values, in constant time.
    pub fn skip(&mut self, count: usize) -> Result<(), Error> {
        if count > self.remaining() {
            return Err(Error::Truncated);
        }
        self.next += count;
        Ok(())
    }
}

/// What the header of a page says.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Header {
    pub len: usize,
    pub log_vector_size: u8,
}

impl Header {
    /// Reads the header. A page of nulls may have no bytes at all, and then has no values.
    pub fn parse(mut input: &[u8]) -> Result<Self, Error> {
        if input.is_empty() {
            return Ok(Self { len: 0, log_vector_size: 0 });
        }
        let [mode, integers, log_vector_size] = field::<[u8; 3]>(&mut input)?;
        if (mode, integers) != (0, 0) {
            return Err(Error::Unsupported { mode, integers });
        }
        let len: i32 = field(&mut input)?;
        check("log2 of the vector size", log_vector_size, (3..=15).contains(&log_vector_size))?;
        check("number of values", len, len >= 0)?;
        Ok(Self { len: len as usize, log_vector_size })
    }

    fn read_f32(self, body: &[u8], first: usize, out: &mut [f32]) -> Result<(), Error> {
        dispatch!(lamella_kernels::level(), simd => self.read(simd, body, first, out))
    }

    fn read_f64(self, body: &[u8], first: usize, out: &mut [f64]) -> Result<(), Error> {
        dispatch!(lamella_kernels::level(), simd => self.read(simd, body, first, out))
    }

    #[inline(always)]
    fn read<S: Simd, T: Float>(
        self,
        simd: S,
        body: &[u8],
        mut next: usize,
        mut out: &mut [T],
    ) -> Result<(), Error> {
        while !out.is_empty() {
            let index = next >> self.log_vector_size;
            let start = index << self.log_vector_size;
            let offset: u32 = field(&mut body.get(4 * index..).unwrap_or_default())?;
            let bytes = body.get(offset as usize..).ok_or(Error::Truncated)?;
            let vector = Vector::parse(bytes, (self.len - start).min(1 << self.log_vector_size))?;
            let len = out.len().min(start + vector.len - next);
            vector.read(simd, next - start, &mut out[..len])?;
            next += len;
            out = &mut out[len..];
        }
        Ok(())
    }
}
