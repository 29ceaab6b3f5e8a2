//! A chunk in memory that has only sound pages, so that the ordinary reader can read it.

use std::io;
use std::ops::Range;

use bytes::Bytes;
use lamella::Source;
use lamella_column_reader::{Chunk, Fetch, Input, Page, PageStream, Workspace};
use lamella_file_metadata::Codec;
use lamella_page_header::{
    Content, DataLayout, DataPageHeader, DataPageHeaderV2, DictionaryPageHeader, Encoding, Framing,
    PageHeader, PageType, Thrift,
};
use lamella_rle_hybrid::{BitWidth, encode_repeat};
use lamella_schema::Column;

use super::placement::{Placed, Placement};
use crate::Result;

/// A [`Source`] as the column reader takes it.
pub(super) struct Fetcher<S>(pub S);

impl<S: std::ops::Deref<Target: Source> + Send + Sync> Fetch for Fetcher<S> {
    fn fetch(&self, range: Range<u64>) -> io::Result<Bytes> {
        self.0.read(range)
    }
}

impl Placement {
    /// The pages that hold `rows`, none of which is lost.
    pub fn covering(&self, rows: &Range<u64>) -> &[Placed] {
        let first = self.pages.partition_point(|page| page.rows.end <= rows.start);
        let end = self
            .pages
            .partition_point(|page| page.rows.start < rows.end + u64::from(page.starts_inside_row));
        &self.pages[first..end]
    }
}

/// Appends to `out` a chunk of `padding` rows that are never to be read, and then `pages`, which are
/// of `original`. The padding lines the leaves of a field up, and takes the end of a row whose start is lost.
pub(super) fn mend(
    original: Chunk,
    column: Column,
    padding: u64,
    pages: &[Placed],
    input: &mut Input,
    out: &mut Vec<u8>,
) -> Result<Chunk> {
    let start = out.len() as u64;
    let quirks = original.quirks;
    let mut stream = PageStream::new(original);
    let mut workspace = Workspace::default();
    let mut copy = |page: &Page, out: &mut Vec<u8>| -> Result<()> {
        put(page.layout.content, &stream.load(page, input, &mut workspace)?, out);
        Ok(())
    };
    let [repetition, definition] = [column.max_repetition(), column.max_definition()].map(|max| {
        let mut zeros = Vec::new();
        encode_repeat(0, padding as usize, BitWidth::of(max.into()), &mut zeros);
        zeros
    });
    let framing = Framing::V2 {
        repetition_len: repetition.len(),
        definition_len: definition.len(),
        compressed: false,
    };
    let layout = DataLayout { entries: padding as usize, encoding: Encoding::Plain, framing };
    put(Content::Data(layout), &[repetition, definition].concat(), out);

    let mut rows = padding;
    let mut entries = padding;
    let mut dictionary = None;
    for placed in pages {
        if let Some(page) = placed.dictionary.filter(|page| Some(page.position) != dictionary) {
            copy(&page, out)?;
            dictionary = Some(page.position);
        }
        copy(&placed.page, out)?;
        rows += placed.rows.end - placed.rows.start;
        if let Content::Data(data) = placed.page.layout.content {
            entries += data.entries as u64;
        }
    }
    Ok(Chunk {
        range: start..out.len() as u64,
        codec: Codec::Uncompressed,
        rows,
        entries,
        quirks,
        locations: None,
        cipher: None,
    })
}

/// Appends an uncompressed page.
fn put(content: Content, body: &[u8], out: &mut Vec<u8>) {
    let size = body.len() as i32;
    let mut header = PageHeader {
        uncompressed_page_size: size,
        compressed_page_size: size,
        ..PageHeader::default()
    };
    match content {
        Content::Dictionary { values, encoding } => {
            header.page_type = PageType::DictionaryPage;
            header.dictionary_page_header =
                Some(DictionaryPageHeader { num_values: values as i32, encoding, is_sorted: None });
        }
        Content::Data(DataLayout {
            entries,
            encoding,
            framing: Framing::V1 { repetition, definition },
        }) => {
            header.data_page_header = Some(DataPageHeader {
                num_values: entries as i32,
                encoding,
                definition_level_encoding: definition,
                repetition_level_encoding: repetition,
                statistics: None,
            });
        }
        Content::Data(DataLayout {
            entries,
            encoding,
            framing: Framing::V2 { repetition_len, definition_len, .. },
        }) => {
            header.page_type = PageType::DataPageV2;
            header.data_page_header_v2 = Some(DataPageHeaderV2 {
                num_values: entries as i32,
                encoding,
                definition_levels_byte_length: definition_len as i32,
                repetition_levels_byte_length: repetition_len as i32,
                ..DataPageHeaderV2::default()
            });
        }
        Content::Other => return,
    }
    header.write(out);
    out.extend_from_slice(body);
}
