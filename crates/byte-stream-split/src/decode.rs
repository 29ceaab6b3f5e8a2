use crate::Error;

/// Reads values from streams that it borrows or owns.
#[derive(Clone, Debug)]
pub struct Decoder<B> {
    input: B,
    width: usize,
    /// The number of values, which is also the length of each stream.
    len: usize,
    next: usize,
}

impl<B: AsRef<[u8]>> Decoder<B> {
    /// Starts at the first value. `input` must be exactly the streams of values of `width` bytes,
    /// since only its length tells where each stream starts.
    pub fn new(input: B, width: usize) -> Result<Self, Error> {
        let len = whole_values(input.as_ref().len(), width)?;
        Ok(Self { input, width, len, next: 0 })
    }

    /// The number of values not yet read or skipped.
    pub fn remaining(&self) -> usize {
        self.len - self.next
    }

    /// Fills `out` with the next values, one after another.
    pub fn read(&mut self, out: &mut [u8]) -> Result<(), Error> {
        let first = self.next;
        self.skip(whole_values(out.len(), self.width)?)?;
        lamella_kernels::join_streams(&self.input.as_ref()[first..], self.len, self.width, out);
        Ok(())
    }

    /// Steps over `count` values.
    pub fn skip(&mut self, count: usize) -> Result<(), Error> {
        if count > self.remaining() {
            return Err(Error::Truncated);
        }
        self.next += count;
        Ok(())
    }
}

#[inline]
fn whole_values(len: usize, width: usize) -> Result<usize, Error> {
    match len.checked_rem(width) {
        Some(0) => Ok(len / width),
        _ => Err(Error::Ragged { len, width }),
    }
}
