//! Where the pages of a chunk lie: in the file, and among the rows.

use std::ops::Range;

use lamella_column_reader::{Page, count_levels};

use crate::decoder::ChunkDecoder;
use crate::pages::{data_layout, is_dictionary};
use crate::{Inspector, Result};

/// Where a page lies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PagePlace {
    /// Its header and its body.
    pub bytes: Range<u64>,
    /// Whether it is a dictionary page.
    pub is_dictionary: bool,
}

impl Inspector {
    /// Every page of a chunk, as far as their headers parse. [`pages`](Self::pages) says why not.
    pub fn page_places(&self, row_group: usize, column: usize) -> Result<Vec<PagePlace>> {
        self.column(column)?;
        let mut walk = self.walk(row_group, column)?;
        let mut places = Vec::new();
        while let Ok(Some(page)) = walk.next_page() {
            let bytes = page.range();
            places.push(PagePlace { bytes, is_dictionary: is_dictionary(&page) });
        }
        Ok(places)
    }

    /// For each page of a chunk, the rows of the row group that it has entries of. Where a page
    /// starts inside a row, its first row is also the last of the page before.
    ///
    /// The pages of a list with no offset index are decoded to find out, and those from the first
    /// damaged one on have no rows.
    pub fn page_rows(&self, row_group: usize, column: usize) -> Result<Vec<Option<Range<u64>>>> {
        let mut decoder = self.decoder(row_group, column)?;
        let is_flat = self.footer().schema().column(column).max_repetition() == 0;
        let index = self.chunk_entry(row_group, column)?.indexed_pages().ok().flatten();
        let mut all_rows = Vec::new();
        let mut rows_begun = Some(0);
        while let Ok(Some(page)) = decoder.next_page() {
            all_rows.push(match (data_layout(&page), &index) {
                (None, _) => None,
                (Some(layout), _) if is_flat => {
                    Some(decoder.walk.entries - layout.entries as u64..decoder.walk.entries)
                }
                (Some(_), Some(index)) => {
                    let found =
                        index.binary_search_by_key(&page.position.offset, |it| it.bytes.start);
                    found.ok().map(|position| index[position].rows.clone())
                }
                (Some(_), None) => {
                    let rows = rows_begun.and_then(|begun| count_rows(&mut decoder, &page, begun));
                    rows_begun = rows.as_ref().map(|rows| rows.end);
                    rows
                }
            });
        }
        Ok(all_rows)
    }
}

/// The rows that `page` has entries of, given how many have `begun` before it.
fn count_rows(decoder: &mut ChunkDecoder, page: &Page, begun: u64) -> Option<Range<u64>> {
    let mut first_level = None;
    let mut end = begun;
    let decoded = decoder.decode(page, |entries| {
        first_level = first_level.or(entries.repetition.first().copied());
        end += count_levels(entries.repetition, 0..=0) as u64;
    });
    decoded.ok()?;
    let starts_inside_row = first_level.is_some_and(|level| level > 0);
    Some(begun.saturating_sub(starts_inside_row.into())..end)
}
