use std::ops::Range;
use std::sync::Arc;

use bytes::{Buf, Bytes};
use lamella_compression::Codec;
use lamella_page_header::PageLayout;

use super::sealed::{Decrypt, sealed_len};
use crate::error::Result;
use crate::windows::{Body, LARGEST_WHOLE_PAGE, SnappyBlock, Windows};
use crate::{ErrorKind, Fetch, Pool, Position, Workspace};

/// A page whose header has been read.
#[derive(Clone, Copy, Debug)]
pub struct Page {
    /// Which page it is.
    pub position: Position,
    /// The length of its header.
    pub header_len: usize,
    /// What the header says.
    pub layout: PageLayout,
    /// The codec that this page really went through.
    pub codec: Codec,
}

impl Page {
    /// Where the body is in the file.
    pub fn body(&self) -> Range<u64> {
        let start = self.position.offset + self.header_len as u64;
        start..start + self.layout.stored_len as u64
    }

    /// Where the header and the body are in the file. The next page starts at its end.
    pub fn range(&self) -> Range<u64> {
        self.position.offset..self.body().end
    }

    /// The `stored` body, decrypted if it has a `cipher`, and checked against its CRC if asked.
    #[inline]
    pub fn checked(
        &self,
        stored: Bytes,
        cipher: Option<&dyn Decrypt>,
        verify: bool,
    ) -> Result<Bytes> {
        match cipher {
            Some(cipher) => self.decrypt(&stored, cipher, verify, &Pool::new(0)),
            None if verify => Ok(self.layout.verify(&stored).map(|()| stored)?),
            None => Ok(stored),
        }
    }

    /// The levels and values of the `stored` body. A page that did not compress is not copied.
    pub fn decompress(&self, stored: Bytes, workspace: &mut Workspace) -> Result<Bytes> {
        // The page may have been decrypted, so its memory is not kept for anyone else.
        self.decompress_in(&Pool::new(0), stored, workspace)
    }

    pub(super) fn decompress_in(
        &self,
        pool: &Pool,
        mut stored: Bytes,
        workspace: &mut Workspace,
    ) -> Result<Bytes> {
        if self.codec == Codec::Uncompressed {
            return Ok(stored);
        }
        if self.layout.bare_len() == 0
            && let Some(start) = self.codec.verbatim_from(&stored, self.layout.len)
        {
            stored.advance(start);
            return Ok(stored);
        }
        let overrun = lamella_page_header::Error::LevelsOverrun;
        let Some((levels, packed)) = stored.split_at_checked(self.layout.bare_len()) else {
            return Err(overrun.into());
        };
        let stated = self.layout.len.checked_sub(levels.len()).ok_or(overrun)?;
        if !self.codec.could_expand_to(packed, stated) {
            return Err(ErrorKind::ImpossibleSize { stored: packed.len(), stated }.into());
        }
        let mut body = pool.block(self.layout.len)?;
        let (bare, unpacked) = body.split_at_mut(levels.len());
        bare.copy_from_slice(levels);
        workspace.decompressor.decompress(self.codec, packed, unpacked)?;
        Ok(body.into_bytes())
    }

    /// Whether it is worth decompressing in windows.
    #[inline]
    pub(super) fn is_huge(&self) -> bool {
        self.codec == Codec::Snappy && self.layout.len > LARGEST_WHOLE_PAGE
    }

    /// The body with only its bare levels at hand, if the rest can be read in windows. `head` is the
    /// stored body, or its start if there is a `source` for the rest.
    pub(super) fn windows(
        &self,
        pool: &Pool,
        head: &Bytes,
        source: Option<Arc<dyn Fetch>>,
    ) -> Option<Body> {
        let (levels, packed) = head.split_at_checked(self.layout.bare_len())?;
        let len = self.layout.len.checked_sub(levels.len())?;
        let stored_len =
            if source.is_some() { self.layout.stored_len - levels.len() } else { packed.len() };
        // A page that did not compress may need no copy at all.
        let is_verbatim = source.is_none() && self.codec.verbatim_from(packed, len).is_some();
        if is_verbatim || len > self.codec.most_output(stored_len) {
            return None;
        }
        let origin = source.map(|source| (source, self.body().start + levels.len() as u64));
        let block = SnappyBlock::new(head.slice_ref(packed), stored_len, origin);
        let rest = Windows::new(block, len, pool)?;
        Some(Body { bytes: head.slice_ref(levels), rest: Some(Box::new(rest)) })
    }

    /// The `stored` body as it was before encryption, checked against its CRC if need be.
    pub(super) fn decrypt(
        &self,
        stored: &[u8],
        cipher: &dyn Decrypt,
        verify: bool,
        pool: &Pool,
    ) -> Result<Bytes> {
        // parquet-java leaves the levels of a v2 page outside; others seal the whole body.
        let is_whole = sealed_len(stored) == Some(stored.len() as u64);
        let bare = if is_whole { 0 } else { self.layout.bare_len() };
        if verify && (bare > 0 || !cipher.authenticates()) {
            self.layout.verify(stored)?;
        }
        let len = stored.len().checked_sub(cipher.overhead()).filter(|&len| len >= bare);
        // Nothing vouches for a file's word that its pages have no tags, but the lengths give it away.
        let is_packed = self.codec != Codec::Uncompressed;
        let len = len.filter(|&len| is_packed || cipher.authenticates() || len == self.layout.len);
        let mut body = pool.block(len.ok_or(ErrorKind::SealedLength)?)?;
        let (levels, plain) = body.split_at_mut(bare);
        levels.copy_from_slice(&stored[..bare]);
        cipher.body(self.position.number, &stored[bare..], plain).map_err(ErrorKind::Decrypt)?;
        Ok(body.into_bytes())
    }
}
