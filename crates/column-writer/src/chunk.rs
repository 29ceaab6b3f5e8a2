//! A finished column chunk, and all that the footer and the page index say of it.

use lamella_compression::Codec;
use lamella_file_metadata::thrift::{GeospatialStatistics, PageEncodingStats, SizeStatistics};
use lamella_file_metadata::{ColumnMetaData, ColumnOrder};
use lamella_page_header::{DataPageHeader, DataPageHeaderV2, Encoding, PageHeader, PageType};
use lamella_page_index::{ColumnIndex, OffsetIndex, PageBounds, PageLocation};
use lamella_schema::{Column, PhysicalType};

use crate::statistics::{Bounds, Order};
use crate::{PageVersion, Statistics};

/// The bytes of a column chunk.
#[derive(Debug)]
pub struct Chunk<'a> {
    /// The dictionary page, which goes first. It is empty if there is none.
    pub dictionary_page: &'a [u8],
    /// The data pages.
    pub data_pages: &'a [u8],
    /// The Bloom filter with its header, which can go anywhere outside a chunk.
    pub bloom_filter: Option<Vec<u8>>,
    /// What to keep for the footer.
    pub summary: ChunkSummary,
}

/// What is known of a chunk.
#[derive(Clone, Debug)]
pub struct ChunkSummary {
    pub(crate) codec: Codec,
    pub(crate) order: Order,
    pub(crate) statistics: Statistics,
    pub(crate) dictionary_bytes: usize,
    pub(crate) uncompressed_bytes: usize,
    pub(crate) pages: Vec<PageSummary>,
    pub(crate) geospatial: Option<Box<GeospatialStatistics>>,
}

#[derive(Clone, Debug)]
pub(crate) struct PageSummary {
    pub version: PageVersion,
    pub encoding: Encoding,
    /// Where in its body the repetition levels end, and the definition levels.
    pub level_ends: [usize; 2],
    /// Its size in the file.
    pub bytes: usize,
    pub rows: usize,
    pub entries: usize,
    pub values: usize,
    pub nans: usize,
    /// The sum of the lengths of its byte arrays.
    pub string_bytes: usize,
    pub bounds: Option<Bounds>,
    /// Of repetition and of definition levels.
    pub histograms: [Vec<i64>; 2],
}

impl PageSummary {
    /// Its header, less what depends on the stored bytes.
    pub fn header(&self) -> PageHeader<'static> {
        let mut header = PageHeader::default();
        let [repetition_end, definition_end] = self.level_ends;
        match self.version {
            PageVersion::V1 => {
                header.data_page_header = Some(DataPageHeader {
                    num_values: self.entries as i32,
                    encoding: self.encoding,
                    definition_level_encoding: Encoding::Rle,
                    repetition_level_encoding: Encoding::Rle,
                    statistics: None,
                });
            }
            PageVersion::V2 => {
                header.page_type = PageType::DataPageV2;
                header.data_page_header_v2 = Some(DataPageHeaderV2 {
                    num_values: self.entries as i32,
                    num_nulls: (self.entries - self.values) as i32,
                    num_rows: self.rows as i32,
                    encoding: self.encoding,
                    definition_levels_byte_length: (definition_end - repetition_end) as i32,
                    repetition_levels_byte_length: repetition_end as i32,
                    ..DataPageHeaderV2::default()
                });
            }
        }
        header
    }
}

impl ChunkSummary {
    /// Notes that a data page, or for `None` the dictionary, came to `bytes` in the file, and that
    /// its header grew by `header_growth`.
    pub fn resize_page(&mut self, page: Option<usize>, bytes: usize, header_growth: usize) {
        *page.map_or(&mut self.dictionary_bytes, |page| &mut self.pages[page].bytes) = bytes;
        self.uncompressed_bytes += header_growth;
    }

    /// The footer's entry for this chunk of `column`, whose first page is at `offset`.
    pub fn meta_data<'a>(&'a self, column: Column<'a>, offset: u64) -> ColumnMetaData<'a> {
        let has_dictionary = self.dictionary_bytes > 0;
        let dictionary = has_dictionary.then_some((PageType::DictionaryPage, Encoding::Plain));
        let data = self.pages.iter().map(|page| (page.header().page_type, page.encoding));
        let mut encodings = Vec::new();
        let mut counts = Vec::<PageEncodingStats>::new();
        for (page_type, encoding) in dictionary.into_iter().chain(data) {
            match counts.iter_mut().find(|it| (it.page_type, it.encoding) == (page_type, encoding))
            {
                Some(known) => known.count += 1,
                None => counts.push(PageEncodingStats { page_type, encoding, count: 1 }),
            }
        }
        // Page headers name RLE for the levels, even where there are none.
        for encoding in counts.iter().map(|it| it.encoding).chain([Encoding::Rle]) {
            if !encodings.contains(&encoding) {
                encodings.push(encoding);
            }
        }
        let has_statistics = self.statistics > Statistics::None;
        ColumnMetaData {
            physical_type: column.physical_type(),
            encodings,
            path_in_schema: column.path().into_iter().map(Into::into).collect(),
            codec: self.codec.into(),
            num_values: self.sum(|page| page.entries),
            total_uncompressed_size: self.uncompressed_bytes as i64,
            total_compressed_size: self.dictionary_bytes as i64 + self.sum(|page| page.bytes),
            data_page_offset: offset as i64 + self.dictionary_bytes as i64,
            dictionary_page_offset: has_dictionary.then_some(offset as i64),
            statistics: has_statistics.then(|| self.statistics()),
            encoding_stats: Some(counts),
            size_statistics: has_statistics
                .then(|| self.sizes(column))
                .filter(|it| *it != SizeStatistics::default()),
            geospatial_statistics: self.geospatial.as_deref().cloned(),
            ..ColumnMetaData::default()
        }
    }

