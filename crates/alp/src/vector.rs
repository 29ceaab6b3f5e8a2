//! One vector: up to 32,768 values that share a scale and a frame of reference.

use bytemuck::{cast_slice_mut, pod_read_unaligned};
use fearless_simd::prelude::*;
use lamella_bit_packing::{BitWidth, Unpacker, Word};

use crate::error::Error;
use crate::fields::{check, field, take};
use crate::float::{Float, Scale};

pub(crate) struct Vector<'a, T: Float> {
    pub len: usize,
    pub scale: Scale,
    /// The frame of reference, which is added to each packed integer.
    pub frame: T::Integer,
    pub width: BitWidth,
    /// The packed integers and all that follows them, so that wide loads can run past their end.
    pub packed: &'a [u8],
    /// Where in the vector each exception belongs.
    pub positions: &'a [[u8; 2]],
    /// The values that no integer stands for, as they are.
    pub exceptions: &'a [u8],
}

impl<'a, T: Float> Vector<'a, T> {
    #[inline(always)]
    pub fn parse(mut bytes: &'a [u8], len: usize) -> Result<Self, Error> {
        let [exponent, factor] = field::<[u8; 2]>(&mut bytes)?;
        let exception_count = usize::from(field::<u16>(&mut bytes)?);
        let frame = field(&mut bytes)?;
        let bits: u8 = field(&mut bytes)?;
        check("exponent", exponent, exponent <= T::MAX_EXPONENT)?;
        check("factor", factor, factor <= exponent)?;
        check("bit width", bits, u32::from(bits) <= T::Word::BITS)?;
        check("number of exceptions", exception_count as u16, exception_count <= len)?;
        let width = BitWidth::new(bits.into()).unwrap_or_default();
        let packed = bytes;
        take(&mut bytes, width.bytes_for(len))?;
        let positions = take(&mut bytes, 2 * exception_count)?.as_chunks().0;
        let exceptions = take(&mut bytes, size_of::<T>() * exception_count)?;
        let scale = Scale { exponent, factor };
        Ok(Self { len, scale, frame, width, packed, positions, exceptions })
    }

    /// Fills `out` with the values from number `first` on.
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, first: usize, out: &mut [T]) -> Result<(), Error> {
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
