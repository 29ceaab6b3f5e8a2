//! A column in no list, where each entry is a row.

use super::batch::Output;
use super::{Context, LeafReader};
use crate::error::Result;

impl LeafReader {
    /// Reads the next wanted row, and those near it in the same page.
    pub(super) fn read_flat(&mut self, out: &mut Output, cx: &mut Context<'_>) -> Result<()> {
        self.seek_flat(self.wanted.span().start, cx)?;
        let Some(page) = &mut self.cursor.page else { return Err(self.cursor.too_few_rows()) };
        let rows = self.wanted.take_span(page.step(&self.column, self.budget));
        let count = (rows.span().end - rows.span().start) as usize;
        out.append(
            page,
            self.cursor.dictionary.as_ref(),
            count,
            rows.mask(),
            &self.column,
            cx.workspace,
        )?;
        out.rows += rows.len();
        self.cursor.row = rows.span().end;
        Ok(())
    }

    /// Makes `row` the next entry of the open page. Pages before it are not decompressed.
    fn seek_flat(&mut self, row: u64, cx: &mut Context<'_>) -> Result<()> {
        let cursor = &mut self.cursor;
        loop {
            let (gap, left) = (row - cursor.row, cursor.left() as u64);
            if gap >= left && cursor.jump(row, &self.column, cx)? {
                continue;
            }
            let must_drain = cursor.chunk().quirks.carries_delta_prefix;
            match &mut cursor.page {
                Some(page) if gap < left || must_drain && page.values.previous().is_some() => {
                    page.skip(gap.min(left) as usize, cx.workspace)?;
                }
                page => *page = None,
            }
            cursor.row += gap.min(left);
            if gap < left {
                return Ok(());
            }
            let next = cursor.next_header(cursor.row == row, &self.column, cx)?;
            let (page, layout) = next.ok_or_else(|| cursor.too_few_rows())?;
            if layout.entries as u64 <= row - cursor.row && cursor.can_step_over(layout.encoding) {
                cursor.row += layout.entries as u64;
            } else {
                cursor.open(&page, &layout, &self.column, cx)?;
            }
        }
    }
}
