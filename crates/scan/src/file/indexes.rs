//! A chunk's indexes and Bloom filter, which are encrypted if it is.

use bytes::{Buf, Bytes};
use lamella_bloom_filter::Layout;
use lamella_column_reader::Fetch;

use super::info::FileInfo;
use super::modules::Index;
use crate::error::{Error, Result};

/// Each encrypted module starts with its length, in this many bytes.
const LENGTH_BYTES: u64 = 4;

impl FileInfo {
    /// Whether any of the file is encrypted.
    pub fn is_encrypted(&self) -> bool {
        self.footer().encryption_algorithm().is_some()
    }

    /// Whether the pages, indexes and Bloom filter of a chunk are encrypted.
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
        self.0.ciphers.index(row_group, column, index, &stored).map_err(|kind| {
            let error = Error::from(kind).in_column(self.footer().schema(), column);
            self.locate(error, row_group)
        })
    }

    /// The header and bitset of the Bloom filter that an encrypted chunk has at `offset`. Neither
    /// can be read in part. The result is empty if the header is not understood.
    pub fn decrypt_bloom_filter(
        &self,
        bytes: &dyn Fetch,
        row_group: usize,
        column: usize,
        mut offset: u64,
    ) -> Result<Bytes> {
        let mut next_module = |index| -> Result<Bytes> {
            let fetch = |len: u64| {
                let stored = bytes.fetch(offset..offset.saturating_add(len));
                stored.map_err(|error| self.locate(error.into(), row_group))
            };
            let length = fetch(LENGTH_BYTES)?.get_u32_le();
            let stored = fetch(LENGTH_BYTES + u64::from(length))?;
            offset += stored.len() as u64;
            self.plain_index(row_group, column, index, stored)
        };
        let header = next_module(Index::BloomHeader)?;
        let bitset = next_module(Index::BloomBitset)?;
        let Ok(layout) = Layout::parse(&header) else { return Ok(Bytes::new()) };
        // parquet-java pads what it encrypts with zeros.
        let header = &header[..layout.bitset().start];
        Ok([header, &bitset].concat().into())
    }
}
