//! A column in a list. A row runs from one repetition level 0 to the next, perhaps over pages.

use lamella_kernels::compare;

use super::context::Context;
use super::lookahead::Lookahead;
use super::output::{OpenRows, Output};
use super::reader::LeafReader;
use crate::error::Result;

impl LeafReader {
    /// Reads the next wanted row, and those that start near it.
    pub(super) fn read_repeated(&mut self, out: &mut Output, cx: &mut Context<'_>) -> Result<()> {
        self.seek_repeated(self.wanted.span().start, cx)?;
        let rows = self.wanted.take_span(self.lookahead.starts().count_ones());
        out.open_rows = Some(OpenRows { rows, weight_at_last_row: None });
        self.finish_open_rows(out, cx)
    }

    /// Reads to the end of the rows that `out` has begun, if there are any.
    pub(super) fn finish_open_rows(
        &mut self,
        out: &mut Output,
        cx: &mut Context<'_>,
    ) -> Result<()> {
        let Some(mut open) = out.open_rows.take() else { return Ok(()) };
        let appended = self.append_rows(&mut open, out, cx);
        match appended {
            Ok(()) => out.rows += open.rows.count,
            Err(_) => out.open_rows = Some(open),
        }
        appended
    }

    fn append_rows(
        &mut self,
        open: &mut OpenRows,
        out: &mut Output,
        cx: &mut Context<'_>,
    ) -> Result<()> {
        let span = open.rows.span.clone();
        while let Some((count, begun)) = self.entries_before(span.end, cx)? {
            let Lookahead { levels, starts, used, keep } = &mut self.lookahead;
            let entries = *used..*used + count;
            let keep = self.wanted.mask_of(&open.rows).map(|mask| {
                let first = (self.cursor.row - span.start) as usize;
                let continued = first.checked_sub(1).is_some_and(|row| mask.get(row));
                let starts = starts.bits().slice(entries.clone());
                keep.clear().extend_repeated(mask.slice(first..mask.len()), starts, continued);
                keep.bits()
            });
            let Some(page) = &mut self.cursor.page else { break };
            let dictionary = self.cursor.dictionary.as_ref();
            out.append_repetition(&levels.written()[entries], keep)?;
            out.append(page, dictionary, count, keep, &self.column, cx.workspace)?;
            *used += count;
            self.cursor.row += begun;
            // All rows start in the first step, so later ones only lengthen the last row.
            let weight = out.weight(0);
            cx.input.limits.check_row(weight - *open.weight_at_last_row.get_or_insert(weight))?;
        }
        Ok(())
    }

    /// Makes the first entry of `row` the next.
    fn seek_repeated(&mut self, row: u64, cx: &mut Context<'_>) -> Result<()> {
        if self.cursor.jump(row, &self.column, cx)? {
            self.lookahead.used = self.lookahead.starts.len();
        }
        loop {
            if self.cursor.left() == 0 {
                self.cursor.step_over_pages_before(row, &self.column, cx)?;
            }
            let Some((count, begun)) = self.entries_before(row, cx)? else { break };
            if let Some(page) = &mut self.cursor.page {
                page.skip(count, cx.workspace)?;
            }
            self.lookahead.used += count;
            self.cursor.row += begun;
        }
        if self.lookahead.is_empty() { Err(self.cursor.too_few_rows()) } else { Ok(()) }
    }

    /// How many of the entries at hand come before `row`, and how many rows start among them.
    /// `None` at that row's start, or at the chunk's end.
    fn entries_before(&mut self, row: u64, cx: &mut Context<'_>) -> Result<Option<(usize, u64)>> {
        if self.lookahead.is_empty() && !self.look_ahead(self.cursor.row == row, cx)? {
            return Ok(None);
        }
        let starts = self.lookahead.starts();
        let rows = row - self.cursor.row;
        Ok(match starts.nth_one(usize::try_from(rows).unwrap_or(usize::MAX)) {
            Some(0) => None,
            Some(count) => Some((count, rows)),
            None => Some((starts.len(), starts.count_ones() as u64)),
        })
    }

    /// Decodes more repetition levels, from the next page if need be. False at the chunk's end.
    fn look_ahead(&mut self, reading: bool, cx: &mut Context<'_>) -> Result<bool> {
        let cursor = &mut self.cursor;
        if cursor.left() == 0 {
            let next = if cursor.is_complete() {
                None
            } else {
                cursor.next_header(reading, &self.column, cx)?
            };
            let Some((page, layout)) = next else { return Ok(false) };
            cursor.open(&page, &layout, &self.column, cx)?;
        }
        let Some(page) = &mut cursor.page else { return Ok(false) };
        let levels = self.lookahead.levels.room(page.step(&self.column, self.budget))?;
        page.repetition.read(levels)?;
        if cursor.row == 0 && levels[0] != 0 {
            return Err(lamella_levels::Error::StartsInsideRecord.into());
        }
        compare(levels, 0..=0, self.lookahead.starts.clear());
        self.lookahead.used = 0;
        Ok(true)
    }
}
