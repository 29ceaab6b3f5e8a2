//! A chunk's Bloom filter and page index. One that is visibly broken is a quirk, since a reader
//! drops it. One that looks right and is not makes filters lose rows.

use std::cmp::Ordering;

use lamella_bloom_filter::BloomFilter;
use lamella_page_header::Content;
use lamella_page_index::{BoundaryOrder, Page, PageBounds};

use super::Checker;
use crate::Result;
use crate::chunk::parse_column_index;
use crate::model::indexed;
use crate::verify::Finding;

impl Checker<'_> {
    pub(super) fn load_bloom_filter(&mut self) {
        let load = || -> Result<_> {
            let Some(filter) = self.stated.bloom_filter()? else { return Ok(None) };
            Ok(Some(BloomFilter::from_bitset(filter.read(filter.layout.bitset())?)?))
        };
        // The format does not say how a boolean is hashed.
        if self.values.column.physical_type() != lamella_schema::PhysicalType::Boolean {
            match load() {
                Ok(filter) => self.values.filter = filter,
                Err(error) => self.note(Finding::quirk("unusable_bloom_filter", error.cause())),
            }
        }
    }

    pub(super) fn check_page_index(&mut self) {
        if let Err(error) = self.read_page_index() {
            self.note(Finding::quirk("unusable_page_index", error.cause()));
        }
    }

    fn read_page_index(&mut self) -> Result<()> {
        let Some(offsets) = self.stated.offset_index()? else { return Ok(()) };
        let places =
            offsets.pages(self.stated.chunk.location()?.range, self.stream.chunk().rows)?;
        let pieces = self.check_offset_index(&places);
        let places = self.checked.index.insert(places);
        let Some(bytes) = self.stated.column_index_bytes()? else { return Ok(()) };
        let index = parse_column_index(&bytes)?;
        let entries = index.pages(places, self.values.column.max_definition() > 0)?;
        for (entry, at) in entries.iter().zip(pieces) {
            let Some((at, Ok(tally))) = at.map(|at| (at, &self.checked.pieces[at].tally)) else {
                continue;
            };
            let mut findings = self.claims.statistics("the column index", &indexed(entry), tally);
            if entry.bounds.is_none() && tally.values > 0 {
                let message = format!(
                    "the column index says that the page is all null, but it has {} values",
                    tally.values
                );
                findings.push(Finding::error("null_page", message));
            }
            findings.into_iter().for_each(|finding| self.contradict(at..at + 1, finding));
        }
        self.check_order(&entries, index.boundary_order);
        Ok(())
    }

    /// Returns the piece that each of `places` is.
    fn check_offset_index(&mut self, places: &[Page]) -> Vec<Option<usize>> {
        let pieces = &self.checked.pieces;
        let splits_rows =
            pieces.iter().any(|piece| piece.tally.as_ref().is_ok_and(|it| it.starts_inside_row));
        let is_whole = pieces.iter().all(|piece| piece.tally.is_ok());
        let found: Vec<_> = (places.iter())
            .map(|place| pieces.binary_search_by_key(&place.bytes.start, |it| it.bytes.start).ok())
            .collect();
        let wrong = places.iter().zip(&found).find_map(|(place, &at)| {
            let piece = at.map(|at| &pieces[at]).filter(|piece| piece.bytes == place.bytes);
            let data = piece.filter(|it| {
                it.page.is_some_and(|it| matches!(it.layout.content, Content::Data(_)))
            });
            let start = place.bytes.start;
            let rows = place.rows.end - place.rows.start;
            match data.map(|piece| &piece.tally) {
                None if is_whole => Some(format!(
                    "the offset index has a data page at byte {start}, where there is none"
                )),
                Some(Ok(tally)) if tally.rows != rows => Some(format!(
                    "the offset index gives the page at byte {start} {rows} rows, but it has {}",
                    tally.rows
                )),
                _ => None,
            }
        });
        if splits_rows {
            self.note(Finding::quirk("split_row", "an indexed page starts inside a row"));
        } else if let Some(message) = wrong {
            self.note(Finding::error("offset_index", message));
        }
        found
    }

    /// Readers that search the pages by halves rely on this.
    fn check_order(&mut self, entries: &[PageBounds], stated: BoundaryOrder) {
        let forbidden = Some(match stated {
            BoundaryOrder::Ascending => Ordering::Greater,
            BoundaryOrder::Descending => Ordering::Less,
            _ => return,
        });
        let order = self.claims.order;
        let mut bounds = entries.iter().filter_map(|entry| entry.bounds);
        if !bounds.by_ref().is_sorted_by(|a, b| {
            order.compare(a.0, b.0) != forbidden && order.compare(a.1, b.1) != forbidden
        }) {
            self.note(Finding::quirk(
                "boundary_order",
                format!("the column index says that its bounds are {stated}, but they are not"),
            ));
        }
    }
}
