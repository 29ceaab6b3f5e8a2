//! BYTE_ARRAY: each value follows its length, a little-endian 32-bit integer.

use std::ops::Range;

use crate::Error;

/// The size of the length before each value.
pub const PREFIX: usize = 4;

/// Finds byte arrays. They stay where they are in the input.
#[derive(Clone, Debug)]
pub struct Decoder<B> {
    input: B,
    at: usize,
}

impl<B: AsRef<[u8]>> Decoder<B> {
    /// A decoder at the first value of `input`.
    pub fn new(input: B) -> Self {
        Self { input, at: 0 }
    }

    /// All the input.
    pub fn input(&self) -> &B {
        &self.input
    }

    /// Where the next value's length begins.
    pub fn position(&self) -> usize {
        self.at
    }

    /// Fills `out` with the places of the next values in the input.
    pub fn read(&mut self, out: &mut [Range<usize>]) -> Result<(), Error> {
        self.read_with(out, |_, place| place)
    }

    /// Fills `out` with what `make` gives for the input and each value's place in it.
    ///
    /// Each length has to be loaded before the next can be found, and `make` runs during that wait.
    #[inline(always)]
    pub fn read_with<T>(
        &mut self,
        out: &mut [T],
        make: impl FnMut(&[u8], Range<usize>) -> T,
    ) -> Result<(), Error> {
        if self.read_whole(out, make) == out.len() { Ok(()) } else { Err(Error::Truncated) }
    }

    /// Like [`read_with`](Self::read_with), but stops before a value that the input cuts off.
    /// Returns how many it read.
    #[inline(always)]
    pub fn read_whole<T>(
        &mut self,
        out: &mut [T],
        mut make: impl FnMut(&[u8], Range<usize>) -> T,
    ) -> usize {
        let input = self.input.as_ref();
        // With a slice and not an offset, one addition lies between a length and the next one's load.
        let mut rest = &input[self.at..];
        let mut count = 0;
        for slot in out {
            let Some((&len, value)) = rest.split_first_chunk::<PREFIX>() else { break };
            let len = u32::from_le_bytes(len) as usize;
            let Some(after) = value.get(len..) else { break };
            let start = input.len() - value.len();
            *slot = make(input, start..start + len);
            rest = after;
            count += 1;
        }
        self.at = input.len() - rest.len();
        count
    }

    /// Like [`read_whole`](Self::read_whole), but `make` gets the `N` bytes from each value's length
    /// on, and where that length is. It stops before a value that is too near the end for that.
    #[inline(always)]
    pub fn read_heads<T, const N: usize>(
        &mut self,
        out: &mut [T],
        mut make: impl FnMut(&[u8; N], usize) -> T,
    ) -> usize {
        let input = self.input.as_ref();
        let Some(last_start) = input.len().checked_sub(N) else { return 0 };
        let mut at = self.at;
        let mut count = 0;
        while count < out.len() && at <= last_start {
            let head: &[u8; N] = input[at..].first_chunk().expect("there is room");
            let len = u32::from_le_bytes(*head.first_chunk().expect("a head holds a length"));
            let end = at as u64 + PREFIX as u64 + u64::from(len);
            if end > input.len() as u64 {
                break;
            }
            out[count] = make(head, at);
            at = end as usize;
            count += 1;
        }
        self.at = at;
        count
    }

    /// Steps over `count` values.
    pub fn skip(&mut self, count: usize) -> Result<(), Error> {
        if self.skip_whole(count) == count { Ok(()) } else { Err(Error::Truncated) }
    }

    /// Steps over up to `count` values, but not one that the input cuts off. Returns how many.
    pub fn skip_whole(&mut self, count: usize) -> usize {
        // A slice of `()` takes no memory.
        self.read_whole(&mut vec![(); count], |_, _| ())
    }
}

/// Appends `values` to `out`.
pub fn encode(
    values: impl IntoIterator<Item: AsRef<[u8]>>,
    out: &mut Vec<u8>,
) -> Result<(), Error> {
    for value in values {
        let value = value.as_ref();
        let len = i32::try_from(value.len()).map_err(|_| Error::TooLong(value.len()))?;
        out.extend_from_slice(&len.to_le_bytes());
        out.extend_from_slice(value);
    }
    Ok(())
}
