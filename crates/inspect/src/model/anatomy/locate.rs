//! From a byte of a page to the entry that it belongs to.

use std::ops::Range;

use super::{Anatomy, Entry, Part};
use crate::{Inspector, Result};

/// The entries that are looked at together.
const STEP: usize = 1 << 17;
/// No writer puts more entries in a page, but a few bytes can claim them.
const SEARCHED: usize = 1 << 24;

impl Inspector {
    /// The first entry whose levels or value use byte `at` of a page's decompressed body, or else
    /// the first entry of the run or block that holds the byte.
    pub fn entry_at(
        &self,
        row_group: usize,
        column: usize,
        page: u64,
        at: u64,
    ) -> Result<Option<usize>> {
        let holds = |bits: &Range<usize>| {
            (bits.start as u64 / 8..bits.end.div_ceil(8) as u64).contains(&at)
        };
        for start in (0..SEARCHED).step_by(STEP) {
            let anatomy = self.dissected(row_group, column, page, start..start + STEP, false)?;
            let entry = anatomy.entry_with(&holds).or_else(|| anatomy.entry_after_header(&holds));
            if entry.is_some() || anatomy.entries.len() < STEP {
                return Ok(entry.map(|entry| entry.number));
            }
        }
        Ok(None)
    }
}

impl Anatomy {
    fn entry_with(&self, holds: &impl Fn(&Range<usize>) -> bool) -> Option<&Entry> {
        self.entries.iter().find(|entry| {
            let value = entry.value.iter().flat_map(|value| &value.bits);
            entry.repetition.bits.iter().chain(&entry.definition.bits).chain(value).any(holds)
        })
    }

    /// If the byte is in a field, the first entry of the run or block that has the field.
    fn entry_after_header(&self, holds: &impl Fn(&Range<usize>) -> bool) -> Option<&Entry> {
        let inner = |parts: &[Part]| parts.iter().position(|part| holds(&part.bits));
        let section = &self.parts[inner(&self.parts)?];
        let mut owner = section;
        let mut field = section;
        while let Some(position) = inner(&field.parts) {
            (owner, field) = (field, &field.parts[position]);
        }
        let is_levels = self.parts.last().is_some_and(|values| !std::ptr::eq(values, section));
        let number = |entry: &Entry| {
            if is_levels { Some(entry.number) } else { Some(entry.value.as_ref()?.number) }
        };
        let mut entries = self.entries.iter().filter(|_| field.values.is_empty());
        entries.find(|entry| number(entry).is_some_and(|it| owner.values.contains(&it)))
    }
}
