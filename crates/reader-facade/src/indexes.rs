//! A chunk's indexes and Bloom filter, which are encrypted if it is.

use bytes::Bytes;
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
    /// can be read in part.
    pub fn decrypt_bloom_filter(
        &self,
        row_group: usize,
        column: usize,
        mut offset: u64,
    ) -> Result<Bytes> {
        let mut filter = Vec::new();
        for index in [Index::BloomHeader, Index::BloomBitset] {
            let fetch = |len: u64| {
                let stored = self.fetch(offset..offset.saturating_add(len));
                stored.map_err(|error| self.locate(ErrorKind::Io(error).into(), row_group))
            };
            let len = 4 + u64::from(bytes::Buf::get_u32_le(&mut fetch(4)?));
            filter.extend_from_slice(&self.plain_index(row_group, column, index, fetch(len)?)?);
            offset += len;
        }
        Ok(filter.into())
    }
}
