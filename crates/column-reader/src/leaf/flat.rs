//! A column in no list, where each entry is a row.

use std::ops::Range;

use super::context::Context;
use super::output::Output;
use super::reader::LeafReader;
use crate::error::Result;

impl LeafReader {
    /// Reads the next wanted row, and those near it in the same page.
    pub(super) fn read_flat(&mut self, out: &mut Output, cx: &mut Context<'_>) -> Result<()> {
        self.seek_flat(self.wanted.span().start, cx)?;
        let Some(page) = &mut self.cursor.page else { return Err(self.cursor.too_few_rows()) };
        let has_more_pages = self.wanted.span().end - self.cursor.row > 2 * page.entries as u64;
        if page.is_small()
            && has_more_pages
            && self.wanted.mask().is_some()
            && !self.column.keeps_levels
        {
            return self.read_stretch(out, cx);
        }
        let rows = self.wanted.take_span(page.step(&self.column, self.budget));
        let dictionary = self.cursor.dictionary.as_ref();
        let keep = self.wanted.mask_of(&rows);
        out.append(page, dictionary, rows.len(), keep, &self.column, cx.workspace)?;
        out.rows += rows.count;
        self.cursor.row = rows.span.end;
        Ok(())
    }

    /// Reads small pages whole, for as long as each has a wanted row. The other rows are dropped in
    /// one pass at the end.
    fn read_stretch(&mut self, out: &mut Output, cx: &mut Context<'_>) -> Result<()> {
        let Range { start, end } = self.wanted.span();
        let first_slot = out.slots();
        let mut row = start;
        let mut opened = Ok(());
        while let Some(page) = self.cursor.page.as_mut().filter(|page| page.is_small())
            && self.cursor.row == row
            && opened.is_ok()
        {
            let step = page.step(&self.column, self.budget).min((end - row) as usize);
            out.append(
                page,
                self.cursor.dictionary.as_ref(),
                step,
                None,
                &self.column,
                cx.workspace,
            )?;
            row += step as u64;
            self.cursor.row = row;
            match self.wanted.next_from(row) {
                Some(next) if out.weight(self.budget) < self.budget => {
                    opened = self.open_page_of(next, cx);
                }
                _ => break,
            }
        }
        if let Some(wanted) = self.wanted.bits_of(&(start..row)) {
            out.keep_later(first_slot, wanted);
        }
        out.rows += self.wanted.take_span((row - start) as usize).count;
        // The rows so far are accounted for, so a source that would block can be asked again.
        opened
    }

    /// Makes `row` the next entry of the open page.
    pub(super) fn seek_flat(&mut self, row: u64, cx: &mut Context<'_>) -> Result<()> {
        self.open_page_of(row, cx)?;
        if let Some(page) = self.cursor.page.as_mut().filter(|_| row > self.cursor.row) {
            page.skip((row - self.cursor.row) as usize, cx.workspace)?;
            self.cursor.row = row;
        }
        Ok(())
    }

    /// Goes on to the page that holds `row`. Pages before it are not decompressed.
    fn open_page_of(&mut self, row: u64, cx: &mut Context<'_>) -> Result<()> {
        let cursor = &mut self.cursor;
        while row - cursor.row >= cursor.left() as u64 {
            if cursor.jump(row, &self.column, cx)? {
                continue;
            }
            cursor.row += cursor.left() as u64;
            let must_drain = cursor.chunk().quirks.carries_delta_prefix;
            match &mut cursor.page {
                Some(page) if must_drain && page.values.previous().is_some() => {
                    page.skip(page.left, cx.workspace)?;
                }
                page => *page = None,
            }
            let next = cursor.next_header(cursor.row == row, &self.column, cx)?;
            let (page, layout) = next.ok_or_else(|| cursor.too_few_rows())?;
            if layout.entries as u64 <= row - cursor.row && cursor.can_step_over(layout.encoding) {
                cursor.row += layout.entries as u64;
            } else {
                cursor.open(&page, &layout, &self.column, cx)?;
            }
        }
        Ok(())
    }
}
