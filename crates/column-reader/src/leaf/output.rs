//! A batch of one leaf as it is being decoded.

use std::sync::Arc;

use lamella_kernels::{Bitmap, Bits, compare, compress};

use super::data_page::DataPage;
use crate::batch::{LeafBatch, StoredLevels};
use crate::column::LeafColumn;
use crate::error::Result;
use crate::memory::{Growing, Pool};
use crate::selection::TakenRows;
use crate::values::{Builder, Dictionary, PageSlots};
use crate::workspace::{Masks, Workspace};

pub(super) struct Output {
    pub(super) rows: usize,
    /// Rows of a list that are counted out of the selection, but may go on in the next page.
    pub(super) open_rows: Option<OpenRows>,
    values: Builder,
    /// Absent for as long as every entry has a value.
    definition: Option<Growing>,
    entries: usize,
    capacity: usize,
    repetition: Option<Growing>,
    /// Which slots are wanted. Those past its end all are.
    kept: Bitmap,
}

pub(super) struct OpenRows {
    pub(super) rows: TakenRows,
    /// The batch's weight once all of them had begun. What is added later is the last row's.
    pub(super) weight_at_last_row: Option<usize>,
}

impl Output {
    #[inline(always)]
    pub(super) fn new(column: &LeafColumn, entries: usize, pool: &Pool) -> Result<Self> {
        Ok(Self {
            rows: 0,
            open_rows: None,
            values: Builder::new(column.format, entries, column.keeps_keys, pool)?,
            definition: None,
            entries: 0,
            capacity: entries,
            repetition: (column.max_repetition > 0)
                .then(|| Growing::with_capacity(entries, pool))
                .transpose()?,
            kept: Bitmap::default(),
        })
    }

    /// See [`Builder::weight`]. An entry with no slot, such as an empty list, counts too.
    pub(super) fn weight(&mut self, budget: usize) -> usize {
        let entries = self.repetition.as_ref().map_or(0, |levels| levels.len());
        self.values.weight(budget.saturating_sub(entries)) + entries
    }

    pub(super) fn slots(&self) -> usize {
        self.values.len()
    }

    /// Says which of the slots from `first` on are `wanted`, in a column that keeps no levels.
    pub(super) fn keep_later(&mut self, first: usize, wanted: Bits<'_>) {
        self.kept.push_ones(first - self.kept.len());
        self.kept.extend(wanted);
    }

    pub(super) fn append_repetition(
        &mut self,
        levels: &[u8],
        keep: Option<Bits<'_>>,
    ) -> Result<()> {
        self.repetition.as_mut().map_or(Ok(()), |kept| append_levels(kept, levels, keep))
    }

    /// Consumes `count` entries of `page`, and appends the definition levels and slots to `keep`.
    pub(super) fn append(
        &mut self,
        page: &mut DataPage,
        dictionary: Option<&Arc<Dictionary>>,
        count: usize,
        keep: Option<Bits<'_>>,
        column: &LeafColumn,
        workspace: &mut Workspace,
    ) -> Result<()> {
        let Workspace { masks, passes, .. } = workspace;
        page.left -= count;
        let slots = if column.keeps_levels {
            self.append_definition(page, count, keep, column, masks)?
        } else {
            let valid = page.definition.read_present(count, &mut masks.present)?;
            PageSlots { len: count, valid, keep }
        };
        self.values.append(&mut page.values, dictionary, slots, passes)
    }

    /// Consumes the definition levels of `count` entries, appends those to `keep`, and says which
    /// slots the entries have.
    fn append_definition<'a>(
        &mut self,
        page: &mut DataPage,
        count: usize,
        keep: Option<Bits<'a>>,
        column: &LeafColumn,
        masks: &'a mut Masks,
    ) -> Result<PageSlots<'a>> {
        let Masks { levels, present, slots, valid_slots, kept_slots } = masks;
        let max = column.max_definition;
        let before = self.entries;
        let constant = page.definition.take_constant(count)?;
        self.entries += keep.map_or(count, Bits::count_ones);
        if constant == Some(max) {
            if let Some(kept) = &mut self.definition {
                kept.grow(self.entries - before)?.fill(max);
            }
            return Ok(PageSlots { len: count, valid: None, keep });
        }

        let levels = levels.room(count)?;
        match constant {
            Some(level) => levels.fill(level),
            None => page.definition.read(levels)?,
        }
        let kept = match &mut self.definition {
            Some(kept) => kept,
            absent => absent.insert(Growing::with_capacity(self.capacity, self.values.pool())?),
        };
        // The entries before the first null all had values.
        kept.grow(before - kept.len())?.fill(max);
        append_levels(kept, levels, keep)?;

        compare(levels, max..=max, present.clear());
        if column.slot_definition == 0 {
            return Ok(PageSlots { len: count, valid: Some(present.bits()), keep });
        }
        // Null and empty lists have entries but no slots.
        compare(levels, column.slot_definition..=max, slots.clear());
        valid_slots.clear().extend_selected(present.bits(), slots.bits());
        if let Some(keep) = keep {
            kept_slots.clear().extend_selected(keep, slots.bits());
        }
        let keep = keep.and(Some(kept_slots.bits()));
        Ok(PageSlots { len: valid_slots.len(), valid: Some(valid_slots.bits()), keep })
    }

    /// The finished batch. It is boxed because it is large, and is moved several times.
    #[inline]
    pub(super) fn finish(mut self, budget: usize) -> Result<Box<LeafBatch>> {
        let weight = self.weight(budget);
        let levels = StoredLevels {
            definition: self.definition.map(Growing::into_buffer),
            repetition: self.repetition.map(Growing::into_buffer),
        };
        let mut batch =
            Box::new(LeafBatch { rows: self.rows, weight, values: self.values.finish(), levels });
        if !self.kept.is_empty() {
            self.kept.push_ones(batch.values.len() - self.kept.len());
            batch.values = batch.values.filter(&self.kept.into())?;
        }
        Ok(batch)
    }
}

fn append_levels(kept: &mut Growing, levels: &[u8], keep: Option<Bits<'_>>) -> Result<()> {
    match keep {
        Some(keep) => {
            compress(1, levels, keep, kept.grow(keep.count_ones())?);
        }
        None => kept.grow(levels.len())?.copy_from_slice(levels),
    }
    Ok(())
}
