use std::mem::take;
use std::ops::{Deref, DerefMut};

use arrow_buffer::Buffer;
use bytes::Bytes;

use super::pool::{self, Borrower, CACHE_LINE, Memory};
use crate::ErrorKind;

/// Any allocator is quick enough below this size.
const SMALLEST_POOLED: usize = 2 << 10;

/// Writable bytes, aligned for any value, that hold whatever their last user left.
#[derive(Debug, Default)]
pub struct Block {
    memory: Memory,
    /// Who took the memory, if it goes back to the pool.
    lent: Option<Borrower>,
    /// The bytes before the first cache line boundary.
    start: usize,
    len: usize,
}

impl Block {
    /// A block of `len` bytes.
    pub fn new(len: usize) -> Result<Self, ErrorKind> {
        let lent = (len >= SMALLEST_POOLED).then(Borrower::current);
        let memory = lent.map_or_else(|| Memory::zeroed(len), |to| pool::borrow(len, to));
        let memory = memory.ok_or(ErrorKind::OutOfMemory(len))?;
        let start =
            if lent.is_some() { memory.as_ptr().addr().wrapping_neg() % CACHE_LINE } else { 0 };
        Ok(Self { memory, lent, start, len })
    }

    /// Keeps only the first `len` bytes.
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// The bytes, shared and read-only.
    pub fn into_bytes(self) -> Bytes {
        Bytes::from_owner(self)
    }

    /// The bytes as an Arrow buffer.
    pub fn into_buffer(mut self) -> Buffer {
        match &mut self.memory {
            Memory::Own(words) if self.lent.is_none() => {
                Buffer::from_vec(take(words)).slice_with_length(0, self.len)
            }
            _ => self.into_bytes().into(),
        }
    }

    /// Makes the block at least `len` long, keeping its first `used` bytes.
    #[inline]
    pub(crate) fn reserve(&mut self, used: usize, len: usize) -> Result<(), ErrorKind> {
        if len > self.len {
            let mut larger = Self::new(len.max(self.len.saturating_mul(2)))?;
            larger[..used].copy_from_slice(&self[..used]);
            *self = larger;
        }
        Ok(())
    }

    /// The first `len` bytes, with any content, after growing if need be.
    #[inline]
    pub(crate) fn scratch(&mut self, len: usize) -> Result<&mut [u8], ErrorKind> {
        self.reserve(0, len)?;
        Ok(&mut self[..len])
    }
}

impl Drop for Block {
    #[inline]
    fn drop(&mut self) {
        if let Some(borrower) = self.lent {
            pool::give_back(take(&mut self.memory), borrower);
        }
    }
}

impl Deref for Block {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.memory[self.start..][..self.len]
    }
}

impl DerefMut for Block {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.memory[self.start..][..self.len]
    }
}

impl AsRef<[u8]> for Block {
    fn as_ref(&self) -> &[u8] {
        self
    }
}
