//! The levels and slots of some whole rows of one leaf.

use std::sync::Arc;

use arrow_buffer::Buffer;
use lamella_kernels::{Bitmap, Bits, compare, compress};
use lamella_levels::Levels;

use super::Column;
use super::data_page::DataPage;
use crate::arrays::Placeholder;
use crate::error::Result;
use crate::memory::Growing;
use crate::values::{Builder, Dictionary, views};
use crate::workspace::Masks;
use crate::{Limits, Pool, Values, Workspace};

/// A batch as it is being decoded.
pub(super) struct Output {
    pub(super) rows: usize,
    values: Builder,
    /// Absent for as long as every entry has a value.
    definition: Option<Growing>,
    entries: usize,
    capacity: usize,
    repetition: Option<Growing>,
    /// Which slots are wanted. Those past its end all are.
    kept: Bitmap,
}

pub(crate) struct LeafBatch {
    rows: usize,
    /// No less than its bytes.
    weight: usize,
    pub(crate) values: Values,
    pub(crate) levels: StoredLevels,
}

#[derive(Clone)]
pub(crate) struct StoredLevels {
    /// Absent if every entry has a value, or no struct or list is built from them.
    definition: Option<Buffer>,
    repetition: Option<Buffer>,
}

impl StoredLevels {
    /// The number of entries that have levels.
    pub(crate) fn len(&self) -> usize {
        self.definition.as_ref().or(self.repetition.as_ref()).map_or(0, Buffer::len)
    }

    /// `None` if there is neither a list nor a null to find in them.
    pub(crate) fn get(&self) -> Result<Option<Levels<'_>>> {
        Ok(match (self.definition.as_deref(), self.repetition.as_deref()) {
            (Some(definition), repetition) => Some(Levels::new(definition, repetition)?),
            (None, repetition) => repetition.map(Levels::fully_defined).transpose()?,
        })
    }
}

impl Output {
    #[inline(always)]
    pub(super) fn new(column: &Column, entries: usize, pool: &Pool) -> Result<Self> {
        Ok(Self {
            rows: 0,
            values: Builder::new(column.format, entries, column.keys, pool)?,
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
        column: &Column,
        workspace: &mut Workspace,
    ) -> Result<()> {
        let Workspace {
            masks: Masks { levels, present, slots, valid_slots, kept_slots },
            passes: scratch,
            ..
        } = workspace;
        let max = column.max_definition;
        page.left -= count;
        if !column.keeps_levels {
            let present = page.definition.read_present(count, present)?;
            return self.values.append(
                &mut page.values,
                dictionary,
                count,
                [present, keep],
                scratch,
            );
        }
        let before = self.entries;
        let constant = page.definition.take_constant(count)?;
        self.entries += keep.map_or(count, Bits::count_ones);
        if constant == Some(max) {
            if let Some(kept) = &mut self.definition {
                kept.grow(self.entries - before)?.fill(max);
            }
            return self.values.append(&mut page.values, dictionary, count, [None, keep], scratch);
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
        kept.grow(before - kept.len())?.fill(max);
        append_levels(kept, levels, keep)?;

        compare(levels, max..=max, present.clear());
        if column.slot_definition == 0 {
            return self.values.append(
                &mut page.values,
                dictionary,
                count,
                [Some(present.bits()), keep],
                scratch,
            );
        }
        // Null and empty lists have entries but no slots.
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

    /// Boxed, since it changes hands several times.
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

    /// Adds to the weight what its null lists will take in Arrow.
    pub(super) fn weigh(&mut self, placeholders: &[Placeholder]) {
        let levels = self.levels.definition.as_deref().unwrap_or_default();
        self.weight = self.weight.saturating_add(Placeholder::bytes(placeholders, levels));
    }

    /// How many of the first rows fit `budget`: at least one. None of them may be over the limit.
    #[inline]
    pub(super) fn rows_within(
        &self,
        budget: usize,
        limits: &Limits,
        column: &Column,
        placeholders: &[Placeholder],
    ) -> Result<usize> {
        if self.weight <= budget.min(limits.row_bytes) {
            return Ok(self.rows);
        }
        let definition = self.levels.definition.as_deref().unwrap_or_default();
        let mut total = 0_usize;
        let mut start = (0, 0);
        for (row, end) in self.row_ends(column).enumerate() {
            let entries = start.0..end.0;
            let slots = start.1..end.1;
            let bytes = slots.len() * self.values.width()
                + usize::from(column.max_repetition > 0) * entries.len()
                + self.values.views().get(slots).map_or(0, views::total_len);
            let levels = definition.get(entries).unwrap_or_default();
            let bytes = bytes.saturating_add(Placeholder::bytes(placeholders, levels));
            (total, start) = (total.saturating_add(bytes), end);
            if row > 0 && total > budget {
                return Ok(row);
            }
            limits.check_row(bytes)?;
        }
        Ok(self.rows)
    }

    /// The first `rows`, and the rest if there are more.
    pub(super) fn split(
        self: Box<Self>,
        rows: usize,
        column: &Column,
    ) -> (Box<Self>, Option<Box<Self>>) {
        let end = (rows < self.rows).then(|| self.row_ends(column).nth(rows - 1));
        let Some((entries, slots)) = end.flatten() else { return (self, None) };
        let part = |rows, slots, cut: &dyn Fn(&Buffer) -> Buffer| Self {
            rows,
            weight: self.weight,
            values: self.values.slice(slots),
            levels: StoredLevels {
                definition: self.levels.definition.as_ref().map(cut),
                repetition: self.levels.repetition.as_ref().map(cut),
            },
        };
        let first = part(rows, 0..slots, &|levels| levels.slice_with_length(0, entries));
        let rest =
            part(self.rows - rows, slots..self.values.len(), &|levels| levels.slice(entries));
        (first.into(), Some(rest.into()))
    }

    /// After each row, the number of entries and of slots so far.
    fn row_ends(&self, column: &Column) -> impl Iterator<Item = (usize, usize)> {
        let StoredLevels { definition, repetition } = &self.levels;
        (0..self.rows).scan((0, 0), move |(entries, slots), _| {
            let Some(repetition) = repetition else {
                (*entries, *slots) = (*entries + 1, *slots + 1);
                return Some((*entries, *slots));
            };
            let len =
                1 + repetition[*entries + 1..].iter().take_while(|&&level| level != 0).count();
            let has_slot = |&&level: &&u8| level >= column.slot_definition;
            *slots += definition
                .as_ref()
                .map_or(len, |levels| levels[*entries..][..len].iter().filter(has_slot).count());
            *entries += len;
            Some((*entries, *slots))
        })
    }
}
