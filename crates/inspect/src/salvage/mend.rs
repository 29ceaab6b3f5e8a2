//! A chunk in memory that has only sound pages, so that the ordinary reader can read it.

use lamella_column_reader::{Chunk, Input, Page, PageStream, Workspace};
use lamella_file_metadata::Codec;
use lamella_page_header::{
    Content, DataLayout, DataPageHeader, DataPageHeaderV2, DictionaryPageHeader, Encoding, Framing,
    PageHeader, PageType, Thrift,
};
use lamella_rle_hybrid::{BitWidth, encode_repeat};
use lamella_schema::Column;

use super::placement::PlacedPage;
use crate::Result;
use crate::pages::data_layout;

/// Appends to `out` a chunk of `padding` rows that are never to be read, and then `pages`, which are
/// of `original`.
///
/// The padding lines up the leaves of a field, whose pages start at different rows. Its last row
/// also takes the end of a row whose start is lost.
pub(super) fn mend(
    original: Chunk,
    column: Column,
    padding: u64,
    pages: &[PlacedPage],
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
    put_padding(column, padding as usize, out);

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
        entries += data_layout(&placed.page).map_or(0, |layout| layout.entries as u64);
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

/// Appends a page of `rows` whose levels are all 0.
fn put_padding(column: Column, rows: usize, out: &mut Vec<u8>) {
    let mut body = Vec::new();
    encode_repeat(0, rows, BitWidth::of(column.max_repetition().into()), &mut body);
    let repetition_len = body.len();
    encode_repeat(0, rows, BitWidth::of(column.max_definition().into()), &mut body);
    let definition_len = body.len() - repetition_len;
    let framing = Framing::V2 { repetition_len, definition_len, compressed: false };
    let layout = DataLayout { entries: rows, encoding: Encoding::Plain, framing };
    put(Content::Data(layout), &body, out);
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
