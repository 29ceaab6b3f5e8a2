//! A chunk's Bloom filter and page index. One that is visibly broken is a quirk, since a reader
//! drops it. One that looks right and is not makes filters lose rows.

use std::cmp::Ordering;

use bytes::Bytes;
use lamella_bloom_filter::BloomFilter;
use lamella_page_index::{BoundaryOrder, Page as IndexedPage, PageBounds};
use lamella_schema::PhysicalType;

use super::checker::ChunkChecker;
use crate::Result;
use crate::chunk::{as_statistics, parse_column_index};
use crate::pages::data_layout;
use crate::verify::checked::CheckedPage;
use crate::verify::report::Finding;

impl ChunkChecker<'_> {
    pub(super) fn load_bloom_filter(&mut self) {
        // The format does not say how a boolean is hashed.
        if self.claims.column.field.physical_type() == PhysicalType::Boolean {
            return;
        }
        match self.read_bloom_filter() {
            Ok(filter) => self.values.filter = filter,
            Err(error) => self.checked.note(Finding::quirk("unusable_bloom_filter", error.cause())),
        }
    }

    fn read_bloom_filter(&self) -> Result<Option<BloomFilter<Bytes>>> {
        let Some(filter) = self.entry.bloom_filter()? else { return Ok(None) };
        Ok(Some(BloomFilter::from_bitset(filter.read(filter.layout.bitset())?)?))
    }

    pub(super) fn check_page_index(&mut self) {
        if let Err(error) = self.read_page_index() {
            self.checked.note(Finding::quirk("unusable_page_index", error.cause()));
        }
    }

    fn read_page_index(&mut self) -> Result<()> {
        let Some(listed) = self.entry.indexed_pages()? else { return Ok(()) };
        let positions = self.check_offset_index(&listed);
        let listed = self.checked.index.insert(listed);

        let Some(bytes) = self.entry.column_index_bytes()? else { return Ok(()) };
        let index = parse_column_index(&bytes)?;
        let entries = index.pages(listed, self.claims.column.field.max_definition() > 0)?;
        for (entry, position) in entries.iter().zip(positions) {
            if let Some(position) = position {
                self.check_index_entry(entry, position);
            }
        }
        self.check_boundary_order(&entries, index.boundary_order);
        Ok(())
    }

    /// Holds an entry of the column index against the checked page at `position`.
    fn check_index_entry(&mut self, entry: &PageBounds, position: usize) {
        let Ok(tally) = &self.checked.pages[position].tally else { return };
        let mut findings = self.claims.statistics("the column index", &as_statistics(entry), tally);
        if entry.bounds.is_none() && tally.values > 0 {
            let message = format!(
                "the column index says that the page is all null, but it has {} values",
                tally.values
            );
            findings.push(Finding::error("null_page", message));
        }
        for finding in findings {
            self.checked.contradict(position..position + 1, finding);
        }
    }

    /// Returns the position among the checked pages of each page that is `listed`.
    fn check_offset_index(&mut self, listed: &[IndexedPage]) -> Vec<Option<usize>> {
        let pages = &self.checked.pages;
        let position_of = |listed: &IndexedPage| {
            pages.binary_search_by_key(&listed.bytes.start, |page| page.bytes.start).ok()
        };
        let positions: Vec<_> = listed.iter().map(position_of).collect();

        if pages.iter().any(CheckedPage::starts_inside_row) {
            self.checked.note(Finding::quirk("split_row", "an indexed page starts inside a row"));
            return positions;
        }
        let is_sound = pages.iter().all(|page| page.tally.is_ok());
        let mismatch = listed.iter().zip(&positions).find_map(|(listed, position)| {
            mismatch(listed, position.map(|position| &pages[position]), is_sound)
        });
        if let Some(message) = mismatch {
            self.checked.note(Finding::error("offset_index", message));
        }
        positions
    }

    /// Readers that search the pages by halves rely on the order that the column index states.
    fn check_boundary_order(&mut self, entries: &[PageBounds], stated: BoundaryOrder) {
        let forbidden = match stated {
            BoundaryOrder::Ascending => Some(Ordering::Greater),
            BoundaryOrder::Descending => Some(Ordering::Less),
            _ => return,
        };
        let order = self.claims.column.order;
        let bounds = entries.iter().filter_map(|entry| entry.bounds);
        let holds = bounds.is_sorted_by(|(min, max), (next_min, next_max)| {
            order.compare(min, next_min) != forbidden && order.compare(max, next_max) != forbidden
        });
        if !holds {
            let message =
                format!("the column index says that its bounds are {stated}, but they are not");
            self.checked.note(Finding::quirk("boundary_order", message));
        }
    }
}

/// How a page that the offset index has `listed` differs from what was `found` at its offset. In a
/// chunk that is not sound, damage may have hidden the page.
fn mismatch(listed: &IndexedPage, found: Option<&CheckedPage>, is_sound: bool) -> Option<String> {
    let start = listed.bytes.start;
    let is_listed_page = |found: &&CheckedPage| {
        found.bytes == listed.bytes && found.page.as_ref().and_then(data_layout).is_some()
    };
    let Some(found) = found.filter(is_listed_page) else {
        let message =
            || format!("the offset index has a data page at byte {start}, where there is none");
        return is_sound.then(message);
    };
    let stated = listed.rows.end - listed.rows.start;
    let rows = found.tally.as_ref().ok()?.rows;
    (rows != stated).then(|| {
        format!("the offset index gives the page at byte {start} {stated} rows, but it has {rows}")
    })
}
