//! Which rows the sound pages of a chunk hold.
//!
//! A page does not say where in its row group it belongs. That follows from the pages before it,
//! from those after it, or from the offset index. A page that none of them places is lost as well.

use std::collections::HashSet;
use std::ops::Range;

use lamella_column_reader::Page;
use lamella_page_header::{Content, DataLayout, Framing};
use lamella_schema::Column;

use crate::chunk::is_indexed;
use crate::verify::{CheckedChunk, Piece};

#[derive(Clone, Default)]
pub(super) struct Placement {
    pub pages: Vec<Placed>,
    /// The rows that those pages do not hold in full, and why.
    pub lost: Vec<(Range<u64>, String)>,
}

/// A data page that can be trusted.
#[derive(Clone)]
pub(super) struct Placed {
    pub page: Page,
    pub dictionary: Option<Page>,
    /// The rows that begin in it.
    pub rows: Range<u64>,
    pub starts_inside_row: bool,
}

/// A data page, or bytes that may have been some.
struct Stretch<'a> {
    piece: &'a Piece,
    /// The rows that begin in it: if it is damaged, only by its header's word.
    rows: Option<u64>,
    /// The dictionary that it uses, or why it cannot be trusted.
    trust: Result<Option<Page>, String>,
}

impl Placement {
    pub fn nothing(rows: u64, cause: String) -> Self {
        Self { pages: Vec::new(), lost: Vec::from_iter((rows > 0).then_some((0..rows, cause))) }
    }

    /// `broken` holds the offsets in the file at which no header parses, though one should.
    pub fn of(chunk: &CheckedChunk, column: Column, rows: u64, broken: &HashSet<u64>) -> Self {
        let is_flat = column.max_repetition() == 0;
        let has_damage = chunk.pieces.iter().any(|piece| piece.tally.is_err());
        let mut errors = chunk.findings.iter().filter(|finding| finding.is_error());
        let first_error = errors.clone().next().map_or(String::new(), |it| it.message.clone());
        if let Some(error) = errors.find(|it| it.code == "metadata" || chunk.pieces.is_empty()) {
            return Self::nothing(rows, error.message.clone());
        }
        // Some header is wrong about its entries, so the list that ends its page may be cut short.
        if chunk.miscounted && !is_flat && !has_damage {
            return Self::nothing(rows, first_error);
        }

        let stretches = stretches(&chunk.pieces, is_flat, broken);
        let splits_rows = stretches.iter().any(Stretch::starts_inside_row);
        let index = chunk.index.as_deref().filter(|_| !splits_rows);
        let first_rows = first_rows(&stretches, rows, index);

        let mut placement = Self::default();
        let mut end = 0;
        let mut cause = None;
        let lose = |placement: &mut Self, rows: Range<u64>, cause: String| {
            // Unless pages are known to end with their rows, the row before may have gone on.
            let last = placement.pages.last().map(|last| last.page.layout.content);
            let is_v2 =
                matches!(last, Some(Content::Data(DataLayout { framing: Framing::V2 { .. }, .. })));
            let is_open = !is_flat && (splits_rows || !is_v2 && index.is_none());
            let rows = rows.start.saturating_sub(is_open.into())..rows.end;
            placement.lost.extend((!rows.is_empty()).then_some((rows, cause)));
        };
        for (stretch, first_row) in stretches.iter().zip(first_rows) {
            let starts_inside_row = stretch.starts_inside_row();
            let first_row =
                first_row.filter(|&first| first >= end && (first > 0 || !starts_inside_row));
            match (&stretch.trust, stretch.piece.page, first_row.zip(stretch.rows)) {
                (&Ok(dictionary), Some(page), Some((first, count))) => {
                    if cause.is_some() || first > end {
                        lose(
                            &mut placement,
                            end..first,
                            cause.take().unwrap_or(first_error.clone()),
                        );
                    }
                    end = first + count;
                    placement.pages.push(Placed {
                        page,
                        dictionary,
                        rows: first..end,
                        starts_inside_row,
                    });
                }
                (Err(own), ..) => {
                    _ = cause
                        .get_or_insert_with(|| format!("byte {}: {own}", stretch.piece.bytes.start))
                }
                _ => _ = cause.get_or_insert_with(|| first_error.clone()),
            }
        }
        if cause.is_some() || end < rows {
            lose(&mut placement, end..rows, cause.unwrap_or(first_error));
        }
        placement
    }
}

