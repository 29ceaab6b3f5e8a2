//! Memory that its owner overwrites again and again.

use super::allocation::{Allocation, CACHE_LINE};
use crate::error::ErrorKind;

/// Bytes for values between two passes. They never reach a pool, so they may hold decrypted values.
#[derive(Debug, Default)]
pub(crate) struct Scratch(Allocation);

impl Scratch {
    /// `len` bytes from a cache line boundary, with any content.
    #[inline]
    pub(crate) fn room(&mut self, len: usize) -> Result<&mut [u8], ErrorKind> {
        let needed = len.saturating_add(CACHE_LINE);
        if needed > self.0.len() {
            let size = needed.max(self.0.len().saturating_mul(2));
            self.0 = Allocation::zeroed(size).ok_or(ErrorKind::OutOfMemory(size))?;
        }
        let start = self.0.misalignment();
        Ok(&mut self.0[start..][..len])
    }

    /// What was last written to the [`room`](Self::room), and perhaps more.
    #[inline]
    pub(crate) fn written(&self) -> &[u8] {
        self.0.get(self.0.misalignment()..).unwrap_or_default()
    }
}
