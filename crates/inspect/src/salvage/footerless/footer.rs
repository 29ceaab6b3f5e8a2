//! A footer for the row groups that were found, and a file that ends in it.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;
use lamella::{Footer, Source};
use lamella_column_reader::Page;
use lamella_file_metadata::{Codec, ColumnChunk, ColumnMetaData, FileMetaData, keys, thrift};
use lamella_schema::Column;

use super::search::FoundGroup;
use crate::Result;
use crate::pages::data_layout;

/// The metadata that says what the columns are. Any other describes the rows of its own file.
const SCHEMA_KEYS: [&str; 3] = [keys::ARROW_SCHEMA, keys::SPARK_VERSION, keys::SPARK_SCHEMA];

/// A footer with the schema of `like`, for `groups` that are made of `pages`.
pub(super) fn new_footer(
    like: &Footer,
    codecs: &[Codec],
    pages: &[Page],
    groups: &[FoundGroup],
) -> Result<Bytes> {
    let row_group = |group: &FoundGroup| {
        let chunks = like.schema().columns().map(|column| {
            let own_pages = &pages[group.chunks[column.index()].clone()];
            chunk_entry(column, codecs[column.index()], own_pages)
        });
        thrift::RowGroup {
            columns: chunks.collect(),
            num_rows: group.rows as i64,
            ..thrift::RowGroup::default()
        }
    };
    let mut key_values = like.key_values();
    key_values.retain(|entry| SCHEMA_KEYS.iter().any(|key| key.as_bytes() == entry.key));
    let metadata = FileMetaData {
        version: like.version(),
        schema: like.schema().elements().collect(),
        num_rows: groups.iter().map(|group| group.rows as i64).sum(),
        row_groups: groups.iter().map(row_group).collect(),
        key_value_metadata: Some(key_values),
        created_by: like.created_by(),
        ..FileMetaData::default()
    };
    let mut bytes = Vec::new();
    metadata.write_footer(&mut bytes)?;
    Ok(bytes.into())
}

fn chunk_entry<'a>(column: Column, codec: Codec, pages: &[Page]) -> ColumnChunk<'a> {
    let sum = |size: fn(&Page) -> usize| pages.iter().map(|page| size(page) as i64).sum();
    let meta = ColumnMetaData {
        physical_type: column.physical_type(),
        codec: codec.into(),
        num_values: sum(|page| data_layout(page).map_or(0, |layout| layout.entries)),
        total_uncompressed_size: sum(|page| page.header_len + page.layout.len),
        total_compressed_size: sum(|page| page.header_len + page.layout.stored_len),
        data_page_offset: pages[0].position.offset as i64,
        ..ColumnMetaData::default()
    };
    ColumnChunk { meta_data: Some(meta), ..ColumnChunk::default() }
}

/// The start of a file, and then a footer from memory.
pub(super) struct Spliced {
    pub source: Arc<dyn Source>,
    pub data_end: u64,
    pub footer: Bytes,
}

impl Source for Spliced {
    fn len(&self) -> u64 {
        self.data_end + self.footer.len() as u64
    }

    fn read(&self, Range { start, end }: Range<u64>) -> io::Result<Bytes> {
        let in_footer = start.saturating_sub(self.data_end)..end.saturating_sub(self.data_end);
        let footer = self.footer.read(in_footer)?;
        if start >= self.data_end {
            return Ok(footer);
        }
        let data = self.source.read(start..end.min(self.data_end))?;
        Ok(if footer.is_empty() { data } else { [data, footer].concat().into() })
    }

    fn name(&self) -> Option<&str> {
        self.source.name()
    }
}
