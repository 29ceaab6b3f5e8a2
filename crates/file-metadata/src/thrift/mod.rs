//! The footer's structs, field for field as in `parquet.thrift`.
//!
//! A field that the format requires but decoding can do without reads as its default if missing.

mod column_chunk;
mod encryption;
mod file;
mod key_value;

pub use column_chunk::{
    BoundingBox, ColumnChunk, ColumnMetaData, CompressionCodec, GeospatialStatistics,
    PageEncodingStats, SizeStatistics,
};
pub use encryption::{
    AesGcm, ColumnCryptoMetaData, EncryptionAlgorithm, EncryptionWithColumnKey, FileCryptoMetaData,
};
pub use file::{ColumnOrder, FileMetaData, RowGroup, SortingColumn};
pub use key_value::KeyValue;
