//! From a byte of a page to the entry that it belongs to.

use std::ops::Range;
use std::ptr;

use super::entries::Detail;
use super::types::{Anatomy, Part};
use crate::{Inspector, Result};

/// The entries that are looked at together.
const STEP: usize = 1 << 17;
/// No writer puts more entries in a page, but a few bytes can claim them.
const MOST_SEARCHED: usize = 1 << 24;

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
        for start in (0..MOST_SEARCHED).step_by(STEP) {
            let wanted = start..start + STEP;
            let anatomy = self.dissect(row_group, column, page, wanted, Detail::BitsOnly)?;
            let entry = anatomy.entry_using(at).or_else(|| anatomy.entry_after_field(at));
            if entry.is_some() || anatomy.entries.len() < STEP {
                return Ok(entry);
            }
        }
        Ok(None)
    }
}

impl Anatomy {
    fn entry_using(&self, byte: u64) -> Option<usize> {
        let found = self.entries.iter().find(|entry| {
            let levels = entry.repetition.bits.iter().chain(&entry.definition.bits);
            let value = entry.value.iter().flat_map(|value| &value.bits);
            levels.chain(value).any(|bits| touches(bits, byte))
        });
        found.map(|entry| entry.number)
    }

    /// If `byte` is in a field, the first entry of the run or block that has the field.
    fn entry_after_field(&self, byte: u64) -> Option<usize> {
        let mut owner = part_with(&self.parts, byte)?;
        while let Some(inner) = part_with(&owner.parts, byte) {
            if inner.entries.is_empty() {
                return (!owner.entries.is_empty()).then_some(owner.entries.start);
            }
            owner = inner;
        }
        // At bit width 0, a run has neither fields nor bits for its values.
        let is_bare_run = owner.parts.is_empty() && !self.parts.iter().any(|it| ptr::eq(it, owner));
        is_bare_run.then_some(owner.entries.start)
    }
}

fn part_with(parts: &[Part], byte: u64) -> Option<&Part> {
    parts.iter().find(|part| touches(&part.bits, byte))
}

fn touches(bits: &Range<usize>, byte: u64) -> bool {
    (bits.start as u64 / 8..bits.end.div_ceil(8) as u64).contains(&byte)
}
