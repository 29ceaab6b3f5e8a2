//! What ends a file: the page indexes, then the footer.

use std::collections::BTreeMap;
use std::ops::Range;

use lamella_column_writer::ChunkSummary;
use lamella_file_metadata::thrift::{RowGroup, SortingColumn};
use lamella_file_metadata::{ColumnChunk, ColumnOrder, FileMetaData, KeyValue, Thrift};
use lamella_schema::{Column, Schema};

use crate::Result;
use crate::sealer::{Index, Sealer};

const CREATED_BY: &str = concat!("lamella version ", env!("CARGO_PKG_VERSION"), " (build rust)");

/// All that is remembered of what has been written.
pub(crate) struct Contents {
    pub schema: Schema,
    pub sealer: Sealer,
    pub column_orders: Vec<ColumnOrder>,
    pub sorting_columns: Vec<SortingColumn>,
    pub key_values: BTreeMap<String, Vec<u8>>,
    pub row_groups: Vec<WrittenGroup>,
}

pub(crate) struct WrittenGroup {
    pub rows: usize,
    pub chunks: Vec<WrittenChunk>,
}

pub(crate) struct WrittenChunk {
    /// Of its first page.
    pub offset: u64,
    pub bloom_filter: Option<Range<u64>>,
    pub summary: ChunkSummary,
}

impl Contents {
    /// The rest of a file of which `position` bytes have been written.
    pub fn tail(&self, position: u64) -> Result<Vec<u8>> {
        let mut row_groups: Vec<_> = self
            .row_groups
            .iter()
            .enumerate()
            .map(|(ordinal, group)| self.row_group(ordinal, group))
            .collect();

        // Each kind of index lies together, so that a reader can fetch it at once.
        let mut tail = Tail { bytes: Vec::new(), position, contents: self };
        let written = || {
            self.row_groups.iter().flat_map(|group| group.chunks.iter().zip(self.schema.columns()))
        };
        for (number, (chunk, (written, _))) in chunks(&mut row_groups).zip(written()).enumerate() {
            (chunk.column_index_offset, chunk.column_index_length) =
                tail.put(number, Index::Column, written.summary.column_index())?;
        }
        for (number, (chunk, (written, column))) in
            chunks(&mut row_groups).zip(written()).enumerate()
        {
            let index = written.summary.offset_index(column, written.offset);
            (chunk.offset_index_offset, chunk.offset_index_length) =
                tail.put(number, Index::Offset, index)?;
        }

        let key_values = self
            .key_values
            .iter()
            .map(|(key, value)| KeyValue { key: key.as_bytes(), value: Some(value) });
        let metadata = FileMetaData {
            version: 1,
            schema: self.schema.elements().collect(),
            num_rows: row_groups.iter().map(|group| group.num_rows).sum(),
            row_groups,
            key_value_metadata: Some(key_values.collect()),
            created_by: Some(CREATED_BY.into()),
            column_orders: Some(self.column_orders.clone()),
            ..FileMetaData::default()
        };
        self.sealer.footer(metadata, &mut tail.bytes)?;
        Ok(tail.bytes)
    }

    fn row_group<'a>(&'a self, ordinal: usize, group: &'a WrittenGroup) -> RowGroup<'a> {
        let columns: Vec<_> =
            group.chunks.iter().zip(self.schema.columns()).map(column_chunk).collect();
        let each = || columns.iter().filter_map(|chunk| chunk.meta_data.as_ref());
        RowGroup {
            total_byte_size: each().map(|chunk| chunk.total_uncompressed_size).sum(),
            total_compressed_size: Some(each().map(|chunk| chunk.total_compressed_size).sum()),
            num_rows: group.rows as i64,
            sorting_columns: Some(self.sorting_columns.clone()).filter(|keys| !keys.is_empty()),
            file_offset: group.chunks.first().map(|chunk| chunk.offset as i64),
            ordinal: ordinal.try_into().ok(),
            columns,
        }
    }
}

fn column_chunk<'a>((chunk, column): (&'a WrittenChunk, Column<'a>)) -> ColumnChunk<'a> {
    let mut meta_data = chunk.summary.meta_data(column, chunk.offset);
    if let Some(Range { start, end }) = chunk.bloom_filter {
        meta_data.bloom_filter_offset = Some(start as i64);
        meta_data.bloom_filter_length = Some((end - start) as i32);
    }
    ColumnChunk { meta_data: Some(meta_data), ..ColumnChunk::default() }
}

fn chunks<'a, 'b>(groups: &'b mut [RowGroup<'a>]) -> impl Iterator<Item = &'b mut ColumnChunk<'a>> {
    groups.iter_mut().flat_map(|group| &mut group.columns)
}

struct Tail<'a> {
    bytes: Vec<u8>,
    /// Where in the file they start.
    position: u64,
    contents: &'a Contents,
}

impl Tail<'_> {
    /// Appends the `index` of the file's chunk `number`, if it has one, and returns its offset and
    /// length.
    fn put<'a>(
        &mut self,
        number: usize,
        kind: Index,
        index: Option<impl Thrift<'a>>,
    ) -> Result<(Option<i64>, Option<i32>)> {
        let Some(index) = index else { return Ok((None, None)) };
        let start = self.bytes.len();
        let columns = self.contents.schema.num_columns();
        let place = (number / columns, number % columns);
        self.contents.sealer.index(place, kind, &index, &mut self.bytes)?;
        Ok((Some(self.position as i64 + start as i64), Some((self.bytes.len() - start) as i32)))
    }
}
