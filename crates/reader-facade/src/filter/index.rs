//! Ruling out pages by the column index. Columns cut their pages in different places, so their
//! answers are combined as ranges of rows.

use std::ops::Range;

use lamella_column_reader::Fetch;
use lamella_file_metadata::ColumnChunk;
use lamella_page_index::{ColumnIndex, OffsetIndex, Page, Thrift};
use lamella_predicate::{Condition, Doubt, Predicate};

use super::prune::{Described, Group, stated_range};
use super::{Finding, Outcome, Pruner, RowRanges, fetch};
use crate::plan::{Plan, Split};
use crate::{Error, Index, Result};

pub(super) fn offset_index_range(plan: &Plan, chunk: &ColumnChunk) -> Option<Range<u64>> {
    stated_range(plan, chunk.offset_index_offset, chunk.offset_index_length)
}

/// The chunk's column index and offset index, if it has both.
fn index_ranges(plan: &Plan, chunk: &ColumnChunk) -> Option<[Range<u64>; 2]> {
    Some([
        stated_range(plan, chunk.column_index_offset, chunk.column_index_length)?,
        offset_index_range(plan, chunk)?,
    ])
}

/// The indexes that [`prune`] reads and, if asked, those that will find the other columns' pages.
pub(super) fn ranges(group: &Group, split: &Split, with_returned: bool) -> Vec<Range<u64>> {
    let described = split
        .predicate
        .conditions()
        .into_iter()
        .filter_map(|condition| group.describe(condition).ok());
    let mut ranges: Vec<_> =
        described.filter_map(|it| index_ranges(group.plan, &it.chunk)).flatten().collect();
    if with_returned && !ranges.is_empty() {
        let chunks = fetch::returned_leaves(group.plan).into_iter();
        let chunks = chunks
            .filter_map(|column| group.plan.file.footer().column_chunk(group.number, column).ok());
        ranges.extend(chunks.filter_map(|chunk| offset_index_range(group.plan, &chunk)));
    }
    ranges
}

/// The pages that the offset index at `stored` lists for a chunk.
pub(super) fn pages(
    stored: &[u8],
    chunk: Range<u64>,
    rows: u64,
) -> Result<Vec<Page>, lamella_page_index::Error> {
    OffsetIndex::parse(stored)?.0.pages(chunk, rows)
}

pub(super) fn prune(group: &Group, split: &mut Split) -> Result<()> {
    let mut findings = Vec::new();
    let rows = possible_rows(group, &split.predicate, &mut findings)?;
    group.narrow(Pruner::PageIndex, split, Some(&rows), findings);
    Ok(())
}

fn possible_rows(
    group: &Group,
    predicate: &Predicate,
    findings: &mut Vec<Finding>,
) -> Result<RowRanges> {
    let all = RowRanges::from(0..group.rows);
    match predicate {
        Predicate::Condition(condition) => {
            let (rows, outcome) = match by_pages(group, condition) {
                Ok(found) => found,
                Err(Failure::Unusable(outcome)) => (all, outcome),
                Err(Failure::Fatal(error)) => return Err(error),
            };
            findings.push(Finding::new(condition, outcome));
            Ok(rows)
        }
        Predicate::And(parts) => parts.iter().try_fold(all, |rows, part| {
            Ok(if rows.is_empty() {
                rows
            } else {
                rows.intersection(&possible_rows(group, part, findings)?)
            })
        }),
        Predicate::Or(parts) => {
            let each = parts.iter().map(|part| possible_rows(group, part, findings));
            Ok(each
                .collect::<Result<Vec<_>>>()?
                .iter()
                .flat_map(RowRanges::ranges)
                .cloned()
                .collect())
        }
    }
}

/// A bad index is passed over, but a source that fails or an index that does not decrypt ends the scan.
enum Failure {
    Unusable(Outcome),
    Fatal(Error),
}

fn unusable(reason: impl std::fmt::Display) -> Failure {
    Failure::Unusable(Outcome::unusable(reason))
}

fn by_pages(group: &Group, condition: &Condition) -> Result<(RowRanges, Outcome), Failure> {
    let &Described { column, leaf, ref chunk, ref meta } =
        group.describe(condition).map_err(Failure::Unusable)?;
    let Plan { file, meter, .. } = group.plan;
    let footer = file.footer();
    let read = |index, range| file.plain_index(group.number, column, index, meter.fetch(range)?);
    let fetch = |index, range| read(index, range).map_err(Failure::Fatal);
    let [bounds, offsets] =
        index_ranges(group.plan, chunk).ok_or_else(|| unusable(Doubt::Absent))?;
    let location = footer.chunk_location(group.number, column).map_err(unusable)?;
    let pages =
        pages(&fetch(Index::Offset, offsets)?, location.range, group.rows).map_err(unusable)?;

    let stored = fetch(Index::Column, bounds)?;
    let (index, _) = ColumnIndex::parse(&stored).map_err(unusable)?;
    let nullable = footer.schema().column(column).max_definition() > 0;
    let mut kept = Vec::new();
    let mut doubt = None;
    for (page, bounds) in pages.iter().zip(index.pages(&pages, nullable).map_err(unusable)?) {
        let summary = leaf.page(meta, &bounds, page.rows.end - page.rows.start);
        if condition.judge(&summary) != Some(false) {
            kept.push(page.rows.clone());
            doubt = doubt.or(summary.doubt.filter(|_| condition.needs_values()));
        }
    }
    let outcome = match (pages.len() - kept.len(), doubt) {
        (0, Some(doubt)) => Outcome::unusable(doubt),
        (ruled_out, _) => Outcome::Pages { ruled_out, of: pages.len() },
    };
    Ok((kept.into_iter().collect(), outcome))
}
