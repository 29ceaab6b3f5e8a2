//! A page is a Thrift header and a body, which may be compressed. The first page of a chunk may be a
//! dictionary. The body of a data page holds repetition levels, definition levels and values.

use std::collections::VecDeque;

use lamella_compression::{Codec, Decompressor};
use lamella_file_metadata::{ChunkLocation, Writer};
use lamella_page_header::{Content, DataLayout, Encoding, PageLayout};
use lamella_schema::Column;

use super::encodings::{ValueDecoder, read_levels};
use super::value::{Entry, Result, Value};

/// The entries of one column in one row group.
pub fn read_chunk(
    file: &[u8],
    chunk: &ChunkLocation,
    column: Column,
    writer: &Writer,
) -> Result<VecDeque<Entry>> {
    if chunk.encrypted {
        return Err("this reader has no keys".into());
    }
    let mut rest = file.get(chunk.range.start as usize..).ok_or("a chunk starts past the end")?;
    let mut decoder = ValueDecoder::new(column);
    let mut entries = VecDeque::new();
    while (entries.len() as u64) < chunk.num_values {
        let (page, header_len) = PageLayout::parse(rest)?;
        rest = &rest[header_len..];
        let stored = rest.split_off(..page.stored_len).ok_or("a page ends past the end")?;
        if !writer.writes_zero_crc() {
            page.verify(stored)?;
        }
        let is_compressed = page.is_compressed() || writer.compresses_every_v2_page();
        let body = decompress(
            &page,
            stored,
            if is_compressed { chunk.codec } else { Codec::Uncompressed },
        )?;
        match page.content {
            Content::Dictionary { values, .. } => {
                decoder.dictionary = decoder.read(Encoding::Plain, &body, values)?;
            }
            Content::Data(data) => {
                entries.extend(read_data_page(&data, &body, column, &mut decoder)?)
            }
            _ => {}
        }
    }
    Ok(entries)
}

/// The body of a page. In a version 2 page, the levels at its start are never compressed.
fn decompress(page: &PageLayout, stored: &[u8], codec: Codec) -> Result<Vec<u8>> {
    if codec == Codec::Uncompressed {
        return Ok(stored.to_vec());
    }
    let (levels, compressed) =
        stored.split_at_checked(page.bare_len()).ok_or("levels overrun their page")?;
    let len = page.len.checked_sub(levels.len()).ok_or("levels overrun their page")?;
    let mut decompressed = vec![0; len];
    Decompressor::default().decompress(codec, compressed, &mut decompressed)?;
    Ok([levels, &decompressed].concat())
}

fn read_data_page(
    page: &DataLayout,
    body: &[u8],
    column: Column,
    decoder: &mut ValueDecoder,
) -> Result<Vec<Entry>> {
    let sections = page.sections(body, column.max_repetition(), column.max_definition())?;
    let (bytes, encoding) = sections.repetition;
    let repetitions = read_levels(encoding, &body[bytes], column.max_repetition(), page.entries)?;
    let (bytes, encoding) = sections.definition;
    let definitions = read_levels(encoding, &body[bytes], column.max_definition(), page.entries)?;

    // Only the entries that are defined all the way down store a value.
    let has_value = |definition: u8| definition == column.max_definition();
    let count = definitions.iter().filter(|&&definition| has_value(definition)).count();
    let mut values = decoder.read(page.encoding, &body[sections.values], count)?.into_iter();

    let mut entries = Vec::new();
    for (repetition, definition) in repetitions.into_iter().zip(definitions) {
        let value = if has_value(definition) { values.next() } else { None };
        entries.push(Entry { repetition, definition, value: value.unwrap_or(Value::Null) });
    }
    Ok(entries)
}