    fn statistics(&self) -> lamella_page_header::Statistics<'_> {
        // NaN is a bound only where there is nothing else.
        let has_numbers = self.pages.iter().any(|page| page.nans < page.values);
        let pages = self.pages.iter().filter(|page| !has_numbers || page.nans < page.values);
        let (min, max) = self.order.merge(pages.filter_map(|page| page.bounds.as_ref())).unzip();
        lamella_page_header::Statistics {
            null_count: Some(self.sum(|page| page.entries - page.values)),
            nan_count: self.order.is_float().then(|| self.sum(|page| page.nans)),
            min_value: min.map(|bound| &*bound.bytes),
            max_value: max.map(|bound| &*bound.bytes),
            is_min_value_exact: min.map(|bound| bound.is_exact),
            is_max_value_exact: max.map(|bound| bound.is_exact),
            ..Default::default()
        }
    }

    fn sizes(&self, column: Column<'_>) -> SizeStatistics {
        let histogram = |kind: usize| {
            let levels = self.pages.first().map_or(0, |page| page.histograms[kind].len());
            let count = |level| self.sum(|page| page.histograms[kind][level] as usize);
            (levels > 0).then(|| (0..levels).map(count).collect())
        };
        SizeStatistics {
            unencoded_byte_array_data_bytes: has_strings(column)
                .then(|| self.sum(|page| page.string_bytes)),
            repetition_level_histogram: histogram(0),
            definition_level_histogram: histogram(1),
        }
    }

    /// The bounds of each page. There are none if a page has values but no bounds, as when all are
    /// NaN.
    pub fn column_index(&self) -> Option<ColumnIndex<'_>> {
        let is_bounded = |page: &PageSummary| page.bounds.is_some() || page.values == 0;
        if self.statistics < Statistics::Page
            || self.order == Order::None
            || !self.pages.iter().all(is_bounded)
        {
            return None;
        }
        let pages = self.pages.iter().map(|page| PageBounds {
            bounds: page.bounds.as_ref().map(|it| (&*it.min.bytes, &*it.max.bytes)),
            null_count: Some((page.entries - page.values) as i64),
            nan_count: self.order.is_float().then_some(page.nans as i64),
        });
        let histograms = |kind: usize| {
            let all = self.pages.iter().flat_map(|page| &page.histograms[kind]);
            Some(all.copied().collect::<Vec<_>>()).filter(|all| !all.is_empty())
        };
        Some(ColumnIndex {
            repetition_level_histograms: histograms(0),
            definition_level_histograms: histograms(1),
            ..ColumnIndex::new(&pages.collect::<Vec<_>>(), |a, b| self.order.compare(a, b))
        })
    }

    /// The place of each page in this chunk of `column`, whose first page is at `offset`.
    pub fn offset_index(&self, column: Column<'_>, offset: u64) -> Option<OffsetIndex> {
        let mut offset = offset as i64 + self.dictionary_bytes as i64;
        let mut row = 0;
        let locations = self.pages.iter().map(|page| {
            let compressed_page_size = page.bytes as i32;
            let location = PageLocation { offset, compressed_page_size, first_row_index: row };
            (offset, row) = (offset + page.bytes as i64, row + page.rows as i64);
            location
        });
        let sizes = self.pages.iter().map(|page| page.string_bytes as i64);
        (self.statistics == Statistics::Page).then(|| OffsetIndex {
            page_locations: locations.collect(),
            unencoded_byte_array_data_bytes: has_strings(column).then(|| sizes.collect()),
        })
    }

    fn sum(&self, count: impl Fn(&PageSummary) -> usize) -> i64 {
        self.pages.iter().map(|page| count(page) as i64).sum()
    }
}

fn has_strings(column: Column<'_>) -> bool {
    column.physical_type() == PhysicalType::ByteArray
}

impl From<Order> for ColumnOrder {
    fn from(order: Order) -> Self {
        match order {
            Order::Float { is_total: true } => Self::Ieee754TotalOrder,
            _ => Self::TypeOrder,
        }
    }
}
