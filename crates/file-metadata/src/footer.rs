use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use bytes::Bytes;
use lamella_schema::Schema;
use lamella_thrift_compact::{Reader, WireType};

use crate::location::Stated;
use crate::thrift::{self, EncryptionAlgorithm};
use crate::{
    ChunkLocation, ColumnChunk, ColumnOrder, Error, FileMetaData, KeyValue, Thrift, Writer, keys,
};

/// A file's metadata: the schema and row counts at hand, and the rest decoded on demand.
#[derive(Clone)]
pub struct Footer {
    pub(crate) bytes: Bytes,
    pub(crate) thrift_len: usize,
    pub(crate) version: i32,
    pub(crate) schema: Schema,
    pub(crate) num_rows: u64,
    pub(crate) row_groups: Vec<RowGroup>,
    /// Where in `bytes` each `ColumnChunk` starts, row group by row group.
    pub(crate) chunk_starts: Vec<u32>,
    pub(crate) writer: Writer,
    pub(crate) at: Positions,
    pub(crate) column_orders: OnceLock<Vec<ColumnOrder>>,
}

/// Where the values of optional fields start.
#[derive(Clone, Default)]
pub(crate) struct Positions {
    pub num_rows: Option<usize>,
    pub key_values: Option<usize>,
    pub created_by: Option<usize>,
    pub column_orders: Option<usize>,
    pub encryption: Option<usize>,
}

/// A run of rows. Groups are numbered by position, and may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RowGroup {
    /// How many rows it has.
    pub num_rows: u64,
    /// How many rows the groups before it have.
    pub first_row: u64,
    /// What the writer says its chunks expand to; 0 if it does not say.
    pub total_byte_size: u64,
    pub(crate) start: usize,
    pub(crate) chunks: Range<usize>,
}

impl Footer {
    /// The tree of fields.
    #[inline]
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The sum over the row groups, which the file's own count does not always match.
    #[inline]
    pub fn num_rows(&self) -> u64 {
        self.num_rows
    }

    /// The file's own count of its rows.
    pub fn stated_rows(&self) -> Option<i64> {
        self.optional(self.at.num_rows)
    }

    /// The row groups, in order.
    #[inline]
    pub fn row_groups(&self) -> &[RowGroup] {
        &self.row_groups
    }

    /// The format version that the writer states.
    pub fn version(&self) -> i32 {
        self.version
    }

    /// The writer's own words for itself.
    pub fn created_by(&self) -> Option<Cow<'_, str>> {
        self.optional(self.at.created_by)
    }

    /// Who wrote the file, and what that writer gets wrong.
    #[inline]
    pub fn writer(&self) -> &Writer {
        &self.writer
    }

    /// All the key-value metadata, in order.
    pub fn key_values(&self) -> Vec<KeyValue<'_>> {
        self.each_key_value().collect()
    }

    /// They were checked when the footer was parsed.
    fn each_key_value(&self) -> impl Iterator<Item = KeyValue<'_>> {
        let mut reader = Reader::at(&self.bytes, self.at.key_values.unwrap_or(self.bytes.len()));
        (0..reader.list_len(WireType::Struct).unwrap_or(0)).map_while(move |_| reader.read().ok())
    }

    /// The last value stored under `key`; empty if the key has none. See [`keys`].
    pub fn key_value(&self, key: impl AsRef<[u8]>) -> Option<&[u8]> {
        let entry = self.each_key_value().filter(|entry| entry.key == key.as_ref()).last()?;
        Some(entry.value.unwrap_or_default())
    }

    /// Whether Spark wrote the file. Its INT96 timestamps count whole microseconds.
    pub fn is_from_spark(&self) -> bool {
        [keys::SPARK_VERSION, keys::SPARK_SCHEMA].iter().any(|key| self.key_value(key).is_some())
    }

    /// The order of a column's bounds, if the file states one for every column.
    pub fn column_order(&self, column: usize) -> Option<ColumnOrder> {
        let orders = self
            .column_orders
            .get_or_init(|| self.optional(self.at.column_orders).unwrap_or_default());
        orders.get(column).copied().filter(|_| orders.len() == self.schema.num_columns())
    }

    /// The ciphers of a file that has encrypted columns under this plaintext footer.
    pub fn encryption_algorithm(&self) -> Option<EncryptionAlgorithm<'_>> {
        self.optional(self.at.encryption)
    }

    /// Where a chunk's pages are. Unless the file is encrypted, this allocates nothing.
    #[inline]
    pub fn chunk_location(&self, row_group: usize, column: usize) -> Result<ChunkLocation, Error> {
        match Stated::skim(self.chunk(row_group, column)?) {
            Some(stated) if self.at.encryption.is_none() => stated.check(false),
            _ => self.column_chunk(row_group, column)?.location(),
        }
    }

    /// All that the footer says of a chunk.
    #[inline]
    pub fn column_chunk(&self, row_group: usize, column: usize) -> Result<ColumnChunk<'_>, Error> {
        Ok(self.chunk(row_group, column)?.read()?)
    }

    /// All that the footer says of a row group and its chunks.
    pub fn decode_row_group(&self, row_group: usize) -> Result<thrift::RowGroup<'_>, Error> {
        Ok(Reader::at(&self.bytes, self.row_group(row_group)?.start).read()?)
    }

    /// All that the footer says.
    pub fn decode(&self) -> Result<FileMetaData<'_>, Error> {
        Ok(Reader::new(&self.bytes).read()?)
    }

    /// The bytes that were parsed.
    pub fn bytes(&self) -> &Bytes {
        &self.bytes
    }

    /// What follows the Thrift struct: in a file with encrypted columns, the footer's signature.
    pub fn signature(&self) -> &[u8] {
        &self.bytes[self.thrift_len..]
    }

    #[inline]
    fn row_group(&self, row_group: usize) -> Result<&RowGroup, Error> {
        let count = self.row_groups.len();
        self.row_groups.get(row_group).ok_or(Error::NoSuchRowGroup { row_group, count })
    }

    #[inline]
    fn chunk(&self, row_group: usize, column: usize) -> Result<Reader<'_>, Error> {
        match self.chunk_starts[self.row_group(row_group)?.chunks.clone()].get(column) {
            Some(&start) => Ok(Reader::at(&self.bytes, start as usize)),
            None => Err(Error::NoSuchColumn { row_group, column }),
        }
    }

    fn optional<'a, T: Thrift<'a>>(&'a self, position: Option<usize>) -> Option<T> {
        Reader::at(&self.bytes, position?).read().ok()
    }
}

impl fmt::Debug for Footer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Footer")
            .field("writer", &self.writer)
            .field("columns", &self.schema.num_columns())
            .field("row_groups", &self.row_groups.len())
            .field("rows", &self.num_rows)
            .finish_non_exhaustive()
    }
}
