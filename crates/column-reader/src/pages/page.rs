use std::ops::Range;

use bytes::{Buf, Bytes};
use lamella_compression::Codec;
use lamella_page_header::PageLayout;

use crate::error::Result;
use crate::{Decrypt, ErrorKind, Pool, Workspace};

/// Which page of a chunk.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub struct Position {
    /// Its number, counting a dictionary page.
    pub number: u64,
    /// Where its header starts in the file.
    pub offset: u64,
}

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
}
