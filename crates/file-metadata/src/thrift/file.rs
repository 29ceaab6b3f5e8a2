use std::borrow::Cow;

use lamella_schema::SchemaElement;
use lamella_thrift_compact::{thrift_struct, thrift_union};

use super::{ColumnChunk, EncryptionAlgorithm, KeyValue};

thrift_struct! {
    /// The whole footer.
    #[derive(Default)]
    pub struct FileMetaData<'a> {
        /// 1 or 2. It says nothing reliable about what the file uses.
        1: expected version: i32,
        2: required schema: Vec<SchemaElement<'a>>,
        /// Some writers get this wrong; the row groups decide.
        3: expected num_rows: i64,
        4: expected row_groups: Vec<RowGroup<'a>>,
        5: optional key_value_metadata: Vec<KeyValue<'a>>,
        6: optional created_by: Cow<'a, str>,
        /// One for each column.
        7: optional column_orders: Vec<ColumnOrder>,
        /// Set when columns are encrypted but this footer is not.
        8: optional encryption_algorithm: EncryptionAlgorithm<'a>,
        9: optional footer_signing_key_metadata: &'a [u8],
    }

    /// A run of rows, as one chunk for each column.
    #[derive(Default)]
    pub struct RowGroup<'a> {
        1: expected columns: Vec<ColumnChunk<'a>>,
        /// Uncompressed.
        2: expected total_byte_size: i64,
        3: required num_rows: i64,
        4: optional sorting_columns: Vec<SortingColumn>,
        /// Of the first page. Some writers get this wrong.
        5: optional file_offset: i64,
        6: optional total_compressed_size: i64,
        7: optional ordinal: i16,
    }

    /// One key of a row group's sort order.
    #[derive(Copy, Default, Eq)]
    pub struct SortingColumn {
        1: expected column_idx: i32,
        2: expected descending: bool,
        3: expected nulls_first: bool,
    }
}

thrift_union! {
    /// The order in which a column's `min_value` and `max_value` were chosen.
    #[derive(Copy, Eq)]
    pub union ColumnOrder {
        /// That of the logical type, or else of the physical type.
        1: TypeOrder as "TYPE_ORDER",
        /// Floats by sign and bits, so that NaNs and both zeros have their places.
        2: Ieee754TotalOrder as "IEEE_754_TOTAL_ORDER",
        /// By day, then by nanosecond.
        3: Int96TimestampOrder as "INT96_TIMESTAMP_ORDER",
    }
}
