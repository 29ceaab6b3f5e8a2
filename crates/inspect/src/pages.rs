//! Walking the pages of a chunk, and telling what each is.

use arrow_buffer::Buffer;
use lamella_column_reader::{EntryBuffers, Input, Page, PageStream, StoredPage, StoredValues};
use lamella_file_metadata::ColumnMetaData;
use lamella_page_header::{Content, DataLayout, Encoding, PageHeader, PageType, Statistics};

use crate::{Inspector, Result};

/// The pages of a chunk, until they have as many entries as the footer states.
pub(crate) struct PageWalk {
    pub stream: PageStream,
    pub input: Input,
    /// The entries of the data pages met so far.
    pub entries: u64,
}

impl Inspector {
    pub(crate) fn walk(&self, row_group: usize, column: usize) -> Result<PageWalk> {
        let stream = PageStream::new(self.file().chunk_of(row_group, column)?);
        Ok(PageWalk { stream, input: self.file().chunk_input(), entries: 0 })
    }
}

impl PageWalk {
    pub fn next_page(&mut self) -> Result<Option<Page>> {
        let chunk = self.stream.chunk();
        // The offsets of an empty row group mean nothing.
        if chunk.rows == 0 || self.entries >= chunk.entries.max(chunk.rows) {
            return Ok(None);
        }
        let page = self.stream.next_page(&mut self.input)?;
        if let Some(layout) = page.as_ref().and_then(data_layout) {
            self.entries += layout.entries as u64;
        }
        Ok(page)
    }
}

/// `None` unless `page` is a data page.
pub(crate) fn data_layout(page: &Page) -> Option<DataLayout> {
    match page.layout.content {
        Content::Data(layout) => Some(layout),
        _ => None,
    }
}

pub(crate) fn is_dictionary(page: &Page) -> bool {
    matches!(page.layout.content, Content::Dictionary { .. })
}

/// The encodings of a chunk's data pages, if its writer counted them.
pub(crate) fn data_page_encodings(chunk: &ColumnMetaData) -> impl Iterator<Item = Encoding> {
    let counts = chunk.encoding_stats.iter().flatten();
    counts.filter(|count| count.page_type != PageType::DictionaryPage).map(|count| count.encoding)
}

/// The statistics in the header of a data page of either version.
pub(crate) fn header_statistics<'a>(header: &PageHeader<'a>) -> Option<Statistics<'a>> {
    let v1 = header.data_page_header.and_then(|page| page.statistics);
    v1.or(header.data_page_header_v2.and_then(|page| page.statistics))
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
        let mut dictionary = Self::default();
        while let Some(entries) = page.read(usize::MAX, buffers)? {
            dictionary.len += entries.len;
            match entries.values {
                StoredValues::Fixed { bytes, width, .. } => {
                    dictionary.fixed.extend_from_slice(bytes);
                    dictionary.width = width;
                }
                // Every view points into the one page.
                StoredValues::Arrays { views, buffers } => {
                    dictionary.views.extend_from_slice(views);
                    dictionary.buffers = buffers.to_vec();
                }
                StoredValues::Indexes(_) => {}
            }
        }
        Ok(dictionary)
    }

    pub fn values(&self) -> StoredValues<'_> {
        if self.views.is_empty() {
            StoredValues::Fixed { bytes: &self.fixed, width: self.width, len: self.len }
        } else {
            StoredValues::Arrays { views: &self.views, buffers: &self.buffers }
        }
    }
}