impl Stretch<'_> {
    fn starts_inside_row(&self) -> bool {
        self.piece.tally.as_ref().is_ok_and(|tally| tally.starts_inside_row)
    }
}

fn stretches<'a>(pieces: &'a [Piece], is_flat: bool, broken: &HashSet<u64>) -> Vec<Stretch<'a>> {
    let mut stretches = Vec::new();
    let mut dictionary = None;
    for piece in pieces {
        let has_crc = |page: Option<Page>| page.is_some_and(|page| page.layout.crc.is_some());
        let own = match &piece.tally {
            Err(cause) => Err(cause.clone()),
            // Damage that reaches a header has most likely come through the page before it.
            Ok(_) if !has_crc(piece.page) && broken.contains(&piece.bytes.end) => {
                Err("the page has no CRC, and the bytes right after it are damaged".into())
            }
            Ok(_) => Ok(piece.page),
        };
        let data = match piece.page.map(|page| page.layout.content) {
            Some(Content::Dictionary { .. }) if piece.tally.is_ok() || stretches.is_empty() => {
                dictionary = Some(own);
                continue;
            }
            Some(Content::Data(data)) => Some(data),
            _ => None,
        };
        let uses = dictionary.clone().filter(|_| data.is_some_and(|it| is_indexed(it.encoding)));
        let uses =
            uses.unwrap_or(Ok(None)).map_err(|cause| format!("its dictionary is lost: {cause}"));
        let trust = own.and(uses).and_then(|uses| match &piece.contradiction {
            Some(claim) if !has_crc(piece.page) || uses.is_some() && !has_crc(uses) => {
                Err(format!("{claim}, and no CRC says which is right"))
            }
            _ => Ok(uses),
        });
        let stated = data.filter(|_| is_flat).map(|data| data.entries as u64);
        let rows = piece.tally.as_ref().map_or(stated, |tally| Some(tally.rows));
        if trust.is_err() || data.is_some_and(|data| data.entries > 0) {
            stretches.push(Stretch { piece, rows, trust });
        }
    }
    stretches
}

/// The row at which each stretch starts, where that is certain. The chunk has `rows`.
fn first_rows(
    stretches: &[Stretch],
    rows: u64,
    index: Option<&[lamella_page_index::Page]>,
) -> Vec<Option<u64>> {
    let sum = |stretches: &[Stretch]| stretches.iter().map(|it| it.rows).sum::<Option<u64>>();
    let count_from = |first: u64, stretches: &[Stretch]| {
        let firsts = stretches
            .iter()
            .scan(first, |next, it| Some(Some(std::mem::replace(next, *next + it.rows?))));
        firsts.collect::<Vec<_>>()
    };
    if sum(stretches) == Some(rows) {
        return count_from(0, stretches);
    }
    if let Some(index) = index {
        let listed = stretches.iter().map(|stretch| {
            let at =
                index.binary_search_by_key(&stretch.piece.bytes.start, |it| it.bytes.start).ok()?;
            let lamella_page_index::Page { bytes, rows } = &index[at];
            (*bytes == stretch.piece.bytes && Some(rows.end - rows.start) == stretch.rows)
                .then_some(rows.start)
        });
        return listed.collect();
    }
    let is_damaged = |stretch: &Stretch| stretch.piece.tally.is_err();
    let mut firsts = vec![None; stretches.len()];
    if let Some((first, last)) =
        stretches.iter().position(is_damaged).zip(stretches.iter().rposition(is_damaged))
    {
        let before = &stretches[..first];
        let after = &stretches[last + 1..];
        if let Some((_, tail)) =
            sum(before).zip(sum(after)).filter(|(head, tail)| head + tail <= rows)
        {
            firsts[..first].copy_from_slice(&count_from(0, before));
            firsts[last + 1..].copy_from_slice(&count_from(rows - tail, after));
        }
    }
    firsts
}
