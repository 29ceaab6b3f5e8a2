//! Lists of little-endian numbers of one to four bytes: counts, offsets and field ids.

use crate::Error;

/// Splits `len` bytes off the front of `input`.
#[inline]
pub(crate) fn take<'a>(input: &mut &'a [u8], len: usize) -> Result<&'a [u8], Error> {
    input.split_off(..len).ok_or(Error::Truncated)
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Table<'a> {
    bytes: &'a [u8],
    width: usize,
}

impl<'a> Table<'a> {
    #[inline]
    pub fn take(input: &mut &'a [u8], count: usize, width: usize) -> Result<Self, Error> {
        Ok(Self { bytes: take(input, count.saturating_mul(width))?, width })
    }

    #[inline]
    pub fn get(self, index: usize) -> usize {
        let bytes = &self.bytes[index * self.width..][..self.width];
        bytes.iter().rfold(0, |number, &byte| number << 8 | usize::from(byte))
    }
}

/// Splits one number off the front of `input`.
#[inline]
pub(crate) fn number(input: &mut &[u8], width: usize) -> Result<usize, Error> {
    Ok(Table::take(input, 1, width)?.get(0))
}

/// The bytes that numbers up to `max` need.
pub(crate) fn width_of(max: usize) -> Result<u8, Error> {
    let max = u32::try_from(max).map_err(|_| Error::TooLarge)?;
    Ok((max | 1).ilog2() as u8 / 8 + 1)
}

pub(crate) fn write(numbers: impl IntoIterator<Item = usize>, width: u8, out: &mut Vec<u8>) {
    for number in numbers {
        out.extend(number.to_le_bytes().into_iter().take(width.into()));
    }
}
