//! A chunk's indexes and Bloom filter, which are encrypted if it is.

use bytes::{Buf, Bytes};
use lamella_bloom_filter::Layout;
use lamella_column_reader::Fetch;

use crate::{Error, ErrorKind, ParquetFile, Result};

/// What is stored for a column chunk apart from its pages.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[allow(missing_docs)]
pub enum Index {
    Column,
    Offset,
    BloomHeader,
    BloomBitset,
}

impl ParquetFile {
    /// Whether any of the file is encrypted.
    pub fn is_encrypted(&self) -> bool {
        self.footer().encryption_algorithm().is_some()
    }

    /// Whether the pages, indexes and Bloom filter of a chunk are.
    pub fn is_chunk_encrypted(&self, row_group: usize, column: usize) -> bool {
        let chunk = || self.footer().column_chunk(row_group, column);
        self.is_encrypted() && chunk().is_ok_and(|chunk| chunk.crypto_metadata.is_some())
    }

    /// The `stored` bytes of a chunk's `index`, decrypted if they need to be.
    pub fn plain_index(
        &self,
        row_group: usize,
        column: usize,
        index: Index,
        stored: Bytes,
    ) -> Result<Bytes> {
        if !self.is_chunk_encrypted(row_group, column) {
            return Ok(stored);
        }
        let plain = self.ciphers().index(row_group, column, index, &stored);
        let placed = |kind| Error::from(kind).in_column(self.footer().schema(), column);
        plain.map_err(|kind| self.locate(placed(kind), row_group))
    }

    /// The header and bitset of the Bloom filter that an encrypted chunk has at `offset`. Neither
    /// can be read in part. It is empty if the header is not understood.
    pub fn decrypt_bloom_filter(
        &self,
        row_group: usize,
        column: usize,
        mut offset: u64,
    ) -> Result<Bytes> {
        let mut next = |index| -> Result<Bytes> {
            let fetch = |len: u64| {
                let stored = self.fetch(offset..offset.saturating_add(len));
                stored.map_err(|error| self.locate(ErrorKind::Io(error).into(), row_group))
            };
            let stored = fetch(4 + u64::from(fetch(4)?.get_u32_le()))?;
            offset += stored.len() as u64;
            self.plain_index(row_group, column, index, stored)
        };
        let mut header = next(Index::BloomHeader)?;
        let bitset = next(Index::BloomBitset)?;
        // parquet-java pads what it encrypts with zeros.
        header.truncate(Layout::parse(&header).map_or(0, |layout| layout.bitset().start));
        Ok(if header.is_empty() { header } else { [header, bitset].concat().into() })
    }
}
