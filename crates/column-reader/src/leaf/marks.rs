//! Testing rows by their dictionary indexes, as these are stored. No value or key is written out.

use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_schema::DataType;
use bytemuck::cast_slice_mut;
use lamella_dictionary::IndexSet;
use lamella_kernels::Bitmap;

use super::context::Context;
use super::data_page::{DataPage, STEP};
use super::reader::LeafReader;
use crate::arrays::dictionary_values;
use crate::error::Result;
use crate::values::{Decoder, Dictionary};
use crate::workspace::Masks;

/// The bytes of indexes that are unpacked at a time.
const BLOCK_BYTES: usize = 8 << 10;

impl LeafReader {
    /// See [`Reader::next_dictionary`](crate::Reader::next_dictionary).
    pub(crate) fn next_dictionary(
        &mut self,
        data_type: &DataType,
        cx: &mut Context<'_>,
    ) -> Result<Option<ArrayRef>> {
        if self.held.is_some() || self.unfinished.is_some() || self.column.max_repetition > 0 {
            return Ok(None);
        }
        let format = self.column.format;
        let pool = cx.input.pool.clone();
        let array = self.seek_dictionary(cx).and_then(|found| {
            found.map(|entries| dictionary_values(entries, format, data_type, &pool)).transpose()
        });
        array.map_err(|error| self.locate(error))
    }

    /// See [`Reader::mark`](crate::Reader::mark). Returns the number of wanted rows consumed.
    pub(crate) fn mark(
        &mut self,
        first: u64,
        passing: (&IndexSet, bool),
        out: &mut Bitmap,
        cx: &mut Context<'_>,
    ) -> Result<usize> {
        let wanted = self.wanted.len();
        let dictionary = self.cursor.dictionary.clone();
        let mut mark = || {
            while let Some((next, tested)) = self.seek_dictionary(cx)?.zip(dictionary.as_ref())
                && Arc::ptr_eq(next, tested)
                && let Some(page) = &mut self.cursor.page
            {
                let rows = self.wanted.take_span(page.left.min(STEP));
                out.grow((rows.span.start - first) as usize - out.len());
                page.mark(rows.len(), passing, out, &mut cx.workspace.masks)?;
                self.cursor.row = rows.span.end;
            }
            self.close_at_end()
        };
        let marked = mark();
        let consumed = wanted - self.wanted.len();
        match marked {
            Err(error) if consumed == 0 || !error.would_block() => Err(self.locate(error)),
            _ => Ok(consumed),
        }
    }

    /// Goes to the next wanted row. Returns the dictionary, if that row's page uses one.
    fn seek_dictionary(&mut self, cx: &mut Context<'_>) -> Result<Option<&Arc<Dictionary>>> {
        if self.wanted.is_empty() {
            return Ok(None);
        }
        self.seek_flat(self.wanted.span().start, cx)?;
        let has_indexes =
            matches!(self.cursor.page, Some(DataPage { values: Decoder::Indexes(_), .. }));
        Ok(self.cursor.dictionary.as_ref().filter(|_| has_indexes))
    }
}

impl DataPage {
    /// Consumes `count` entries of a page of indexes, and appends whether each passes.
    fn mark(
        &mut self,
        count: usize,
        (set, nulls_pass): (&IndexSet, bool),
        out: &mut Bitmap,
        masks: &mut Masks,
    ) -> Result<()> {
        let Decoder::Indexes(decoder) = &mut self.values else { unreachable!("it has indexes") };
        let Masks { levels, present, slots: values, valid_slots: failing, .. } = masks;
        let scratch = cast_slice_mut(levels.room(BLOCK_BYTES)?);
        self.left -= count;
        let Some(present) = self.definition.read_present(count, present)? else {
            return Ok(decoder.mark(set, count, out, scratch)?);
        };
        decoder.mark(set, present.count_ones(), values.clear(), scratch)?;
        if nulls_pass {
            values.invert();
            failing.clear().extend_scattered(values.bits(), present);
            failing.invert();
            out.extend(failing.bits());
        } else {
            out.extend_scattered(values.bits(), present);
        }
        Ok(())
    }
}
