//! A column chunk's entry in the footer, and the page index and Bloom filter that it points at.

use std::ops::Range;

use bytes::Bytes;
use lamella::Index;
use lamella_bloom_filter::Layout;
use lamella_file_metadata::{ColumnChunk, Thrift};
use lamella_page_header::Statistics;
use lamella_page_index::{ColumnIndex, OffsetIndex, Page as IndexedPage, PageBounds};

use crate::{Error, Inspector, Result};

/// More than any Bloom filter's header.
const BLOOM_HEADER: u64 = 256;

/// A chunk's entry in the footer, and the way to what it points at.
pub(crate) struct ChunkEntry<'a> {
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
    decrypted: Option<Bytes>,
}

impl Inspector {
    #[inline]
    pub(crate) fn chunk_entry(&self, row_group: usize, column: usize) -> Result<ChunkEntry<'_>> {
        let chunk = self.column_chunk(row_group, column)?;
        Ok(ChunkEntry { inspector: self, row_group, column, chunk })
    }

    /// The `len` bytes at `offset`, where the footer says that `what` is.
    fn stated_bytes(&self, what: &'static str, offset: i64, len: i64) -> Result<Bytes> {
        match stated_range(offset, len) {
            Some(range) if range.end <= self.file().source().len() => self.bytes(range),
            _ => Err(Error::Outside { what, offset, len }),
        }
    }
}

impl<'a> ChunkEntry<'a> {
    pub fn offset_index_range(&self) -> Option<Range<u64>> {
        stated_range(self.chunk.offset_index_offset?, self.chunk.offset_index_length?.into())
    }

    pub fn column_index_range(&self) -> Option<Range<u64>> {
        stated_range(self.chunk.column_index_offset?, self.chunk.column_index_length?.into())
    }

    /// Where the Bloom filter lies. Older files leave its length to its header.
    pub fn bloom_range(&self) -> Option<Range<u64>> {
        let meta = self.chunk.meta_data.as_ref()?;
        let offset = meta.bloom_filter_offset.filter(|&offset| offset > 0)?;
        let len = match meta.bloom_filter_length {
            Some(len) => len.into(),
            None => self.bloom_filter().ok()??.layout.bitset().end as i64,
        };
        stated_range(offset, len)
    }

    /// The data pages that the offset index lists. It is an error if they do not tile the chunk.
    pub fn indexed_pages(&self) -> Result<Option<Vec<IndexedPage>>> {
        let place = self.chunk.offset_index_offset.zip(self.chunk.offset_index_length);
        let Some(bytes) = self.index_bytes(Index::Offset, place)? else { return Ok(None) };
        let rows = self.inspector.footer().row_groups()[self.row_group].num_rows;
        let index: OffsetIndex = parse_index(&bytes)?;
        Ok(Some(index.pages(self.chunk.location()?.range, rows)?))
    }

    /// What [`parse_column_index`] reads.
    pub fn column_index_bytes(&self) -> Result<Option<Bytes>> {
        let place = self.chunk.column_index_offset.zip(self.chunk.column_index_length);
        self.index_bytes(Index::Column, place)
    }

    fn index_bytes(&self, index: Index, place: Option<(i64, i32)>) -> Result<Option<Bytes>> {
        let Some((offset, len)) = place.filter(|&(offset, len)| offset != 0 && len != 0) else {
            return Ok(None);
        };
        let stored = self.inspector.stated_bytes("page index", offset, len.into())?;
        Ok(Some(self.inspector.file().plain_index(self.row_group, self.column, index, stored)?))
    }

    pub fn bloom_filter(&self) -> Result<Option<StoredFilter<'a>>> {
        let offset = self.chunk.meta_data.as_ref().and_then(|meta| meta.bloom_filter_offset);
        let Some(offset @ 1..) = offset else { return Ok(None) };
        let inspector = self.inspector;
        let file = inspector.file();
        let start = offset as u64;
        let mut decrypted = None;
        let layout = if file.is_chunk_encrypted(self.row_group, self.column) {
            let whole = file.decrypt_bloom_filter(self.row_group, self.column, start)?;
            Layout::parse(decrypted.insert(whole))?
        } else {
            Layout::parse(&inspector.bytes(start..start + BLOOM_HEADER)?)?
        };
        Ok(Some(StoredFilter { inspector, offset, layout, decrypted }))
    }
}

impl StoredFilter<'_> {
    /// The bytes of `range`, counted from the start of the header.
    pub fn read(&self, range: Range<usize>) -> Result<Bytes> {
        match &self.decrypted {
            Some(whole) if range.end <= whole.len() => Ok(whole.slice(range)),
            Some(_) => Err(lamella_bloom_filter::Error::Truncated.into()),
            None => {
                let offset = self.offset.saturating_add(range.start as i64);
                self.inspector.stated_bytes("Bloom filter", offset, range.len() as i64)
            }
        }
    }
}

pub(crate) fn parse_column_index(bytes: &[u8]) -> Result<ColumnIndex<'_>> {
    parse_index(bytes)
}

fn parse_index<'a, T: Thrift<'a>>(bytes: &'a [u8]) -> Result<T> {
    let (index, _) = T::parse(bytes).map_err(lamella_page_index::Error::from)?;
    Ok(index)
}

/// An entry of a column index, in the form that a chunk's statistics have.
pub(crate) fn as_statistics<'a>(page: &PageBounds<'a>) -> Statistics<'a> {
    let (min_value, max_value) = page.bounds.unzip();
    Statistics {
        min_value,
        max_value,
        null_count: page.null_count,
        nan_count: page.nan_count,
        ..Statistics::default()
    }
}

/// `None` if either number is negative.
fn stated_range(offset: i64, len: i64) -> Option<Range<u64>> {
    let start = u64::try_from(offset).ok()?;
    Some(start..start + u64::try_from(len).ok()?)
}
