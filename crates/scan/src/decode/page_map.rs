//! Which bytes hold which rows, so that only those are fetched.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use lamella_column_reader::{Fetch, PageLocation, leaves};

use super::context::Context;
use crate::error::Result;
use crate::file::Index;
use crate::prune::{RowGroupPlan, dictionary_encoded_pages, offset_index_range, pages_of};
use crate::query::Query;
use crate::ranges::RangeSet;
use crate::report::Pruner;

/// Under an offset index each page is a read of its own. Unless few rows are wanted, that does not
/// pay for a chunk smaller than this.
const LARGE_CHUNK: u64 = 64 << 10;
/// Nor does a read for each page pay where pages are smaller than this on average.
const LARGE_PAGE: u64 = 4 << 10;

/// The offset indexes of one row group, by leaf column, where they are sound and worth using.
#[derive(Default)]
pub(super) struct PageMap(BTreeMap<usize, ChunkPages>);

struct ChunkPages {
    pages: Arc<[PageLocation]>,
    /// How many of the first pages may need the dictionary.
    dictionary_encoded: usize,
}

/// An offset index that is yet to be read.
struct StatedIndex {
    column: usize,
    index_bytes: Range<u64>,
    chunk_bytes: Range<u64>,
    dictionary_encoded: usize,
}

/// The bytes of one leaf column's chunk.
pub(super) struct ChunkRange {
    pub(super) column: usize,
    pub(super) bytes: Range<u64>,
}

impl PageMap {
    pub(super) fn load(context: &Context, group: &RowGroupPlan) -> Result<Self> {
        let query = context.query();
        let rows = query.rows_in(group.number);
        let wanted_rows = group.rows.count();
        let is_sparse = wanted_rows <= rows / 2;
        let reads_every_row = wanted_rows == rows && !context.plan.tests_rows_of(group);
        if reads_every_row
            || (!is_sparse && is_small(query, group.number))
            || !query.uses(Pruner::PageIndex)
        {
            return Ok(Self::default());
        }
        let stated: Vec<_> = leaves_read(query, group)
            .into_iter()
            .filter_map(|column| StatedIndex::find(query, group.number, column, is_sparse))
            .collect();
        context.bytes.prefetch(stated.iter().map(|index| index.index_bytes.clone()));

        let mut map = BTreeMap::new();
        for StatedIndex { column, index_bytes, chunk_bytes, dictionary_encoded } in stated {
            let stored = context.bytes.fetch(index_bytes)?;
            let plain = query.file.plain_index(group.number, column, Index::Offset, stored)?;
            let chunk_len = chunk_bytes.end - chunk_bytes.start;
            let Ok(pages) = pages_of(&plain, chunk_bytes, rows) else { continue };
            if is_sparse || pages.len() as u64 <= chunk_len / LARGE_PAGE {
                let pages = pages
                    .into_iter()
                    .map(|page| PageLocation { range: page.bytes, first_row: page.rows.start })
                    .collect();
                map.insert(column, ChunkPages { pages, dictionary_encoded });
            }
        }
        Ok(Self(map))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The data pages of a leaf column, if they are known.
    pub(super) fn locations(&self, column: usize) -> Option<Arc<[PageLocation]>> {
        self.0.get(&column).map(|chunk| chunk.pages.clone())
    }

    /// The bytes that reading `rows` of these chunks takes.
    pub(super) fn bytes_for(&self, chunks: &[ChunkRange], rows: &RangeSet) -> Vec<Range<u64>> {
        let mut ranges = Vec::with_capacity(chunks.len());
        for ChunkRange { column, bytes } in chunks {
            match self.0.get(column) {
                Some(pages) => {
                    ranges.extend_from_slice(pages.bytes_for(bytes.start, rows).ranges())
                }
                None => ranges.push(bytes.clone()),
            }
        }
        ranges
    }
}

impl ChunkPages {
    fn bytes_for(&self, chunk_start: u64, rows: &RangeSet) -> RangeSet {
        let mut ranges = Vec::new();
        for (number, page) in self.pages.iter().enumerate() {
            let end_row = self.pages.get(number + 1).map_or(u64::MAX, |next| next.first_row);
            if !rows.overlaps(page.first_row..end_row) {
                continue;
            }
            if ranges.is_empty() && number < self.dictionary_encoded {
                // The index does not list the dictionary: it is whatever comes before the first page.
                ranges.push(chunk_start..self.pages[0].range.start);
            }
            ranges.push(page.range.clone());
        }
        ranges.into_iter().collect()
    }
}

impl StatedIndex {
    fn find(query: &Query, row_group: usize, column: usize, is_sparse: bool) -> Option<Self> {
        let chunk_bytes = query.footer().chunk_location(row_group, column).ok()?.range;
        if !is_sparse && chunk_bytes.end - chunk_bytes.start <= LARGE_CHUNK {
            return None;
        }
        let chunk = query.footer().column_chunk(row_group, column).ok()?;
        let dictionary_encoded = chunk.meta_data.as_ref().and_then(dictionary_encoded_pages);
        Some(Self {
            column,
            index_bytes: offset_index_range(&query.file, &chunk)?,
            chunk_bytes,
            dictionary_encoded: dictionary_encoded.unwrap_or(usize::MAX),
        })
    }
}

/// Whether the row group is too small for its chunks to be worth looking through for a large one.
fn is_small(query: &Query, row_group: usize) -> bool {
    let columns = query.footer().schema().num_columns() as u64;
    let bytes = query.footer().row_groups()[row_group].total_byte_size;
    // Some writers leave the size at 0.
    (1..=LARGE_CHUNK.max(columns * LARGE_PAGE)).contains(&bytes)
}

/// The leaf columns that are returned or tested, ascending.
fn leaves_read(query: &Query, group: &RowGroupPlan) -> Vec<usize> {
    let mut columns = query.output.leaves();
    for number in query.filter.numbers_with_host(&group.predicate) {
        leaves(&query.filter.columns()[number].node, &mut |_, column| columns.push(column));
    }
    columns.sort_unstable();
    columns.dedup();
    columns
}
