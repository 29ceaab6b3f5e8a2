//! The levels and slots of some whole rows of one leaf.

use arrow_buffer::Buffer;
use lamella_levels::Levels;

use crate::column::LeafColumn;
use crate::error::{ErrorKind, Result};
use crate::limits::Limits;
use crate::placeholder::Placeholder;
use crate::values::{Values, views};

pub(crate) struct LeafBatch {
    pub(crate) rows: usize,
    /// No less than the bytes that its array will take.
    pub(crate) weight: usize,
    pub(crate) values: Values,
    pub(crate) levels: StoredLevels,
}

#[derive(Clone)]
pub(crate) struct StoredLevels {
    /// Absent if every entry has a value, or no struct or list is built from them.
    pub(crate) definition: Option<Buffer>,
    pub(crate) repetition: Option<Buffer>,
}

/// How many entries and slots there are up to the end of some row.
#[derive(Clone, Copy, Default)]
struct RowEnd {
    entries: usize,
    slots: usize,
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

    fn map(&self, cut: impl Fn(&Buffer) -> Buffer) -> Self {
        Self {
            definition: self.definition.as_ref().map(&cut),
            repetition: self.repetition.as_ref().map(&cut),
        }
    }
}

impl LeafBatch {
    /// Adds to the weight what its null lists will take in Arrow.
    pub(crate) fn weigh(&mut self, placeholders: &[Placeholder]) {
        let levels = self.levels.definition.as_deref().unwrap_or_default();
        self.weight = self.weight.saturating_add(Placeholder::bytes(placeholders, levels));
    }

    /// How many of the first rows fit `budget`: at least one. None of them may be over the limit.
    #[inline]
    pub(crate) fn rows_within(
        &self,
        budget: usize,
        limits: &Limits,
        column: &LeafColumn,
        placeholders: &[Placeholder],
    ) -> Result<usize> {
        if self.weight <= budget.min(limits.row_bytes) {
            return Ok(self.rows);
        }
        let definition = self.levels.definition.as_deref().unwrap_or_default();
        let mut total = 0_usize;
        let mut start = RowEnd::default();
        for (row, end) in self.row_ends(column).enumerate() {
            let entries = start.entries..end.entries;
            let slots = start.slots..end.slots;
            let bytes = slots.len() * self.values.width()
                + usize::from(column.max_repetition > 0) * entries.len()
                + self.values.views().get(slots).map_or(0, views::total_len);
            let levels = definition.get(entries).unwrap_or_default();
            let bytes = bytes.saturating_add(Placeholder::bytes(placeholders, levels));
            total = total.saturating_add(bytes);
            start = end;
            if row > 0 && total > budget {
                return Ok(row);
            }
            limits.check_row(bytes)?;
        }
        Ok(self.rows)
    }

    /// How many of the first rows have few enough distinct values for the column's keys. A chunk
    /// can have more than any one of the arrays that it was written from.
    #[inline]
    pub(crate) fn rows_within_keys(&self, column: &LeafColumn) -> Result<usize> {
        let Some(most) = column.most_distinct else { return Ok(self.rows) };
        let slots = self.values.slots_within_distinct(most);
        if slots == self.values.len() {
            return Ok(self.rows);
        }
        match self.row_ends(column).take_while(|end| end.slots <= slots).count() {
            0 => Err(ErrorKind::KeyOverflow(most).into()),
            rows => Ok(rows),
        }
    }

    /// The first `rows`, and the rest if there are more.
    pub(crate) fn split(
        self: Box<Self>,
        rows: usize,
        column: &LeafColumn,
    ) -> (Box<Self>, Option<Box<Self>>) {
        if rows >= self.rows {
            return (self, None);
        }
        let end = self.row_ends(column).take(rows).last().unwrap_or_default();
        let first = Self {
            rows,
            weight: self.weight,
            values: self.values.slice(0..end.slots),
            levels: self.levels.map(|levels| levels.slice_with_length(0, end.entries)),
        };
        let rest = Self {
            rows: self.rows - rows,
            weight: self.weight,
            values: self.values.slice(end.slots..self.values.len()),
            levels: self.levels.map(|levels| levels.slice(end.entries)),
        };
        (Box::new(first), Some(Box::new(rest)))
    }

    fn row_ends(&self, column: &LeafColumn) -> impl Iterator<Item = RowEnd> {
        let mut end = RowEnd::default();
        (0..self.rows).map(move |_| {
            end = self.end_of_row_after(end, column);
            end
        })
    }

    #[inline]
    fn end_of_row_after(&self, start: RowEnd, column: &LeafColumn) -> RowEnd {
        let Some(repetition) = &self.levels.repetition else {
            return RowEnd { entries: start.entries + 1, slots: start.slots + 1 };
        };
        let later = &repetition[start.entries + 1..];
        let entries = 1 + later.iter().take_while(|&&level| level != 0).count();
        let slots = match &self.levels.definition {
            Some(definition) => {
                let levels = &definition[start.entries..][..entries];
                levels.iter().filter(|&&level| level >= column.slot_definition).count()
            }
            None => entries,
        };
        RowEnd { entries: start.entries + entries, slots: start.slots + slots }
    }
}
