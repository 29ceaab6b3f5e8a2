use lamella_compression::Compression;
use lamella_page_header::Encoding;
use lamella_schema::PhysicalType;

/// How to write one column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// The codec of its pages.
    pub compression: Compression,
    /// One of [`encodings`], for the pages that use no dictionary. `None` measures a sample.
    pub encoding: Option<Encoding>,
    /// Whether each chunk starts with a dictionary. `None` measures a sample.
    pub dictionary: Option<bool>,
    /// The size past which a dictionary is given up for the rest of its chunk.
    pub dictionary_bytes: usize,
    /// Whether measuring keeps to PLAIN and dictionary encoding.
    pub compatible: bool,
    /// The most rows in a page.
    pub page_rows: usize,
    /// The most bytes in a page of several rows, counted before encoding.
    pub page_bytes: usize,
    /// The layout of data pages.
    pub page_version: PageVersion,
    /// Whether pages have a CRC.
    pub checksums: bool,
    /// Which statistics are kept.
    pub statistics: Statistics,
    /// Whether the bounds of floats follow `IEEE_754_TOTAL_ORDER`.
    pub total_order: bool,
    /// The false-positive rate of the Bloom filter, if there is one.
    pub bloom_filter: Option<f64>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            compression: Compression::ZSTD,
            encoding: None,
            dictionary: None,
            dictionary_bytes: 1 << 20,
            compatible: false,
            page_rows: 1 << 15,
            page_bytes: 512 << 10,
            page_version: PageVersion::V1,
            checksums: true,
            statistics: Statistics::Page,
            total_order: false,
            bloom_filter: None,
        }
    }
}

/// The layout of data pages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PageVersion {
    /// Levels and values are compressed together.
    V1,
    /// Levels are not compressed, nor are values that would not shrink.
    V2,
}

/// How finely bounds and counts are recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Statistics {
    /// Not at all.
    None,
    /// For each column chunk.
    Chunk,
    /// For each chunk and, in the page index, for each page.
    Page,
}

/// The encodings that can store `physical_type`, besides a dictionary.
pub fn encodings(physical_type: PhysicalType) -> &'static [Encoding] {
    use {Encoding::*, PhysicalType::*};
    match physical_type {
        Boolean => &[Plain, Rle],
        Int32 | Int64 => &[Plain, DeltaBinaryPacked, ByteStreamSplit],
        Float | Double => &[Plain, ByteStreamSplit, Alp],
        ByteArray => &[Plain, DeltaLengthByteArray, DeltaByteArray],
        FixedLenByteArray => &[Plain, DeltaByteArray, ByteStreamSplit],
        _ => &[Plain],
    }
}
