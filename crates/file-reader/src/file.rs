//! An open file: its footer, and the source of its bytes.

use std::ops::Range;
use std::sync::Arc;
use std::{fmt, io};

use bytes::Bytes;
use lamella_column_reader::{Chunk, Fetch, Input};
use lamella_file_metadata::Footer;
use lamella_scan::{FileInfo, Index, Result, Source};

/// An open Parquet file. Clones share its source and footer.
#[derive(Clone)]
pub struct ParquetFile {
    pub(crate) info: FileInfo,
    pub(crate) source: Arc<dyn Source>,
}

impl ParquetFile {
    /// The file that `source` holds, whose footer has been read before. This reads nothing.
    pub fn with_info(info: FileInfo, source: Arc<dyn Source>) -> Self {
        Self { info, source }
    }

    /// The footer with all else that was learned on opening the file, which can be cached.
    pub fn info(&self) -> &FileInfo {
        &self.info
    }

    /// The schema, row groups, statistics and key-value metadata.
    pub fn footer(&self) -> &Footer {
        self.info.footer()
    }

    /// Where the footer is stored. In an encrypted file these are not [its bytes](Footer::bytes).
    pub fn footer_range(&self) -> Range<u64> {
        self.info.footer_range()
    }

    /// Where the bytes come from.
    pub fn source(&self) -> &dyn Source {
        &*self.source
    }

    /// Whether any of the file is encrypted.
    pub fn is_encrypted(&self) -> bool {
        self.info.is_encrypted()
    }

    /// Whether the pages, indexes and Bloom filter of a chunk are encrypted.
    pub fn is_chunk_encrypted(&self, row_group: usize, column: usize) -> bool {
        self.info.is_chunk_encrypted(row_group, column)
    }

    /// Where the pages of the leaf `column` in `row_group` are, and what their writer did to them.
    pub fn chunk_of(&self, row_group: usize, column: usize) -> Result<Chunk> {
        self.info.chunk(row_group, column)
    }

    /// What the pages of a chunk are read through, with this file's limits.
    pub fn chunk_input(&self) -> Input {
        self.info.page_input(Arc::new(self.clone()))
    }

    /// The `stored` bytes of a chunk's `index`, decrypted if they need to be.
    pub fn plain_index(
        &self,
        row_group: usize,
        column: usize,
        index: Index,
        stored: Bytes,
    ) -> Result<Bytes> {
        self.info.plain_index(row_group, column, index, stored)
    }

    /// The header and bitset of the Bloom filter that an encrypted chunk has at `offset`.
    pub fn decrypt_bloom_filter(
        &self,
        row_group: usize,
        column: usize,
        offset: u64,
    ) -> Result<Bytes> {
        self.info.decrypt_bloom_filter(self, row_group, column, offset)
    }
}

impl Fetch for ParquetFile {
    fn fetch(&self, range: Range<u64>) -> io::Result<Bytes> {
        self.info.read_range(self.source(), range)
    }
}

impl fmt::Debug for ParquetFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ParquetFile").field(&self.info).finish()
    }
}
