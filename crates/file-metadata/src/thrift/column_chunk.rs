use std::borrow::Cow;

use lamella_compression::Codec;
use lamella_page_header::{Encoding, PageType, Statistics};
use lamella_schema::PhysicalType;
use lamella_thrift_compact::{thrift_enum, thrift_struct};

use super::{ColumnCryptoMetaData, KeyValue};
use crate::Error;

thrift_struct! {
    /// One column of one row group.
    #[derive(Default)]
    pub struct ColumnChunk<'a> {
        /// In a summary file, where the data is. Some writers put the file's own name here.
        1: optional file_path: Cow<'a, str>,
        /// Deprecated, and written inconsistently.
        2: expected file_offset: i64,
        3: optional meta_data: ColumnMetaData<'a>,
        4: optional offset_index_offset: i64,
        5: optional offset_index_length: i32,
        6: optional column_index_offset: i64,
        7: optional column_index_length: i32,
        /// Set when the chunk is encrypted.
        8: optional crypto_metadata: ColumnCryptoMetaData<'a>,
        9: optional encrypted_column_metadata: &'a [u8],
    }

    /// Where a chunk's pages are, and what is known of them.
    #[derive(Default)]
    pub struct ColumnMetaData<'a> {
        1: expected physical_type as "type": PhysicalType,
        /// Some writers leave out encodings that they use.
        2: expected encodings: Vec<Encoding>,
        3: expected path_in_schema: Vec<Cow<'a, str>>,
        4: required codec: CompressionCodec,
        /// Level entries: nulls and empty lists count.
        5: required num_values: i64,
        /// Page headers included.
        6: expected total_uncompressed_size: i64,
        /// Page headers included.
        7: required total_compressed_size: i64,
        8: optional key_value_metadata: Vec<KeyValue<'a>>,
        9: required data_page_offset: i64,
        10: optional index_page_offset: i64,
        /// May be absent although there is a dictionary, or 0 when there is none.
        11: optional dictionary_page_offset: i64,
        12: optional statistics: Statistics<'a>,
        13: optional encoding_stats: Vec<PageEncodingStats>,
        14: optional bloom_filter_offset: i64,
        /// Its header included.
        15: optional bloom_filter_length: i32,
        16: optional size_statistics: SizeStatistics,
        17: optional geospatial_statistics: GeospatialStatistics,
    }

    /// How many pages have one type and encoding.
    #[derive(Copy, Eq)]
    pub struct PageEncodingStats {
        1: required page_type: PageType,
        2: required encoding: Encoding,
        3: required count: i32,
    }

    /// What it takes to size a chunk in memory.
    #[derive(Default, Eq)]
    pub struct SizeStatistics {
        /// The bytes of all byte-array values, without their lengths.
        1: optional unencoded_byte_array_data_bytes: i64,
        /// The number of entries at each level.
        2: optional repetition_level_histogram: Vec<i64>,
        /// The number of entries at each level.
        3: optional definition_level_histogram: Vec<i64>,
    }

    /// The statistics of a geometry or geography.
    #[derive(Default)]
    pub struct GeospatialStatistics {
        1: optional bbox: BoundingBox,
        /// The well-known-binary type codes that occur.
        2: optional geospatial_types: Vec<i32>,
    }

    /// The extent of a chunk's coordinates. An `xmin` above `xmax` crosses the antimeridian.
    #[derive(Copy, Default)]
    pub struct BoundingBox {
        1: required xmin: f64,
        2: required xmax: f64,
        3: required ymin: f64,
        4: required ymax: f64,
        5: optional zmin: f64,
        6: optional zmax: f64,
        7: optional mmin: f64,
        8: optional mmax: f64,
    }
}

thrift_enum! {
    /// A [`Codec`] as a footer names it, which may be one that is not known yet.
    #[derive(Default)]
    pub enum CompressionCodec {
        #[default]
        0: Uncompressed as "UNCOMPRESSED",
        1: Snappy as "SNAPPY",
        2: Gzip as "GZIP",
        3: Lzo as "LZO",
        4: Brotli as "BROTLI",
        5: Lz4 as "LZ4",
        6: Zstd as "ZSTD",
        7: Lz4Raw as "LZ4_RAW",
    }
}

impl From<Codec> for CompressionCodec {
    fn from(codec: Codec) -> Self {
        codec.id().into()
    }
}

impl TryFrom<CompressionCodec> for Codec {
    type Error = Error;

    #[inline]
    fn try_from(codec: CompressionCodec) -> Result<Self, Error> {
        Self::from_id(codec.into()).ok_or_else(|| Error::UnknownCodec(codec.into()))
    }
}
