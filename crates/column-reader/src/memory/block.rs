//! Bytes on loan from a pool.

use std::mem::take;
use std::ops::{Deref, DerefMut};

use arrow_buffer::Buffer;
use bytes::Bytes;

use super::allocation::Allocation;
use super::idle::Borrower;
use super::pool::Pool;
use crate::error::ErrorKind;

/// Any allocator is quick enough below this size.
const SMALLEST_POOLED: usize = 2 << 10;

/// Writable bytes, aligned for any value, that hold whatever their last user left.
#[derive(Debug, Default)]
pub struct Block {
    allocation: Allocation,
    pool: Pool,
    /// Who took the allocation, if it goes back to the pool.
    borrower: Option<Borrower>,
    /// Where the block starts in the allocation.
    start: usize,
    len: usize,
}

impl Pool {
    /// A block of `len` bytes, which returns to this pool when it is dropped.
    pub fn block(&self, len: usize) -> Result<Block, ErrorKind> {
        let refused = || ErrorKind::OutOfMemory(len);
        let pool = self.clone();
        if len < SMALLEST_POOLED {
            let allocation = Allocation::zeroed(len).ok_or_else(refused)?;
            return Ok(Block { allocation, pool, borrower: None, start: 0, len });
        }
        let borrower = self.borrower();
        let allocation = self.lend(len, borrower).ok_or_else(refused)?;
        let start = allocation.misalignment();
        Ok(Block { allocation, pool, borrower: Some(borrower), start, len })
    }
}

impl Block {
    /// A block of `len` bytes from the default [`Pool`].
    pub fn new(len: usize) -> Result<Self, ErrorKind> {
        Pool::default().block(len)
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
        match &mut self.allocation {
            Allocation::Whole(words) if self.borrower.is_none() => {
                Buffer::from_vec(take(words)).slice_with_length(0, self.len)
            }
            _ => self.into_bytes().into(),
        }
    }

    /// Makes the block at least `len` long, keeping its first `used` bytes.
    #[inline]
    pub(crate) fn reserve(&mut self, used: usize, len: usize) -> Result<(), ErrorKind> {
        if len > self.len {
            let mut larger = self.pool.block(len.max(self.len.saturating_mul(2)))?;
            larger[..used].copy_from_slice(&self[..used]);
            *self = larger;
        }
        Ok(())
    }
}

impl Drop for Block {
    #[inline]
    fn drop(&mut self) {
        if let Some(borrower) = self.borrower {
            self.pool.take_back(take(&mut self.allocation), borrower);
        }
    }
}

impl Deref for Block {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.allocation[self.start..][..self.len]
    }
}

impl DerefMut for Block {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.allocation[self.start..][..self.len]
    }
}

impl AsRef<[u8]> for Block {
    fn as_ref(&self) -> &[u8] {
        self
    }
}
