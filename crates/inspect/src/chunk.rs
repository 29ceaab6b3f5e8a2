//! What belongs to a column chunk: its pages, its dictionary, its indexes and its Bloom filter.

use arrow_buffer::Buffer;
use bytes::Bytes;
use lamella_bloom_filter::Layout;
use lamella_column_reader::{
    Chunk, EntryBuffers, Input, Page, PageStream, StoredPage, StoredValues,
};
use lamella_file_metadata::{ColumnChunk, Thrift};
use lamella_page_header::{Content, Encoding};
use lamella_page_index::{ColumnIndex, OffsetIndex};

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

impl Inspector {
    pub(crate) fn offset_index(&self, chunk: &ColumnChunk) -> Result<Option<OffsetIndex>> {
        let stated = chunk.offset_index_offset.zip(chunk.offset_index_length);
        self.index_bytes("offset index", stated)?.map(|bytes| parse_index(&bytes)).transpose()
    }

    /// What [`parse_column_index`] reads.
    pub(crate) fn column_index_bytes(&self, chunk: &ColumnChunk) -> Result<Option<Bytes>> {
        self.index_bytes("column index", chunk.column_index_offset.zip(chunk.column_index_length))
    }

    fn index_bytes(&self, what: &'static str, stated: Option<(i64, i32)>) -> Result<Option<Bytes>> {
        let stated = stated.filter(|&(offset, len)| offset != 0 && len != 0);
        stated.map(|(offset, len)| self.stated(what, offset, len.into())).transpose()
    }

    /// Where the chunk's Bloom filter starts, and its layout from there.
    pub(crate) fn bloom_layout(&self, chunk: &ColumnChunk) -> Result<Option<(i64, Layout)>> {
        let offset = chunk.meta_data.as_ref().and_then(|meta| meta.bloom_filter_offset);
        let Some(offset @ 1..) = offset else { return Ok(None) };
        let header = self.bytes(offset as u64..offset as u64 + BLOOM_HEADER)?;
        Ok(Some((offset, Layout::parse(&header)?)))
    }
}

pub(crate) fn parse_column_index(bytes: &[u8]) -> Result<ColumnIndex<'_>> {
    parse_index(bytes)
}

fn parse_index<'a, T: Thrift<'a>>(bytes: &'a [u8]) -> Result<T> {
    Ok(T::parse(bytes).map_err(lamella_page_index::Error::from)?.0)
}
