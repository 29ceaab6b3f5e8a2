use lamella_thrift_compact::{Empty, thrift_enum, thrift_struct};

use crate::{Encoding, Statistics};

thrift_enum! {
    /// What a page holds.
    #[derive(Default)]
    pub enum PageType {
        /// Levels and values, compressed together.
        #[default]
        0: DataPage as "DATA_PAGE",
        /// Never defined; readers step over it.
        1: IndexPage as "INDEX_PAGE",
        /// The distinct values of a chunk.
        2: DictionaryPage as "DICTIONARY_PAGE",
        /// Uncompressed levels, then values.
        3: DataPageV2 as "DATA_PAGE_V2",
    }
}

thrift_struct! {
    /// What precedes a page's body. Of the last four fields, the one for `page_type` is set.
    #[derive(Copy, Default, Eq)]
    pub struct PageHeader<'a> {
        1: required page_type as "type": PageType,
        /// The body's length once decompressed.
        2: required uncompressed_page_size: i32,
        /// The body's length in the file.
        3: required compressed_page_size: i32,
        /// The bits of [`checksum`](crate::checksum).
        4: optional crc: i32,
        5: optional data_page_header: DataPageHeader<'a>,
        6: optional index_page_header: Empty,
        7: optional dictionary_page_header: DictionaryPageHeader,
        8: optional data_page_header_v2: DataPageHeaderV2<'a>,
    }

    /// The particulars of a version 1 data page.
    #[derive(Copy, Eq)]
    pub struct DataPageHeader<'a> {
        /// Level entries: nulls and empty lists count.
        1: required num_values: i32,
        2: required encoding: Encoding,
        3: required definition_level_encoding: Encoding,
        4: required repetition_level_encoding: Encoding,
        5: optional statistics: Statistics<'a>,
    }

    /// The particulars of a dictionary page.
    #[derive(Copy, Default, Eq)]
    pub struct DictionaryPageHeader {
        1: required num_values: i32,
        2: expected encoding: Encoding,
        3: optional is_sorted: bool,
    }

    /// The particulars of a version 2 data page.
    #[derive(Copy, Default, Eq)]
    pub struct DataPageHeaderV2<'a> {
        /// Level entries: nulls and empty lists count.
        1: required num_values: i32,
        /// Some writers get this wrong; the definition levels decide.
        2: expected num_nulls: i32,
        /// Some writers get this wrong; the repetition levels decide.
        3: expected num_rows: i32,
        4: required encoding: Encoding,
        5: required definition_levels_byte_length: i32,
        6: required repetition_levels_byte_length: i32,
        /// Whether the values are compressed. Absent means they are.
        7: optional is_compressed: bool,
        8: optional statistics: Statistics<'a>,
    }
}
