//! BOOLEAN: a bit each, from the least significant bit of each byte.

use lamella_kernels::{Bitmap, Bits, compare};

use crate::Error;

/// Reads booleans.
#[derive(Clone, Debug)]
pub struct Decoder<B> {
    input: B,
    at: usize,
}

impl<B: AsRef<[u8]>> Decoder<B> {
    /// A decoder at the first bit of `input`.
    pub fn new(input: B) -> Self {
        Self { input, at: 0 }
    }

    /// The next `count` values as bits, without a copy.
    #[inline]
    pub fn take(&mut self, count: usize) -> Result<Bits<'_>, Error> {
        let input = self.input.as_ref();
        let start = self.at;
        let end = start.checked_add(count).filter(|end| end.div_ceil(8) <= input.len());
        self.at = end.ok_or(Error::Truncated)?;
        Ok(Bits::new(input, start..self.at))
    }

    /// Fills `out` with the next values.
    pub fn read(&mut self, out: &mut [bool]) -> Result<(), Error> {
        let bits = self.take(out.len())?;
        for (chunk, word) in out.chunks_mut(64).zip(bits.words()) {
            for (bit, value) in chunk.iter_mut().enumerate() {
                *value = word >> bit & 1 == 1;
            }
        }
        Ok(())
    }

    /// Steps over `count` values.
    pub fn skip(&mut self, count: usize) -> Result<(), Error> {
        self.take(count).map(drop)
    }
}

/// Appends `values` to `out`, with the last byte padded by zeros.
pub fn encode(values: &[bool], out: &mut Vec<u8>) {
    let mut bitmap = Bitmap::with_capacity(values.len());
    compare(bytemuck::cast_slice(values), 1..=1, &mut bitmap);
    encode_bits(bitmap.bits(), out);
}

/// Like [`encode`], for values that are bits already.
pub fn encode_bits(values: Bits<'_>, out: &mut Vec<u8>) {
    let end = out.len() + values.len().div_ceil(8);
    out.extend(values.words().flat_map(u64::to_le_bytes));
    out.truncate(end);
}
