use bytemuck::{Pod, cast_slice_mut, pod_read_unaligned};
use fearless_simd::{dispatch, prelude::*};
use lamella_bit_packing::{BitWidth, Unpacker, Word};

use crate::float::{Float, Scale};
use crate::{Error, Value};

/// The size of the page's header. The offsets follow it, and count from its end.
pub(crate) const HEADER: usize = 7;

/// Reads floats from bytes that it borrows or owns.
#[derive(Clone, Debug)]
pub struct Decoder<B> {
    input: B,
    page: Page,
    next: usize,
}

impl<B: AsRef<[u8]>> Decoder<B> {
    /// Reads the header.
    pub fn new(input: B) -> Result<Self, Error> {
        Ok(Self { page: Page::parse(input.as_ref())?, input, next: 0 })
    }

    /// The number of values not yet read or skipped, according to the header.
    pub fn remaining(&self) -> usize {
        self.page.len - self.next
    }

    /// Fills `out` with the next values. `T` must be the type that was encoded, which the bytes
    /// do not tell.
    #[inline]
    pub fn read<T: Value>(&mut self, out: &mut [T]) -> Result<(), Error> {
        let first = self.next;
        self.skip(out.len())?;
        let body = self.input.as_ref().get(HEADER..).unwrap_or_default();
        match size_of::<T>() {
            4 => self.page.read_f32(body, first, cast_slice_mut(out)),
            _ => self.page.read_f64(body, first, cast_slice_mut(out)),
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

#[derive(Clone, Copy, Debug)]
pub(crate) struct Page {
    pub len: usize,
    pub log_vector_size: u8,
}

impl Page {
    /// A page of nulls may have no bytes at all, which is no values.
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
            (next, out) = (next + len, &mut out[len..]);
        }
        Ok(())
    }
}

pub(crate) struct Vector<'a, T: Float> {
    pub len: usize,
    pub scale: Scale,
    pub frame: T::Integer,
    pub width: BitWidth,
    /// The packed integers and all that follows them, which spares the unpacker its careful ending.
    pub packed: &'a [u8],
    pub positions: &'a [[u8; 2]],
    pub exceptions: &'a [u8],
}

impl<'a, T: Float> Vector<'a, T> {
    #[inline(always)]
    pub fn parse(mut bytes: &'a [u8], len: usize) -> Result<Self, Error> {
        let [exponent, factor] = field::<[u8; 2]>(&mut bytes)?;
        let count = usize::from(field::<u16>(&mut bytes)?);
        let frame = field(&mut bytes)?;
        let bits: u8 = field(&mut bytes)?;
        check("exponent", exponent, exponent <= T::MAX_EXPONENT)?;
        check("factor", factor, factor <= exponent)?;
        check("bit width", bits, u32::from(bits) <= T::Word::BITS)?;
        check("number of exceptions", count as u16, count <= len)?;
        let width = BitWidth::new(bits.into()).unwrap_or_default();
        let packed = bytes;
        take(&mut bytes, width.bytes_for(len))?;
        let positions = take(&mut bytes, 2 * count)?.as_chunks().0;
        let exceptions = take(&mut bytes, size_of::<T>() * count)?;
        let scale = Scale { exponent, factor };
        Ok(Self { len, scale, frame, width, packed, positions, exceptions })
    }

    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, first: usize, out: &mut [T]) -> Result<(), Error> {
        let (byte, bit) = self.width.locate(first);
        let len = out.len();
        Unpacker::<S, T::Word>::new(simd, self.width, bit).unpack(
            &self.packed[byte..],
            cast_slice_mut(out),
            len,
            #[inline(always)]
            |integers| T::unscale(integers, self.frame, self.scale),
        );
        // The format does not promise that positions are in order, so all are looked at.
        let exceptions = self.exceptions.chunks_exact(size_of::<T>());
        for (&position, exception) in self.positions.iter().zip(exceptions) {
            let position = u16::from_le_bytes(position);
            match out.get_mut(usize::from(position).wrapping_sub(first)) {
                Some(value) => *value = pod_read_unaligned(exception),
                None => check("exception position", position, usize::from(position) < self.len)?,
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn take<'a>(bytes: &mut &'a [u8], len: usize) -> Result<&'a [u8], Error> {
    bytes.split_off(..len).ok_or(Error::Truncated)
}

#[inline(always)]
pub(crate) fn field<T: Pod>(bytes: &mut &[u8]) -> Result<T, Error> {
    take(bytes, size_of::<T>()).map(pod_read_unaligned)
}

#[inline(always)]
fn check(field: &'static str, value: impl Into<i64>, valid: bool) -> Result<(), Error> {
    if valid { Ok(()) } else { Err(Error::OutOfRange { field, value: value.into() }) }
}
