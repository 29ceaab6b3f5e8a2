//! The pages of an encrypted chunk. Each header and each body is a length and that many bytes.

use std::fmt::Debug;

use bytes::Bytes;

use crate::{Error, ErrorKind, Page, Pool};

/// Why a page does not decrypt.
pub type DecryptError = Box<dyn std::error::Error + Send + Sync>;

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

impl Page {
    /// The `stored` body as it was before encryption, checked against its CRC if need be.
    pub(super) fn decrypt(
        &self,
        stored: &[u8],
        cipher: &dyn Decrypt,
        verify: bool,
        pool: &Pool,
    ) -> Result<Bytes, Error> {
        // parquet-java leaves the levels of a v2 page outside; others seal the whole body.
        let is_whole = sealed_len(stored) == Some(stored.len() as u64);
        let bare = if is_whole { 0 } else { self.layout.bare_len() };
        if verify && (bare > 0 || !cipher.authenticates()) {
            self.layout.verify(stored)?;
        }
        let len = stored.len().checked_sub(cipher.overhead()).filter(|&len| len >= bare);
        // Nothing vouches for a file's word that its pages have no tags, but the lengths give it away.
        let is_packed = self.codec != lamella_compression::Codec::Uncompressed;
        let len = len.filter(|&len| is_packed || cipher.authenticates() || len == self.layout.len);
        let mut body = pool.block(len.ok_or(ErrorKind::SealedLength)?)?;
        let (levels, plain) = body.split_at_mut(bare);
        levels.copy_from_slice(&stored[..bare]);
        cipher.body(self.position.number, &stored[bare..], plain).map_err(ErrorKind::Decrypt)?;
        Ok(body.into_bytes())
    }
}
