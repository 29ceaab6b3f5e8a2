//! Reaching a row without decompressing the pages before it: through the offset index, or by
//! counting the rows of each page.

use lamella_page_header::{Encoding, Framing};

use super::context::Context;
use super::cursor::Cursor;
use super::levels::LevelDecoder;
use crate::column::LeafColumn;
use crate::error::Result;
use crate::position::Position;

impl Cursor {
    /// Opens the page that holds `row`, if the offset index puts it beyond the next page, and says
    /// whether the place has changed. An index that is wrong about that page sends the cursor back
    /// to the chunk's start, and is not asked again.
    pub(super) fn jump(
        &mut self,
        row: u64,
        column: &LeafColumn,
        cx: &mut Context<'_>,
    ) -> Result<bool> {
        if self.unconfirmed_rows.is_some() {
            return self.confirm_jump(column, cx).map(|()| true);
        }
        let chunk = self.pages.chunk();
        let Some(locations) = chunk.locations.as_deref().filter(|_| self.trusts_index) else {
            return Ok(false);
        };
        let index = locations.partition_point(|page| page.first_row <= row).saturating_sub(1);
        let here = self.pages.position().offset;
        let Some(target) = locations.get(index).filter(|page| page.range.start >= here) else {
            return Ok(false);
        };
        if target.range.start == here && self.left() == 0 {
            return Ok(false);
        }
        let rows = locations
            .get(index + 1)
            .map_or(chunk.rows, |next| next.first_row)
            .saturating_sub(target.first_row);
        // The index does not list the dictionary: it is whatever comes before the first page.
        let has_dictionary = locations[0].range.start > chunk.range.start;
        if has_dictionary && here == chunk.range.start {
            self.unread_dictionary = Some(self.pages.position());
        }
        let position = Position {
            number: (index + usize::from(has_dictionary)) as u64,
            offset: target.range.start,
        };
        self.row = target.first_row;
        self.entries = None;
        self.page = None;
        self.awaited = None;
        self.unconfirmed_rows = Some(rows);
        self.pages.seek(position);
        self.confirm_jump(column, cx)?;
        Ok(true)
    }

    /// Opens the page that was jumped to, or starts the chunk again if it is not as the index says.
    fn confirm_jump(&mut self, column: &LeafColumn, cx: &mut Context<'_>) -> Result<()> {
        let Some(rows) = self.unconfirmed_rows else { return Ok(()) };
        match self.opens_with_rows(rows, column, cx) {
            Ok(true) => self.unconfirmed_rows = None,
            Err(error) if error.would_block() => return Err(error),
            _ => *self = Self { trusts_index: false, ..Self::new(self.chunk().clone()) },
        }
        Ok(())
    }

    /// Opens the next page, and says whether it begins with a row and has `rows` of them.
    fn opens_with_rows(
        &mut self,
        rows: u64,
        column: &LeafColumn,
        cx: &mut Context<'_>,
    ) -> Result<bool> {
        let Some((page, layout)) = self.next_header(true, column, cx)? else { return Ok(false) };
        self.open(&page, &layout, column, cx)?;
        let Some(page) = self.page.as_ref().filter(|_| column.max_repetition > 0) else {
            return Ok(layout.entries as u64 == rows);
        };
        Ok(page.repetition.clone().count_rows(layout.entries)? == Some(rows))
    }

    /// In a list, steps over the next pages that lie wholly before `row`, if they are of version 2.
    /// Such a page tells its rows without being decompressed. No page may be open.
    pub(super) fn step_over_pages_before(
        &mut self,
        row: u64,
        column: &LeafColumn,
        cx: &mut Context<'_>,
    ) -> Result<()> {
        while self.row < row
            && !self.is_complete()
            && let Some((page, layout)) = self.next_header(false, column, cx)?
        {
            self.awaited = Some((page, layout));
            // The header counts the rows too, but some writers get that wrong.
            if let Framing::V2 { repetition_len, .. } = layout.framing
                && self.can_step_over(layout.encoding)
                && let Some(levels) = self.pages.bare_levels(&page, cx.input)?
                && let section = (0..repetition_len, Encoding::Rle)
                && let decoder = LevelDecoder::new(&levels, section, column.max_repetition)
                && let Some(rows) = decoder.count_rows(layout.entries)?
                && rows <= row - self.row
            {
                self.row += rows;
                self.awaited = None;
            } else {
                break;
            }
        }
        Ok(())
    }
}
