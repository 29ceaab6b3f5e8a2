//! The opposite bit order, most significant first: Parquet's deprecated `BIT_PACKED` levels.
//!
//! ```
//! use lamella_bit_packing::{BitWidth, msb};
//!
//! let mut levels = [0; 8];
//! msb::Decoder::new([0b00000101, 0b00111001, 0b01110111], BitWidth::of(7)).read(&mut levels)?;
//! assert_eq!(levels, [0, 1, 2, 3, 4, 5, 6, 7]);
//! # Ok::<(), lamella_bit_packing::Error>(())
//! ```

use bitvec::prelude::*;
use lamella_spans::Spans;

use crate::{BitWidth, Error};

/// Reads values of up to 8 bits.
#[derive(Clone, Debug)]
pub struct Decoder<B> {
    input: B,
    width: BitWidth,
    next: usize,
}

impl<B: AsRef<[u8]>> Decoder<B> {
    /// Starts at the first value of `input`.
    pub fn new(input: B, width: BitWidth) -> Self {
        Self { input, width, next: 0 }
    }

    /// Fills `out` with the next values.
    pub fn read(&mut self, out: &mut [u8]) -> Result<(), Error> {
        self.width.check::<u8>()?;
        let first = self.next;
        self.skip(out.len())?;
        unpack(self.input.as_ref(), self.width.get() as usize, first, out);
        Ok(())
    }

    /// Steps over `count` values.
    pub fn skip(&mut self, count: usize) -> Result<(), Error> {
        let end = self.next.saturating_add(count);
        if self.width.bytes_for(end) > self.input.as_ref().len() {
            return Err(Error::Truncated);
        }
        self.next = end;
        Ok(())
    }
}

fn unpack(bytes: &[u8], width: usize, first: usize, out: &mut [u8]) {
    if width == 0 {
        return out.fill(0);
    }
    let fields = bytes.view_bits::<Msb0>()[first * width..].chunks_exact(width);
    for (value, field) in out.iter_mut().zip(fields) {
        *value = field.load_be();
    }
}

/// Appends the low `width` bits of each value to `out`, and fills the last byte with zeros.
///
/// # Panics
/// If `width` is over 8.
pub fn encode(values: &[u8], width: BitWidth, out: &mut Vec<u8>) {
    if width == BitWidth::ZERO {
        return;
    }
    let start = out.len();
    out.resize(start + width.bytes_for(values.len()), 0);
    let fields = out[start..].view_bits_mut::<Msb0>().chunks_exact_mut(width.get() as usize);
    for (field, &value) in fields.zip(values) {
        field.store_be(value);
    }
}

/// Adds the places of the wanted values, of `count` in all, to `spans`.
pub fn describe(
    input: &[u8],
    width: BitWidth,
    count: usize,
    spans: &mut Spans,
) -> Result<(), Error> {
    Decoder::new(input, width).skip(count)?;
    spans.group("packed values", 0..width.bytes_for(count), 0..count, |spans| {
        let width = width.get() as usize;
        for index in spans.among(0..count) {
            // Spans count the bits of each byte from the other end.
            let start = index * width;
            let end = (index + 1) * width;
            for byte in start / 8..end.div_ceil(8) {
                let mirror = |bit: usize| 16 * byte + 8 - bit.clamp(8 * byte, 8 * byte + 8);
                spans.bits(index, mirror(end)..mirror(start));
            }
        }
    });
    Ok(())
}
