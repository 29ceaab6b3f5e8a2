//! Values of one width, back to back: INT32, INT64, INT96, FLOAT, DOUBLE and FIXED_LEN_BYTE_ARRAY.

use bytemuck::{NoUninit, Pod};

use crate::Error;

/// Reads values of a fixed width.
#[derive(Clone, Debug)]
pub struct Decoder<B> {
    input: B,
    width: usize,
    at: usize,
}

impl<B: AsRef<[u8]>> Decoder<B> {
    /// A decoder of values that are `width` bytes each.
    pub fn new(input: B, width: usize) -> Self {
        Self { input, width, at: 0 }
    }

    /// The bytes of the next `count` values, without a copy.
    #[inline]
    pub fn take(&mut self, count: usize) -> Result<&[u8], Error> {
        let len = count.checked_mul(self.width).ok_or(Error::Truncated)?;
        let values = self.input.as_ref()[self.at..].get(..len).ok_or(Error::Truncated)?;
        self.at += len;
        Ok(values)
    }

    /// Fills `out` with the next values.
    ///
    /// # Panics
    /// If `out` does not span a whole number of values.
    pub fn read<T: Pod>(&mut self, out: &mut [T]) -> Result<(), Error> {
        let out: &mut [u8] = bytemuck::cast_slice_mut(out);
        out.copy_from_slice(self.take(out.len().checked_div(self.width).unwrap_or(0))?);
        Ok(())
    }

    /// Steps over `count` values.
    pub fn skip(&mut self, count: usize) -> Result<(), Error> {
        self.take(count).map(drop)
    }
}

/// Appends `values` to `out`, little-endian.
pub fn encode<T: NoUninit>(values: &[T], out: &mut Vec<u8>) {
    out.extend_from_slice(bytemuck::cast_slice(values));
}
