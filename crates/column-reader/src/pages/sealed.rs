//! The pages of an encrypted chunk. Each header and each body is a length and that many bytes.

use std::fmt::Debug;

use crate::error::DecryptError;

/// The cipher of one chunk. Pages are numbered as in [`Position`](crate::Position).
pub trait Decrypt: Debug + Send + Sync {
    /// The plain bytes of a page's header.
    fn header(&self, page: u64, sealed: &[u8]) -> Result<Vec<u8>, DecryptError>;
    /// Fills `plain`, which is shorter than `sealed` by the [`overhead`](Self::overhead).
    fn body(&self, page: u64, sealed: &[u8], plain: &mut [u8]) -> Result<(), DecryptError>;
    /// How much longer a body is when sealed.
    fn overhead(&self) -> usize;
    /// Whether decrypting a body proves it unchanged.
    fn authenticates(&self) -> bool;
}

/// The bytes that the length of a sealed part takes.
pub(super) const LENGTH: u64 = 4;

/// The whole length of the sealed part that starts `bytes`.
pub(super) fn sealed_len(bytes: &[u8]) -> Option<u64> {
    Some(u64::from(u32::from_le_bytes(*bytes.first_chunk()?)) + LENGTH)
}
