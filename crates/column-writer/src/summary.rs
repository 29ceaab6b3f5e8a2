//! A finished column chunk, and all that the footer and the page index say of it.

use lamella_compression::Codec;
use lamella_file_metadata::ColumnMetaData;
use lamella_file_metadata::thrift::{GeospatialStatistics, PageEncodingStats, SizeStatistics};
use lamella_page_header::{DataPageHeader, DataPageHeaderV2, Encoding, PageHeader, PageType};
use lamella_page_index::{ColumnIndex, OffsetIndex, PageBounds, PageLocation};
use lamella_schema::{Column, PhysicalType};

use crate::levels::{Histograms, LevelEnds};
use crate::settings::{PageVersion, Statistics};
use crate::statistics::{Bounds, BoundsRule};

/// The bytes of a column chunk.
#[derive(Debug)]
pub struct Chunk<'a> {
    /// The dictionary page, which goes first. It is empty if there is none.
    pub dictionary_page: &'a [u8],
    /// The data pages.
    pub data_pages: &'a [u8],
    /// The Bloom filter with its header, which can go anywhere outside a chunk.
    pub bloom_filter: Option<Vec<u8>>,
    /// The chunk has no more distinct values than this.
    pub most_distinct: usize,
    /// What the footer and the page index will say.
    pub summary: ChunkSummary,
}

/// What is known of a chunk.
#[derive(Clone, Debug)]
pub struct ChunkSummary {
    pub(crate) codec: Codec,
    pub(crate) bounds_rule: BoundsRule,
    pub(crate) statistics: Statistics,
    pub(crate) entry_encoding: Encoding,
    pub(crate) dictionary_bytes: usize,
    pub(crate) uncompressed_bytes: usize,
    pub(crate) pages: Vec<PageSummary>,
    pub(crate) geospatial: Option<GeospatialStatistics>,
}

#[derive(Clone, Debug)]
pub(crate) struct PageSummary {
    pub version: PageVersion,
    pub encoding: Encoding,
    pub level_ends: LevelEnds,
    /// Its size in the file.
    pub bytes: usize,
    pub rows: usize,
    /// Values, nulls and empty lists.
    pub entries: usize,
    pub values: usize,
    pub nans: usize,
    /// The sum of the lengths of its byte arrays.
    pub string_bytes: usize,
    pub bounds: Option<Bounds>,
    pub histograms: Histograms,
}

impl PageSummary {
    /// Its header, less what depends on the stored bytes.
    pub fn header(&self) -> PageHeader<'static> {
        let mut header = PageHeader { page_type: self.page_type(), ..PageHeader::default() };
        let LevelEnds { repetition, definition } = self.level_ends;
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
                header.data_page_header_v2 = Some(DataPageHeaderV2 {
                    num_values: self.entries as i32,
                    num_nulls: self.nulls() as i32,
                    num_rows: self.rows as i32,
                    encoding: self.encoding,
                    definition_levels_byte_length: (definition - repetition) as i32,
                    repetition_levels_byte_length: repetition as i32,
                    ..DataPageHeaderV2::default()
                });
            }
        }
        header
    }

    fn page_type(&self) -> PageType {
        match self.version {
            PageVersion::V1 => PageType::DataPage,
            PageVersion::V2 => PageType::DataPageV2,
        }
    }

    fn nulls(&self) -> usize {
        self.entries - self.values
    }

    /// Whether it has a value other than NaN.
    fn has_ordered_values(&self) -> bool {
        self.nans < self.values
    }
}

/// Picks one of a page's two histograms.
type HistogramOf = fn(&PageSummary) -> &[i64];
const REPETITION: HistogramOf = |page| &page.histograms.repetition;
const DEFINITION: HistogramOf = |page| &page.histograms.definition;

impl ChunkSummary {
    /// Notes that a data page, or for `None` the dictionary, came to `bytes` in the file, and that
    /// its header grew by `header_growth`.
    pub fn resize_page(&mut self, page: Option<usize>, bytes: usize, header_growth: usize) {
        match page {
            Some(page) => self.pages[page].bytes = bytes,
            None => self.dictionary_bytes = bytes,
        }
        self.uncompressed_bytes += header_growth;
    }

    /// The footer's entry for this chunk of `column`, whose first page is at `offset`.
    pub fn meta_data<'a>(&'a self, column: Column<'a>, offset: u64) -> ColumnMetaData<'a> {
        let page_counts = self.page_counts();
        let mut encodings = Vec::new();
        // Page headers name RLE for the levels, even where there are none.
        for encoding in page_counts.iter().map(|count| count.encoding).chain([Encoding::Rle]) {
            if !encodings.contains(&encoding) {
                encodings.push(encoding);
            }
        }
        let has_statistics = self.statistics > Statistics::None && !self.pages.is_empty();
        let sizes = has_statistics.then(|| self.size_statistics(column));
        ColumnMetaData {
            physical_type: column.physical_type(),
            encodings,
            path_in_schema: column.path().into_iter().map(Into::into).collect(),
            codec: self.codec.into(),
            num_values: self.sum(|page| page.entries),
            total_uncompressed_size: self.uncompressed_bytes as i64,
            total_compressed_size: self.dictionary_bytes as i64 + self.sum(|page| page.bytes),
            data_page_offset: offset as i64 + self.dictionary_bytes as i64,
            dictionary_page_offset: (self.dictionary_bytes > 0).then_some(offset as i64),
            statistics: has_statistics.then(|| self.value_statistics()),
            encoding_stats: Some(page_counts),
            size_statistics: sizes.filter(|sizes| *sizes != SizeStatistics::default()),
            geospatial_statistics: self.geospatial.clone(),
            ..ColumnMetaData::default()
        }
    }

