//! Which bytes hold which rows, so that only those are announced and read.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use lamella_column_reader::{Chunk, Fetch, PageLocation, leaves};
use lamella_file_metadata::ColumnMetaData;
use lamella_page_header::{Encoding, PageType};
use lamella_schema::PhysicalType;

use super::{Pruner, RowRanges, index};
use crate::plan::{Plan, Split};
use crate::{Index, Result};

/// Under an offset index each page is a read of its own. That pays for chunks and pages of these
/// sizes, or when few rows are wanted.
const LARGE_CHUNK: u64 = 64 << 10;
const LARGE_PAGE: u64 = 4 << 10;

/// The offset indexes of one row group, for the leaves where they are sound and worth using.
#[derive(Default)]
pub(crate) struct PageMap(BTreeMap<usize, Indexed>);

struct Indexed {
    pages: Arc<[PageLocation]>,
    /// How many of the first pages may need the dictionary.
    encoded: usize,
}

impl PageMap {
    pub(crate) fn load(plan: &Plan, split: &Split) -> Result<Self> {
        let footer = plan.file.footer();
        let group = split.row_group;
        let rows = footer.row_groups()[group].num_rows;
        let wanted = split.rows.count();
        let is_whole = wanted == rows && !split.is_open();
        let sparse = wanted <= rows / 2;
        // A small group's chunks are not worth looking through for a large one.
        let small = 1..=LARGE_CHUNK.max(footer.schema().num_columns() as u64 * LARGE_PAGE);
        let is_small = !sparse && small.contains(&footer.row_groups()[group].total_byte_size);
        if is_whole || is_small || !plan.options.pruners.contains(&Pruner::PageIndex) {
            return Ok(Self::default());
        }
        let mut columns = returned_leaves(plan);
        if let Some(binding) = &plan.binding {
            for number in binding.numbers(&split.predicate) {
                leaves(&binding.column(number).node, &mut |_, column| columns.push(column));
            }
        }
        columns.sort_unstable();
        columns.dedup();

        let stated = |column| {
            let bytes = footer.chunk_location(group, column).ok()?.range;
            let chunk = (sparse || bytes.end - bytes.start > LARGE_CHUNK)
                .then(|| footer.column_chunk(group, column))?
                .ok()?;
            let encoded = chunk.meta_data.as_ref().and_then(encoded_pages).unwrap_or(usize::MAX);
            Some((index::offset_index_range(plan, &chunk)?, column, bytes, encoded))
        };
        let stated: Vec<_> = columns.into_iter().filter_map(stated).collect();
        plan.meter.announce(stated.iter().map(|(stored, ..)| stored.clone()));
        let mut map = BTreeMap::new();
        for (stored, column, bytes, encoded) in stated {
            let most_pages = if sparse { u64::MAX } else { (bytes.end - bytes.start) / LARGE_PAGE };
            let stored =
                plan.file.plain_index(group, column, Index::Offset, plan.meter.fetch(stored)?)?;
            let pages = index::pages(&stored, bytes, rows).ok();
            if let Some(pages) = pages.filter(|pages| pages.len() as u64 <= most_pages) {
                let pages = pages
                    .into_iter()
                    .map(|page| PageLocation { range: page.bytes, first_row: page.rows.start });
                map.insert(column, Indexed { pages: pages.collect(), encoded });
            }
        }
        Ok(Self(map))
    }

    /// A leaf's chunk with its page locations, and the bytes that its pages expand to.
    pub(crate) fn chunk(
        &self,
        plan: &Plan,
        row_group: usize,
        column: usize,
    ) -> Result<(Chunk, u64)> {
        let (mut chunk, bytes) = plan.file.chunk(row_group, column)?;
        chunk.locations = self.0.get(&column).map(|indexed| indexed.pages.clone());
        Ok((chunk, bytes))
    }

    /// The bytes that reading `rows` of these leaves takes.
    pub(crate) fn ranges(
        &self,
        chunks: &[(usize, Range<u64>)],
        rows: &RowRanges,
    ) -> Vec<Range<u64>> {
        let mut ranges = Vec::with_capacity(chunks.len());
        for (column, bytes) in chunks {
            let Some(Indexed { pages, encoded }) = self.0.get(column) else {
                ranges.push(bytes.clone());
                continue;
            };
            let ends = pages.iter().skip(1).map(|page| page.first_row).chain([u64::MAX]);
            let wanted = pages.iter().zip(ends).enumerate();
            let mut wanted = wanted
                .filter(|(_, (page, end))| rows.within(page.first_row..*end).next().is_some())
                .peekable();
            if wanted.peek().is_some_and(|(number, _)| number < encoded) {
                ranges.push(bytes.start..pages[0].range.start);
            }
            let joined: RowRanges = wanted.map(|(_, (page, _))| page.range.clone()).collect();
            ranges.extend_from_slice(joined.ranges());
        }
        ranges
    }
}

pub(super) fn returned_leaves(plan: &Plan) -> Vec<usize> {
    let mut columns = Vec::new();
    plan.mapping
        .fields
        .iter()
        .for_each(|field| leaves(field, &mut |_, column| columns.push(column)));
    columns
}

/// The number of data pages of each kind: dictionary-encoded, and other.
fn page_counts(meta: &ColumnMetaData) -> Option<(usize, usize)> {
    let mut encoded = 0;
    let mut other = 0;
    for stats in meta
        .encoding_stats
        .as_ref()?
        .iter()
        .filter(|stats| stats.page_type != PageType::DictionaryPage)
    {
        let indexes = matches!(stats.encoding, Encoding::PlainDictionary | Encoding::RleDictionary);
        *(if indexes { &mut encoded } else { &mut other }) += usize::try_from(stats.count).ok()?;
    }
    Some((encoded, other))
}

/// Writers give up on a dictionary at most once, so these pages come first.
fn encoded_pages(meta: &ColumnMetaData) -> Option<usize> {
    page_counts(meta).map(|(encoded, _)| encoded)
}

/// Whether the dictionary holds every value of the chunk; `None` if the footer does not tell.
pub(super) fn is_all_encoded(meta: &ColumnMetaData) -> Option<bool> {
    use Encoding::{BitPacked, PlainDictionary, Rle, RleDictionary};
    if let Some((encoded, other)) = page_counts(meta) {
        return Some(encoded > 0 && other == 0);
    }
    if meta.physical_type == PhysicalType::Boolean {
        // Here RLE may be the encoding of values.
        return None;
    }
    // Beside RLE_DICTIONARY, a PLAIN in the list may be the dictionary's own page or a data page.
    let only_levels_beside =
        meta.encodings.iter().all(|encoding| matches!(encoding, PlainDictionary | Rle | BitPacked));
    (!meta.encodings.contains(&RleDictionary))
        .then(|| meta.encodings.contains(&PlainDictionary) && only_levels_beside)
}
