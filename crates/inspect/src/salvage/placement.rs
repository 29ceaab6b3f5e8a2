//! Which rows the sound pages of a chunk hold.
//!
//! A page does not say where in its row group it belongs. That follows from the pages before it,
//! from those after it, or from the offset index. A page that none of them places is lost as well.

use std::collections::HashSet;
use std::ops::Range;

use lamella_column_reader::Page;
use lamella_page_header::Framing;
use lamella_page_index::Page as IndexedPage;
use lamella_schema::Column;

use crate::pages::{data_layout, is_dictionary};
use crate::verify::{CheckedChunk, CheckedPage, Severity};

/// The pages of one chunk that can be trusted, and the rows that are lost.
#[derive(Clone, Default)]
pub(super) struct Placement {
    pub pages: Vec<PlacedPage>,
    /// The rows that those pages do not hold in full, and why.
    pub lost: Vec<(Range<u64>, String)>,
}

/// A data page that can be trusted.
#[derive(Clone)]
pub(super) struct PlacedPage {
    pub page: Page,
    pub dictionary: Option<Page>,
    /// The rows that begin in it.
    pub rows: Range<u64>,
    pub starts_inside_row: bool,
}

/// A data page, or damaged bytes that may have been some, before its place is known.
struct Candidate<'a> {
    checked: &'a CheckedPage,
    /// How many rows begin in it. If it is damaged, this is only its header's word.
    rows: Option<u64>,
    /// The dictionary that it uses, or why it cannot be trusted.
    trust: Result<Option<Page>, String>,
}

impl Placement {
    /// A chunk that has lost all its `rows`.
    pub fn nothing(rows: u64, cause: String) -> Self {
        let mut placement = Self::default();
        if rows > 0 {
            placement.lost.push((0..rows, cause));
        }
        placement
    }

    /// `broken_headers` holds the offsets in the file at which no header parses, though one should.
    pub fn of(
        chunk: &CheckedChunk,
        column: Column,
        rows: u64,
        broken_headers: &HashSet<u64>,
    ) -> Self {
        let is_flat = column.max_repetition() == 0;
        let mut errors = chunk.findings.iter().filter(|it| it.severity != Severity::Quirk);
        let first_error = errors.clone().next().map(|it| it.message.clone()).unwrap_or_default();
        if let Some(error) = errors.find(|it| it.code == "metadata" || chunk.pages.is_empty()) {
            return Self::nothing(rows, error.message.clone());
        }
        // Some header is wrong about its entries, so the list that ends its page may be cut short.
        if chunk.miscounted && !is_flat && chunk.pages.iter().all(|page| page.tally.is_ok()) {
            return Self::nothing(rows, first_error);
        }

        let candidates = candidates(&chunk.pages, is_flat, broken_headers);
        let splits_rows = candidates.iter().any(|it| it.checked.starts_inside_row());
        let index = chunk.index.as_deref().filter(|_| !splits_rows);
        let first_rows = first_rows(&candidates, rows, index);
        // Unless pages are known to end with their rows, the row before a loss may have gone on.
        let row_may_go_on = |placement: &Self| {
            !is_flat && (splits_rows || (!placement.ends_in_v2_page() && index.is_none()))
        };

        let mut placement = Self::default();
        let mut placed_end = 0;
        // Why the candidates since the last placed page could not be placed.
        let mut gap_cause: Option<String> = None;
        for (candidate, first_row) in candidates.iter().zip(first_rows) {
            let first_row = first_row.filter(|&first| first >= placed_end);
            let Some(placed) = first_row.and_then(|first| candidate.placed_at(first)) else {
                gap_cause.get_or_insert_with(|| match &candidate.trust {
                    Err(cause) => format!("byte {}: {cause}", candidate.checked.bytes.start),
                    Ok(_) => first_error.clone(),
                });
                continue;
            };
            if gap_cause.is_some() || placed.rows.start > placed_end {
                let cause = gap_cause.take().unwrap_or_else(|| first_error.clone());
                placement.lose(placed_end..placed.rows.start, row_may_go_on(&placement), cause);
            }
            placed_end = placed.rows.end;
            placement.pages.push(placed);
        }
        if gap_cause.is_some() || placed_end < rows {
            let cause = gap_cause.unwrap_or(first_error);
            placement.lose(placed_end..rows, row_may_go_on(&placement), cause);
        }
        placement
    }

    /// The pages that hold `rows`, none of which is lost.
    pub fn covering(&self, rows: &Range<u64>) -> &[PlacedPage] {
        let starts_by_the_end =
            |page: &PlacedPage| page.rows.start < rows.end + u64::from(page.starts_inside_row);
        let first = self.pages.partition_point(|page| page.rows.end <= rows.start);
        let end = self.pages.partition_point(starts_by_the_end);
        &self.pages[first..end]
    }

    fn ends_in_v2_page(&self) -> bool {
        let last = self.pages.last().and_then(|last| data_layout(&last.page));
        last.is_some_and(|layout| matches!(layout.framing, Framing::V2 { .. }))
    }

    fn lose(&mut self, rows: Range<u64>, with_row_before: bool, cause: String) {
        let rows = rows.start.saturating_sub(with_row_before.into())..rows.end;
        if !rows.is_empty() {
            self.lost.push((rows, cause));
        }
    }
}

