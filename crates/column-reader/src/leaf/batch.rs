//! The levels and slots of some whole rows of one leaf.

use std::sync::Arc;

use arrow_buffer::Buffer;
use lamella_kernels::{Bits, compare, compress};

use super::Column;
use super::data_page::DataPage;
use crate::error::Result;
use crate::pool::Growing;
use crate::values::{Builder, Dictionary, views};
use crate::workspace::Masks;
use crate::{Values, Workspace};

/// A batch as it is being decoded.
pub(super) struct Output {
    pub(super) rows: usize,
    values: Builder,
    definition: Option<Growing>,
    repetition: Option<Growing>,
}

pub(crate) struct LeafBatch {
    rows: usize,
    /// No less than its bytes.
    weight: usize,
    pub(crate) values: Values,
    pub(crate) levels: Option<StoredLevels>,
}

#[derive(Clone)]
pub(crate) struct StoredLevels {
    pub(crate) definition: Buffer,
    pub(crate) repetition: Option<Buffer>,
}

impl Output {
    pub(super) fn new(column: &Column, entries: usize) -> Result<Self> {
        let levels = |wanted: bool| wanted.then(|| Growing::with_capacity(entries)).transpose();
        Ok(Self {
            rows: 0,
            values: Builder::new(column.format, entries, column.keys)?,
            definition: levels(column.keeps_levels)?,
            repetition: levels(column.max_repetition > 0)?,
        })
    }

    /// See [`Builder::weight`]. An entry with no slot, such as an empty list, counts too.
    pub(super) fn weight(&mut self, budget: usize) -> usize {
        let entries = self.repetition.as_ref().map_or(0, |levels| levels.len());
        self.values.weight(budget.saturating_sub(entries)) + entries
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
        column: &Column,
        workspace: &mut Workspace,
    ) -> Result<()> {
        let Workspace {
            masks: Masks { levels, present, slots, valid_slots, kept_slots },
            scratch,
            ..
        } = workspace;
        let max = column.max_definition;
        page.left -= count;
        let Some(kept) = &mut self.definition else {
            let present = page.definition.read_present(count, present)?;
            return self.values.append(
                &mut page.values,
                dictionary,
                count,
                [present, keep],
                scratch,
            );
        };
        let levels = levels.scratch(count)?;
        let constant = page.definition.take_constant(count)?;
        match constant {
            Some(level) => levels.fill(level),
            None => page.definition.read(levels)?,
        }
        append_levels(kept, levels, keep)?;
        if constant == Some(max) {
            return self.values.append(&mut page.values, dictionary, count, [None, keep], scratch);
        }
        // Null and empty lists have entries but no slots.
        compare(levels, max..=max, present.clear());
        compare(levels, column.slot_definition..=max, slots.clear());
        valid_slots.clear().extend_selected(present.bits(), slots.bits());
        let keep = keep.map(|keep| {
            kept_slots.clear().extend_selected(keep, slots.bits());
            kept_slots.bits()
        });
        self.values.append(
            &mut page.values,
            dictionary,
            valid_slots.len(),
            [Some(valid_slots.bits()), keep],
            scratch,
        )
    }

    pub(super) fn finish(mut self, budget: usize) -> LeafBatch {
        let weight = self.weight(budget);
        let repetition = self.repetition.map(Growing::into_buffer);
        let levels = self
            .definition
            .map(|levels| StoredLevels { definition: levels.into_buffer(), repetition });
        LeafBatch { rows: self.rows, weight, values: self.values.finish(), levels }
    }
}

fn append_levels(kept: &mut Growing, levels: &[u8], keep: Option<Bits<'_>>) -> Result<()> {
    match keep {
        Some(keep) => _ = compress(1, levels, keep, kept.grow(keep.count_ones())?),
        None => kept.grow(levels.len())?.copy_from_slice(levels),
    }
    Ok(())
}

impl LeafBatch {
    /// No less than its bytes.
    pub(crate) fn weight(&self) -> usize {
        self.weight
    }

    /// How many of the first rows fit `budget`: at least one.
    pub(super) fn rows_within(&self, budget: usize, column: &Column) -> usize {
        if self.weight <= budget {
            return self.rows;
        }
        let (mut bytes, mut measured) = (0, 0);
        let fits = |&(entries, slots): &(usize, usize)| {
            bytes += self.values.views().get(measured..slots).map_or(0, views::total_len);
            measured = slots;
            bytes + slots * self.values.width() + usize::from(column.max_repetition > 0) * entries
                <= budget
        };
        self.row_ends(column).take_while(fits).count().max(1)
    }

    /// The first `rows`, and the rest if there are more.
    pub(super) fn split(self, rows: usize, column: &Column) -> (Self, Option<Self>) {
        let end = (rows < self.rows).then(|| self.row_ends(column).nth(rows - 1));
        let Some((entries, slots)) = end.flatten() else { return (self, None) };
        let part = |rows, slots, cut: &dyn Fn(&Buffer) -> Buffer| Self {
            rows,
            weight: self.weight,
            values: self.values.slice(slots),
            levels: self.levels.as_ref().map(|levels| StoredLevels {
                definition: cut(&levels.definition),
                repetition: levels.repetition.as_ref().map(cut),
            }),
        };
        let first = part(rows, 0..slots, &|levels| levels.slice_with_length(0, entries));
        (
            first,
            Some(part(self.rows - rows, slots..self.values.len(), &|levels| levels.slice(entries))),
        )
    }

    /// After each row, the number of entries and of slots so far.
    fn row_ends(&self, column: &Column) -> impl Iterator<Item = (usize, usize)> {
        let repeated = self
            .levels
            .as_ref()
            .and_then(|levels| Some((&levels.definition, levels.repetition.as_ref()?)));
        (0..self.rows).scan((0, 0), move |(entries, slots), _| {
            let Some((definition, repetition)) = repeated else {
                (*entries, *slots) = (*entries + 1, *slots + 1);
                return Some((*entries, *slots));
            };
            let len =
                1 + repetition[*entries + 1..].iter().take_while(|&&level| level != 0).count();
            *slots += definition[*entries..][..len]
                .iter()
                .filter(|&&level| level >= column.slot_definition)
                .count();
            *entries += len;
            Some((*entries, *slots))
        })
    }
}
