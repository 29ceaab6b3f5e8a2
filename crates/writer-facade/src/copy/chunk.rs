//! Copying one column chunk, with its page index and its Bloom filter.

use std::io;
use std::ops::Range;

use bytes::Bytes;
use lamella_bloom_filter::Layout;
use lamella_file_metadata::{ColumnChunk, ColumnMetaData, ColumnOrder, Thrift};
use lamella_page_header::{Encoding, PageHeader, PageType};
use lamella_page_index::{ColumnIndex, OffsetIndex};

use super::source::{ReadRange, StoredRowGroup};
use super::statistics::StatisticsFilter;
use crate::error::{Error, Result};
use crate::options::Cancellation;
use crate::output::Output;

/// How much is read at a time. It is still in the processor's cache when it is written.
const WINDOW_BYTES: u64 = 1 << 20;
/// Enough for the header of a Bloom filter, and no more than the smallest filter has.
const BLOOM_HEADER_BYTES: u64 = 32;

/// A chunk whose pages are in the new file.
pub(crate) struct CopiedChunk<'a> {
    /// With the offsets of the new file.
    pub meta_data: ColumnMetaData<'a>,
    pub column_index: Option<Vec<u8>>,
    pub offset_index: Option<Vec<u8>>,
    pub bloom_filter: Option<Vec<u8>>,
    /// The chunk has no more distinct values than this.
    pub most_distinct: usize,
}

/// Writes the pages of `column` of `source`, whose bounds are in `order` in the new file.
pub(crate) fn copy_chunk<'a>(
    source: &StoredRowGroup<'a>,
    column: usize,
    order: ColumnOrder,
    read: &mut ReadRange<'_>,
    output: &mut Output<'_>,
    cancellation: &Cancellation,
) -> Result<CopiedChunk<'a>> {
    let entry = source.footer.column_chunk(source.number, column)?;
    let range = entry.location()?.range;
    let stated = entry.meta_data.as_ref().expect("a chunk with a location has metadata");
    let shift = *output.position as i64 - range.start as i64;

    let mut dictionary = None;
    for start in range.clone().step_by(WINDOW_BYTES as usize) {
        cancellation.check()?;
        let window = read_exactly(read, start..range.end.min(start + WINDOW_BYTES))?;
        if start == range.start {
            dictionary = DictionaryPage::at_start_of(&window);
        }
        output.put(&window)?;
    }

    let filter = StatisticsFilter::new(source.footer, column, order);
    let mut column_index = None;
    let mut offset_index = None;
    if let Some(mut index) = read_offset_index(&entry, read)?
        && let Ok(pages) = index.pages(range.clone(), source.rows())
    {
        let bytes = read_part(read, entry.column_index_offset, entry.column_index_length)?;
        if let Some(Ok((bounds, _))) = bytes.as_deref().map(ColumnIndex::parse)
            && filter.accepts(stated, &bounds, &pages)
        {
            column_index = Some(bounds.to_bytes());
        }
        for location in &mut index.page_locations {
            location.offset += shift;
        }
        offset_index = Some(index.to_bytes());
    }
    let has_sound_filter = filter.trust.trusts_bloom_filter(stated);
    let bloom_filter = if has_sound_filter { read_bloom_filter(stated, read)? } else { None };

    // Some writers misstate both offsets, so they are taken from the pages themselves.
    let first_page = range.start as i64 + shift;
    let meta_data = ColumnMetaData {
        dictionary_page_offset: dictionary.map(|_| first_page),
        data_page_offset: first_page + dictionary.map_or(0, |page| page.bytes),
        index_page_offset: None,
        statistics: filter.of_chunk(stated),
        bloom_filter_offset: None,
        bloom_filter_length: None,
        ..stated.clone()
    };
    let most_distinct = match dictionary {
        Some(dictionary) if !may_have_fallen_back(stated) => dictionary.entries,
        _ => stated.num_values as usize,
    };
    Ok(CopiedChunk { meta_data, column_index, offset_index, bloom_filter, most_distinct })
}

#[derive(Clone, Copy)]
struct DictionaryPage {
    /// Its size, with its header.
    bytes: i64,
    entries: usize,
}

impl DictionaryPage {
    fn at_start_of(chunk: &[u8]) -> Option<Self> {
        let (header, header_len) = PageHeader::parse(chunk).ok()?;
        let entries = header.dictionary_page_header?.num_values as usize;
        Some(Self { bytes: header_len as i64 + i64::from(header.compressed_page_size), entries })
    }
}

/// Whether the footer fails to rule out data pages that do not use the chunk's dictionary.
fn may_have_fallen_back(chunk: &ColumnMetaData<'_>) -> bool {
    let Some(counts) = &chunk.encoding_stats else { return true };
    counts.iter().any(|count| {
        count.page_type != PageType::DictionaryPage
            && !matches!(count.encoding, Encoding::RleDictionary | Encoding::PlainDictionary)
    })
}

/// `None` if there is none, or if it is damaged.
fn read_offset_index(
    entry: &ColumnChunk<'_>,
    read: &mut ReadRange<'_>,
) -> Result<Option<OffsetIndex>> {
    let bytes = read_part(read, entry.offset_index_offset, entry.offset_index_length)?;
    Ok(bytes.and_then(|bytes| OffsetIndex::parse(&bytes).ok()).map(|(index, _)| index))
}

/// `None` if there is none, or if it is of an unknown kind.
fn read_bloom_filter(
    chunk: &ColumnMetaData<'_>,
    read: &mut ReadRange<'_>,
) -> Result<Option<Vec<u8>>> {
    let Some(start @ 1..) = chunk.bloom_filter_offset else { return Ok(None) };
    let start = start as u64;
    // Older files do not state the filter's length, and its header does.
    let header = read_exactly(read, start..start + BLOOM_HEADER_BYTES)?;
    let Ok(layout) = Layout::parse(&header) else { return Ok(None) };
    let filter = read_exactly(read, start..start + layout.bitset().end as u64)?;
    Ok(Some(filter.into()))
}

fn read_part(
    read: &mut ReadRange<'_>,
    offset: Option<i64>,
    length: Option<i32>,
) -> Result<Option<Bytes>> {
    let (Some(offset @ 1..), Some(length @ 1..)) = (offset, length) else { return Ok(None) };
    read_exactly(read, offset as u64..offset as u64 + length as u64).map(Some)
}

fn read_exactly(read: &mut ReadRange<'_>, range: Range<u64>) -> Result<Bytes> {
    let len = range.end - range.start;
    let bytes = read(range).map_err(Error::Source)?;
    if bytes.len() as u64 != len {
        return Err(Error::Source(io::ErrorKind::UnexpectedEof.into()));
    }
    Ok(bytes)
}