    /// How many pages there are of each type and encoding.
    fn page_counts(&self) -> Vec<PageEncodingStats> {
        let mut counts = Vec::new();
        if self.dictionary_bytes > 0 {
            let page_type = PageType::DictionaryPage;
            counts.push(PageEncodingStats { page_type, encoding: self.entry_encoding, count: 1 });
        }
        for page in &self.pages {
            let page_type = page.page_type();
            let encoding = page.encoding;
            let is_same = |known: &&mut PageEncodingStats| {
                known.page_type == page_type && known.encoding == encoding
            };
            match counts.iter_mut().find(is_same) {
                Some(known) => known.count += 1,
                None => counts.push(PageEncodingStats { page_type, encoding, count: 1 }),
            }
        }
        counts
    }

    fn value_statistics(&self) -> lamella_page_header::Statistics<'_> {
        // NaN is a bound only where there is nothing else.
        let has_ordered_values = self.pages.iter().any(PageSummary::has_ordered_values);
        let counts = |page: &&PageSummary| {
            if has_ordered_values { page.has_ordered_values() } else { page.values > 0 }
        };
        // The chunk has bounds only if every page that counts has them.
        let page_bounds: Option<Vec<_>> =
            self.pages.iter().filter(counts).map(|page| page.bounds.as_ref()).collect();
        let (min, max) = page_bounds.and_then(|all| self.bounds_rule.merge(&all)).unzip();
        lamella_page_header::Statistics {
            null_count: Some(self.sum(PageSummary::nulls)),
            nan_count: self.bounds_rule.counts_nans().then(|| self.sum(|page| page.nans)),
            min_value: min.map(|bound| &*bound.bytes),
            max_value: max.map(|bound| &*bound.bytes),
            is_min_value_exact: min.map(|bound| bound.is_exact),
            is_max_value_exact: max.map(|bound| bound.is_exact),
            ..Default::default()
        }
    }

    fn size_statistics(&self, column: Column<'_>) -> SizeStatistics {
        let total = |histogram: HistogramOf| {
            let levels = self.pages.first().map_or(0, |page| histogram(page).len());
            let count = |level: usize| self.pages.iter().map(|page| histogram(page)[level]).sum();
            (levels > 0).then(|| (0..levels).map(count).collect::<Vec<i64>>())
        };
        SizeStatistics {
            unencoded_byte_array_data_bytes: has_strings(column)
                .then(|| self.sum(|page| page.string_bytes)),
            repetition_level_histogram: total(REPETITION),
            definition_level_histogram: total(DEFINITION),
        }
    }

    fn has_page_index(&self) -> bool {
        self.statistics == Statistics::Page && !self.pages.is_empty()
    }

    /// The bounds of each page. There are none if a page has values but no bounds, as when all are
    /// NaN.
    pub fn column_index(&self) -> Option<ColumnIndex<'_>> {
        let rule = self.bounds_rule;
        let is_bounded = |page: &PageSummary| page.bounds.is_some() || page.values == 0;
        if !self.has_page_index() || !rule.has_bounds() || !self.pages.iter().all(is_bounded) {
            return None;
        }
        let pages = self.pages.iter().map(|page| PageBounds {
            bounds: page.bounds.as_ref().map(|bounds| (&*bounds.min.bytes, &*bounds.max.bytes)),
            null_count: Some(page.nulls() as i64),
            nan_count: rule.counts_nans().then_some(page.nans as i64),
        });
        let pages: Vec<_> = pages.collect();
        let joined = |histogram: HistogramOf| {
            let counts: Vec<i64> = self.pages.iter().flat_map(histogram).copied().collect();
            (!counts.is_empty()).then_some(counts)
        };
        Some(ColumnIndex {
            repetition_level_histograms: joined(REPETITION),
            definition_level_histograms: joined(DEFINITION),
            ..ColumnIndex::new(&pages, |left, right| rule.compare(left, right))
        })
    }

    /// The place of each page in this chunk of `column`, whose first page is at `offset`.
    pub fn offset_index(&self, column: Column<'_>, offset: u64) -> Option<OffsetIndex> {
        if !self.has_page_index() {
            return None;
        }
        let mut page_locations = Vec::with_capacity(self.pages.len());
        let mut offset = offset as i64 + self.dictionary_bytes as i64;
        let mut first_row_index = 0;
        for page in &self.pages {
            let compressed_page_size = page.bytes as i32;
            page_locations.push(PageLocation { offset, compressed_page_size, first_row_index });
            offset += page.bytes as i64;
            first_row_index += page.rows as i64;
        }
        let sizes = self.pages.iter().map(|page| page.string_bytes as i64);
        let unencoded_byte_array_data_bytes = has_strings(column).then(|| sizes.collect());
        Some(OffsetIndex { page_locations, unencoded_byte_array_data_bytes })
    }

    fn sum(&self, count: impl Fn(&PageSummary) -> usize) -> i64 {
        self.pages.iter().map(|page| count(page) as i64).sum()
    }
}

fn has_strings(column: Column<'_>) -> bool {
    column.physical_type() == PhysicalType::ByteArray
}
