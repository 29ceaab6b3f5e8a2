use std::ops::Deref;

use arrow_buffer::Buffer;

use super::block::Block;
use super::pool::Pool;
use crate::error::ErrorKind;

/// A block that is filled from the front.
#[derive(Debug, Default)]
pub(crate) struct Growing {
    block: Block,
    len: usize,
}

impl Growing {
    pub(crate) fn with_capacity(bytes: usize, pool: &Pool) -> Result<Self, ErrorKind> {
        Ok(Self { block: pool.block(bytes)?, len: 0 })
    }

    /// Adds `count` bytes, which the caller must overwrite.
    #[inline]
    pub(crate) fn grow(&mut self, count: usize) -> Result<&mut [u8], ErrorKind> {
        let start = self.len;
        let end = self.len.saturating_add(count);
        self.block.reserve(start, end)?;
        self.len = end;
        Ok(&mut self.block[start..end])
    }

    pub(crate) fn capacity(&self) -> usize {
        self.block.len()
    }

    pub(crate) fn into_buffer(mut self) -> Buffer {
        self.block.truncate(self.len);
        self.block.into_buffer()
    }
}

impl Deref for Growing {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.block[..self.len]
    }
}
