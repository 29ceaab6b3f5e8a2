//! Ruling out pages by the column index. Columns cut their pages in different places, so their
//! answers are combined as ranges of rows.

use std::ops::Range;

use lamella_column_reader::Fetch;
use lamella_file_metadata::ColumnChunk;
use lamella_page_index::{ColumnIndex, OffsetIndex, Page, Thrift};
use lamella_predicate::{Condition, Doubt, Predicate};

use super::answers::{Answer, Unusable};
use super::pruning::{ChunkEntry, FilterChunks, Pruning};
use crate::error::{Error, Result};
use crate::file::{FileInfo, Index};
use crate::progress::MeteredSource;
use crate::ranges::RangeSet;
use crate::report::Pruner;

/// A bad index is passed over, but a source that fails or an index that does not decrypt ends the scan.
enum Failure {
    Unusable(Unusable),
    Fatal(Error),
}

impl From<Unusable> for Failure {
    fn from(reason: Unusable) -> Self {
        Self::Unusable(reason)
    }
}

pub(crate) fn offset_index_range(file: &FileInfo, chunk: &ColumnChunk) -> Option<Range<u64>> {
    file.stated_range(chunk.offset_index_offset, chunk.offset_index_length)
}

/// The chunk's column index and offset index, if it has both.
fn both_index_ranges(file: &FileInfo, chunk: &ColumnChunk) -> Option<[Range<u64>; 2]> {
    let column_index = file.stated_range(chunk.column_index_offset, chunk.column_index_length)?;
    Some([column_index, offset_index_range(file, chunk)?])
}

/// The pages that the `stored` offset index lists for a `chunk` of so many `rows`.
pub(crate) fn pages_of(
    stored: &[u8],
    chunk: Range<u64>,
    rows: u64,
) -> Result<Vec<Page>, lamella_page_index::Error> {
    let (index, _) = OffsetIndex::parse(stored)?;
    index.pages(chunk, rows)
}

/// The indexes that [`prune`] reads and, if asked, those that will find the returned columns' pages.
pub(super) fn ranges(group: &Pruning<'_>, with_returned: bool) -> Vec<Range<u64>> {
    let query = group.chunks.query;
    let mut ranges = Vec::new();
    for condition in group.plan.predicate.conditions() {
        if let Ok(entry) = group.chunks.entry(condition) {
            ranges.extend(both_index_ranges(&query.file, &entry.chunk).into_iter().flatten());
        }
    }
    if with_returned && !ranges.is_empty() {
        for column in query.output.leaves() {
            if let Ok(chunk) = query.footer().column_chunk(group.plan.number, column) {
                ranges.extend(offset_index_range(&query.file, &chunk));
            }
        }
    }
    ranges
}

pub(super) fn prune(group: &mut Pruning<'_>, bytes: &MeteredSource) -> Result<()> {
    let mut search = Search { chunks: &group.chunks, bytes, answers: Vec::new() };
    let possible = search.possible_rows(&group.plan.predicate)?;
    group.plan.record_turn(Pruner::PageIndex, Some(&possible), search.answers);
    Ok(())
}

struct Search<'a, 'query> {
    chunks: &'a FilterChunks<'query>,
    bytes: &'a MeteredSource,
    answers: Vec<(usize, Answer)>,
}

impl Search<'_, '_> {
    /// The rows of the pages in which `predicate` may hold.
    fn possible_rows(&mut self, predicate: &Predicate) -> Result<RangeSet> {
        let all_rows = || RangeSet::from(0..self.chunks.rows);
        match predicate {
            Predicate::Condition(condition) => {
                let (rows, answer) = match self.judge_pages(condition) {
                    Ok(judged) => judged,
                    Err(Failure::Unusable(reason)) => (all_rows(), Answer::Unusable(reason)),
                    Err(Failure::Fatal(error)) => return Err(error),
                };
                self.answers.push((self.chunks.query.filter.number_of(condition), answer));
                Ok(rows)
            }
            Predicate::And(parts) => {
                let mut rows = all_rows();
                for part in parts {
                    rows = rows.intersection(&self.possible_rows(part)?);
                    if rows.is_empty() {
                        break;
                    }
                }
                Ok(rows)
            }
            Predicate::Or(parts) => {
                let mut ranges = Vec::new();
                for part in parts {
                    ranges.extend_from_slice(self.possible_rows(part)?.ranges());
                }
                Ok(ranges.into_iter().collect())
            }
        }
    }

    fn judge_pages(&self, condition: &Condition) -> Result<(RangeSet, Answer), Failure> {
        let ChunkEntry { column, leaf, chunk, meta } = self.chunks.entry(condition)?;
        let FilterChunks { query, row_group, rows, .. } = *self.chunks;
        let Some([bounds, offsets]) = both_index_ranges(&query.file, chunk) else {
            return Err(Unusable::from(Doubt::Absent).into());
        };
        let read = |index, range| {
            let stored = self.bytes.fetch(range)?;
            query.file.plain_index(row_group, *column, index, stored)
        };

        let location = query.footer().chunk_location(row_group, *column);
        let chunk_bytes = location.map_err(Unusable::damaged)?.range;
        let offsets = read(Index::Offset, offsets).map_err(Failure::Fatal)?;
        let pages = pages_of(&offsets, chunk_bytes, rows).map_err(Unusable::damaged)?;

        let bounds = read(Index::Column, bounds).map_err(Failure::Fatal)?;
        let (index, _) = ColumnIndex::parse(&bounds).map_err(Unusable::damaged)?;
        let is_nullable = query.footer().schema().column(*column).max_definition() > 0;
        let bounds = index.pages(&pages, is_nullable).map_err(Unusable::damaged)?;

        let mut kept = Vec::new();
        let mut first_doubt = None;
        for (page, bounds) in pages.iter().zip(bounds) {
            let summary = leaf.page(meta, &bounds, page.rows.end - page.rows.start);
            if condition.judge(&summary) != Some(false) {
                kept.push(page.rows.clone());
                first_doubt = first_doubt.or(summary.doubt);
            }
        }
        let ruled_out = pages.len() - kept.len();
        let answer = match first_doubt {
            Some(doubt) if ruled_out == 0 && condition.needs_values() => {
                Answer::Unusable(doubt.into())
            }
            _ => Answer::Pages { ruled_out, of: pages.len() },
        };
        Ok((kept.into_iter().collect(), answer))
    }
}