impl Candidate<'_> {
    /// `None` unless the page can be trusted, and can start at `first_row`.
    fn placed_at(&self, first_row: u64) -> Option<PlacedPage> {
        let starts_inside_row = self.checked.starts_inside_row();
        if starts_inside_row && first_row == 0 {
            return None;
        }
        Some(PlacedPage {
            page: self.checked.page?,
            dictionary: *self.trust.as_ref().ok()?,
            rows: first_row..first_row + self.rows?,
            starts_inside_row,
        })
    }

    fn is_damaged(&self) -> bool {
        self.checked.tally.is_err()
    }
}

fn candidates<'a>(
    pages: &'a [CheckedPage],
    is_flat: bool,
    broken_headers: &HashSet<u64>,
) -> Vec<Candidate<'a>> {
    let mut candidates = Vec::new();
    let mut dictionary = Ok(None);
    for checked in pages {
        let soundness = soundness(checked, broken_headers);
        // A damaged header in the midst of data pages may only look like a dictionary's.
        let is_believable = checked.tally.is_ok() || candidates.is_empty();
        if checked.page.as_ref().is_some_and(is_dictionary) && is_believable {
            dictionary = soundness.map(|()| checked.page);
            continue;
        }
        let layout = checked.page.as_ref().and_then(data_layout);
        let own_dictionary = match &dictionary {
            _ if !layout.is_some_and(|layout| layout.encoding.has_indexes()) => Ok(None),
            Ok(page) => Ok(*page),
            Err(cause) => Err(format!("its dictionary is lost: {cause}")),
        };
        let trust = soundness.and(own_dictionary).and_then(|own_dictionary| {
            let is_proven = checked.page.iter().chain(&own_dictionary).all(has_crc);
            match &checked.contradiction {
                Some(claim) if !is_proven => {
                    Err(format!("{claim}, and no CRC says which is right"))
                }
                _ => Ok(own_dictionary),
            }
        });
        let rows = match &checked.tally {
            Ok(tally) => Some(tally.rows),
            Err(_) => layout.filter(|_| is_flat).map(|layout| layout.entries as u64),
        };
        if trust.is_err() || layout.is_some_and(|layout| layout.entries > 0) {
            candidates.push(Candidate { checked, rows, trust });
        }
    }
    candidates
}

/// Why a page's own bytes cannot be trusted.
fn soundness(checked: &CheckedPage, broken_headers: &HashSet<u64>) -> Result<(), String> {
    checked.tally.as_ref().map_err(Clone::clone)?;
    // Damage that reaches a header has most likely come through the page before it.
    if !checked.page.as_ref().is_some_and(has_crc) && broken_headers.contains(&checked.bytes.end) {
        return Err("the page has no CRC, and the bytes right after it are damaged".into());
    }
    Ok(())
}

fn has_crc(page: &Page) -> bool {
    page.layout.crc.is_some()
}

/// The row at which each candidate starts, where that is certain. The chunk has `rows`.
fn first_rows(
    candidates: &[Candidate],
    rows: u64,
    index: Option<&[IndexedPage]>,
) -> Vec<Option<u64>> {
    if total_rows(candidates) == Some(rows) {
        return counted_from(0, candidates);
    }
    if let Some(index) = index {
        return candidates.iter().map(|candidate| listed_first_row(candidate, index)).collect();
    }
    // Pages before the damage are counted from the chunk's start, and those after it from its end.
    let mut first_rows = vec![None; candidates.len()];
    if let Some(first) = candidates.iter().position(Candidate::is_damaged)
        && let Some(last) = candidates.iter().rposition(Candidate::is_damaged)
        && let Some(rows_before) = total_rows(&candidates[..first])
        && let Some(rows_after) = total_rows(&candidates[last + 1..])
        && rows_before + rows_after <= rows
    {
        first_rows[..first].copy_from_slice(&counted_from(0, &candidates[..first]));
        let after = counted_from(rows - rows_after, &candidates[last + 1..]);
        first_rows[last + 1..].copy_from_slice(&after);
    }
    first_rows
}

fn total_rows(candidates: &[Candidate]) -> Option<u64> {
    candidates.iter().map(|candidate| candidate.rows).sum()
}

/// The first row of each of some consecutive `candidates`, whose rows are all known.
fn counted_from(mut row: u64, candidates: &[Candidate]) -> Vec<Option<u64>> {
    let mut first_rows = Vec::new();
    for candidate in candidates {
        first_rows.push(Some(row));
        row += candidate.rows.unwrap_or(0);
    }
    first_rows
}

/// The first row that the offset index gives a page, if it is right about its bytes and its rows.
fn listed_first_row(candidate: &Candidate, index: &[IndexedPage]) -> Option<u64> {
    let own_bytes = &candidate.checked.bytes;
    let position = index.binary_search_by_key(&own_bytes.start, |it| it.bytes.start).ok()?;
    let IndexedPage { bytes, rows } = &index[position];
    (bytes == own_bytes && Some(rows.end - rows.start) == candidate.rows).then_some(rows.start)
}
