//! The choices that apply to one column.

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
    /// The size past which a dictionary is given up for the rest of its chunk. `None` is 1 MiB,
    /// or 32 MiB for categories and for long values that repeat.
    pub dictionary_bytes: Option<usize>,
    /// What the entries of an Arrow dictionary mean to this column's type.
    pub categories: Categories,
    /// Whether dictionary pages carry the name that format 1.0 gave them, `PLAIN_DICTIONARY`.
    pub old_dictionary_name: bool,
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
    /// How many distinct values to size the Bloom filter for. `None` counts those of the chunk.
    pub bloom_filter_values: Option<u64>,
    /// The share of a page that compression must save. Otherwise the page is stored as it is.
    pub min_compression_savings: f64,
    /// Whether a timestamp may lose the digits that the column's unit has no room for.
    pub truncate_timestamps: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            compression: Compression::ZSTD,
            encoding: None,
            dictionary: None,
            dictionary_bytes: None,
            categories: Categories::None,
            old_dictionary_name: false,
            compatible: true,
            page_rows: 1 << 15,
            page_bytes: 1 << 20,
            page_version: PageVersion::V1,
            checksums: true,
            statistics: Statistics::Page,
            total_order: false,
            bloom_filter: None,
            bloom_filter_values: None,
            min_compression_savings: 1.0 / 128.0,
            truncate_timestamps: false,
        }
    }
}

impl Settings {
    /// The size past which an ordinary dictionary is given up.
    pub(crate) fn usual_dictionary_limit(&self) -> usize {
        self.dictionary_bytes.unwrap_or(1 << 20)
    }

    /// The same for a dictionary of categories, or of long values that repeat.
    pub(crate) fn raised_dictionary_limit(&self) -> usize {
        self.dictionary_bytes.unwrap_or(32 << 20)
    }

    /// The encoding that pages of dictionary indexes name.
    pub(crate) fn index_encoding(&self) -> Encoding {
        if self.old_dictionary_name { Encoding::PlainDictionary } else { Encoding::RleDictionary }
    }

    /// The encoding that the dictionary page names.
    pub(crate) fn entry_encoding(&self) -> Encoding {
        if self.old_dictionary_name { Encoding::PlainDictionary } else { Encoding::Plain }
    }
}

/// Which entries of an Arrow dictionary of text or bytes are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Categories {
    /// The column's type is no dictionary, so only the values count.
    None,
    /// The entries that rows hold.
    Used,
    /// All the entries, in their order, as far as the dictionary's limit allows.
    All,
    /// All the entries, in their order, at any size.
    Ordered,
}

/// The layout of data pages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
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
