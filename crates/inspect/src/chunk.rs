//! What belongs to a column chunk: its pages, its dictionary, its indexes and its Bloom filter.

use std::ops::Range;

use arrow_buffer::Buffer;
use bytes::Bytes;
use lamella::Index;
use lamella_bloom_filter::Layout;
use lamella_column_reader::{
    Chunk, EntryBuffers, Input, Page, PageStream, StoredPage, StoredValues,
};
use lamella_file_metadata::{ColumnChunk, Thrift};
use lamella_page_header::{Content, Encoding};
use lamella_page_index::{ColumnIndex, OffsetIndex};

use crate::inspector::stated_range;
use crate::{Inspector, Result};

/// More than any Bloom filter's header.
const BLOOM_HEADER: u64 = 256;

/// The pages of a chunk, until they have as many entries as the footer states.
pub(crate) struct Walk {
    pub stream: PageStream,
    /// The entries of the pages met.
    pub entries: u64,
}

impl Walk {
    pub fn new(chunk: Chunk) -> Self {
        Self { stream: PageStream::new(chunk), entries: 0 }
    }

    pub fn next(&mut self, input: &mut Input) -> Result<Option<Page>> {
        let chunk = self.stream.chunk();
        // The offsets of an empty row group mean nothing.
        if chunk.rows == 0 || self.entries >= chunk.entries.max(chunk.rows) {
            return Ok(None);
        }
        let page = self.stream.next_page(input)?;
        if let Some(Content::Data(data)) = page.map(|page| page.layout.content) {
            self.entries += data.entries as u64;
        }
        Ok(page)
    }
}

pub(crate) fn is_indexed(encoding: Encoding) -> bool {
    matches!(encoding, Encoding::PlainDictionary | Encoding::RleDictionary)
}

/// All the entries of a dictionary page.
#[derive(Default)]
pub(crate) struct Dictionary {
    pub len: usize,
    width: usize,
    fixed: Vec<u8>,
    views: Vec<[u64; 2]>,
    buffers: Vec<Buffer>,
}

impl Dictionary {
    pub fn read(page: &mut StoredPage, buffers: &mut EntryBuffers) -> Result<Self> {
        let mut all = Self::default();
        while let Some(entries) = page.read(usize::MAX, buffers)? {
            all.len += entries.len;
            match entries.values {
                StoredValues::Fixed { bytes, width, .. } => {
                    all.fixed.extend_from_slice(bytes);
                    all.width = width;
                }
                // Every view points into the one page.
                StoredValues::Arrays { views, buffers } => {
                    all.views.extend_from_slice(views);
                    all.buffers = buffers.to_vec();
                }
                StoredValues::Indexes(_) => {}
            }
        }
        Ok(all)
    }

    pub fn values(&self) -> StoredValues<'_> {
        match self.views.is_empty() {
            true => StoredValues::Fixed { bytes: &self.fixed, width: self.width, len: self.len },
            false => StoredValues::Arrays { views: &self.views, buffers: &self.buffers },
        }
    }
}

/// A chunk's entry in the footer, and the way to what it points at.
pub(crate) struct Stated<'a> {
    pub inspector: &'a Inspector,
    pub row_group: usize,
    pub column: usize,
    pub chunk: ColumnChunk<'a>,
}

/// A Bloom filter whose header has been read.
pub(crate) struct StoredFilter<'a> {
    inspector: &'a Inspector,
    pub offset: i64,
    pub layout: Layout,
    /// All of it, if it had to be decrypted.
    plain: Option<Bytes>,
}

impl Inspector {
    #[inline]
    pub(crate) fn stated_chunk(&self, row_group: usize, column: usize) -> Result<Stated<'_>> {
        Ok(Stated {
            inspector: self,
            row_group,
            column,
            chunk: self.column_chunk(row_group, column)?,
        })
    }
}

impl<'a> Stated<'a> {
    pub fn offset_index(&self) -> Result<Option<OffsetIndex>> {
        let place = self.chunk.offset_index_offset.zip(self.chunk.offset_index_length);
        self.index_bytes(Index::Offset, place)?.map(|bytes| parse_index(&bytes)).transpose()
    }

    /// What [`parse_column_index`] reads.
    pub fn column_index_bytes(&self) -> Result<Option<Bytes>> {
        self.index_bytes(
            Index::Column,
            self.chunk.column_index_offset.zip(self.chunk.column_index_length),
        )
    }

    fn index_bytes(&self, index: Index, place: Option<(i64, i32)>) -> Result<Option<Bytes>> {
        let Some((offset, len)) = place.filter(|&(offset, len)| offset != 0 && len != 0) else {
            return Ok(None);
        };
        let stored = self.inspector.stated("page index", offset, len.into())?;
        Ok(Some(self.inspector.file().plain_index(self.row_group, self.column, index, stored)?))
    }

    pub fn bloom_filter(&self) -> Result<Option<StoredFilter<'a>>> {
        let offset = self.chunk.meta_data.as_ref().and_then(|meta| meta.bloom_filter_offset);
        let Some(offset @ 1..) = offset else { return Ok(None) };
        let inspector = self.inspector;
        let start = offset as u64;
        let decrypt = || inspector.file().decrypt_bloom_filter(self.row_group, self.column, start);
        let plain = inspector
            .file()
            .is_chunk_encrypted(self.row_group, self.column)
            .then(decrypt)
            .transpose()?;
        let header =
            plain.clone().map_or_else(|| inspector.bytes(start..start + BLOOM_HEADER), Ok)?;
        Ok(Some(StoredFilter { inspector, offset, layout: Layout::parse(&header)?, plain }))
    }

    /// Where the Bloom filter lies. Older files leave its length to its header.
    pub fn bloom_range(&self) -> Option<Range<u64>> {
        let meta = self.chunk.meta_data.as_ref()?;
        let len = match meta.bloom_filter_length {
            Some(len) => len.into(),
            None => self.bloom_filter().ok()??.layout.bitset().end as i64,
        };
        stated_range(meta.bloom_filter_offset.filter(|&offset| offset > 0)?, len)
    }
}

impl StoredFilter<'_> {
    /// The bytes of `range`, counted from the start of the header.
    pub fn read(&self, range: Range<usize>) -> Result<Bytes> {
        match &self.plain {
            Some(plain) if range.end <= plain.len() => Ok(plain.slice(range)),
            Some(_) => Err(lamella_bloom_filter::Error::Truncated.into()),
            None => self.inspector.stated(
                "Bloom filter",
                self.offset.saturating_add(range.start as i64),
                range.len() as i64,
            ),
        }
    }
}

pub(crate) fn parse_column_index(bytes: &[u8]) -> Result<ColumnIndex<'_>> {
    parse_index(bytes)
}

fn parse_index<'a, T: Thrift<'a>>(bytes: &'a [u8]) -> Result<T> {
    Ok(T::parse(bytes).map_err(lamella_page_index::Error::from)?.0)
}
