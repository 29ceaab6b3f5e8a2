//! What ends a file: the page indexes, then the footer.

use std::collections::BTreeMap;
use std::ops::Range;

use lamella_file_metadata::thrift::{RowGroup, SortingColumn};
use lamella_file_metadata::{
    ColumnChunk, ColumnMetaData, ColumnOrder, FileMetaData, KeyValue, Thrift,
};
use lamella_schema::Schema;

use crate::error::Result;
use crate::sealer::{ChunkPlace, IndexKind, Sealer};

const CREATED_BY: &str = concat!("lamella version ", env!("CARGO_PKG_VERSION"), " (build rust)");

/// All that is remembered of what has been written.
pub(crate) struct Contents {
    pub schema: Schema,
    /// The footer's `version`.
    pub version: i32,
    pub column_orders: Vec<ColumnOrder>,
    pub key_values: BTreeMap<String, Vec<u8>>,
    pub row_groups: Vec<WrittenGroup>,
}

pub(crate) struct WrittenGroup {
    pub rows: u64,
    pub sorting_columns: Vec<SortingColumn>,
    pub chunks: Vec<WrittenChunk>,
}

/// A chunk that is in the file. Its structures are kept in Thrift, which is their smallest form.
pub(crate) struct WrittenChunk {
    /// Where its first page is.
    pub offset: u64,
    /// Its `ColumnMetaData`, but for the place of the Bloom filter.
    pub meta_data: Vec<u8>,
    pub column_index: Option<Vec<u8>>,
    pub offset_index: Option<Vec<u8>>,
    pub bloom_filter: Option<Range<u64>>,
}

/// The end of a file.
pub(crate) struct Tail {
    /// The page indexes, the footer and the magic.
    pub bytes: Vec<u8>,
    /// The footer alone, and not encrypted.
    pub footer: Vec<u8>,
}

impl WrittenChunk {
    /// How many bytes it will add to the end of the file.
    pub fn tail_bytes(&self) -> usize {
        let indexes = self.column_index.iter().chain(&self.offset_index);
        self.meta_data.len() + indexes.map(Vec::len).sum::<usize>()
    }

    fn footer_entry(&self) -> ColumnChunk<'_> {
        let (mut meta_data, _) = ColumnMetaData::parse(&self.meta_data).expect("we wrote it");
        if let Some(Range { start, end }) = self.bloom_filter {
            meta_data.bloom_filter_offset = Some(start as i64);
            meta_data.bloom_filter_length = Some((end - start) as i32);
        }
        ColumnChunk { meta_data: Some(meta_data), ..ColumnChunk::default() }
    }
}

impl WrittenGroup {
    fn footer_entry(&self, ordinal: usize) -> RowGroup<'_> {
        let columns: Vec<_> = self.chunks.iter().map(WrittenChunk::footer_entry).collect();
        let chunks = columns.iter().filter_map(|chunk| chunk.meta_data.as_ref());
        RowGroup {
            total_byte_size: chunks.clone().map(|chunk| chunk.total_uncompressed_size).sum(),
            total_compressed_size: Some(chunks.map(|chunk| chunk.total_compressed_size).sum()),
            num_rows: self.rows as i64,
            sorting_columns: Some(self.sorting_columns.clone()).filter(|keys| !keys.is_empty()),
            file_offset: self.chunks.first().map(|chunk| chunk.offset as i64),
            ordinal: ordinal.try_into().ok(),
            columns,
        }
    }
}

impl Contents {
    /// The rest of a file of which `position` bytes have been written.
    pub fn tail(&self, position: u64, sealer: &Sealer) -> Result<Tail> {
        let groups = self.row_groups.iter().enumerate();
        let mut row_groups: Vec<_> =
            groups.map(|(ordinal, group)| group.footer_entry(ordinal)).collect();
        let mut bytes = Vec::new();
        // Each kind of index lies together, so that a reader can fetch it at once.
        for kind in [IndexKind::Column, IndexKind::Offset] {
            self.append_indexes(kind, &mut row_groups, position, sealer, &mut bytes)?;
        }

        let key_values = self.key_values.iter();
        let key_values: Vec<_> = key_values
            .map(|(key, value)| KeyValue { key: key.as_bytes(), value: Some(value) })
            .collect();
        let metadata = FileMetaData {
            version: self.version,
            schema: self.schema.elements().collect(),
            num_rows: row_groups.iter().map(|group| group.num_rows).sum(),
            row_groups,
            key_value_metadata: (!key_values.is_empty()).then_some(key_values),
            created_by: Some(CREATED_BY.into()),
            column_orders: Some(self.column_orders.clone()),
            ..FileMetaData::default()
        };
        let footer = sealer.footer(metadata, &mut bytes)?;
        Ok(Tail { bytes, footer })
    }

    /// Appends the indexes of one kind to `out`, which starts at `position` in the file, and notes
    /// their places in `entries`.
    fn append_indexes(
        &self,
        kind: IndexKind,
        entries: &mut [RowGroup<'_>],
        position: u64,
        sealer: &Sealer,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        for (row_group, group) in self.row_groups.iter().enumerate() {
            for (column, chunk) in group.chunks.iter().enumerate() {
                let entry = &mut entries[row_group].columns[column];
                let (index, offset, length) = match kind {
                    IndexKind::Column => (
                        &chunk.column_index,
                        &mut entry.column_index_offset,
                        &mut entry.column_index_length,
                    ),
                    IndexKind::Offset => (
                        &chunk.offset_index,
                        &mut entry.offset_index_offset,
                        &mut entry.offset_index_length,
                    ),
                };
                let Some(index) = index else { continue };
                let start = out.len();
                sealer.index(ChunkPlace { row_group, column }, kind, index, out)?;
                *offset = Some(position as i64 + start as i64);
                *length = Some((out.len() - start) as i32);
            }
        }
        Ok(())
    }
}
