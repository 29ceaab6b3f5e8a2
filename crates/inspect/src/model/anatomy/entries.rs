//! A page's levels and values, entry by entry.

use std::ops::Range;

use lamella_column_reader::{EntryBuffers, StoredPage, StoredValues, count_levels};

use super::{Entry, Level, Value};
use crate::Result;
use crate::chunk::Dictionary;
use crate::column::Column;
use crate::model::records::absence;

/// Turns the decoded entries that are wanted into [`Entry`]s, and counts the rest.
pub(super) struct Lister<'a> {
    leaf: &'a Column<'a>,
    dictionary: Option<Dictionary>,
    pub wanted: Range<usize>,
    max_definition: u8,
    entries: usize,
    pub values: usize,
    /// The records that began after the first entry.
    record: usize,
    /// Whether the last wanted entry's record goes on after it.
    pub continues: bool,
    /// Whether entries are given their text.
    pub spelled: bool,
}

impl<'a> Lister<'a> {
    pub fn new(
        leaf: &'a Column<'a>,
        dictionary: Option<Dictionary>,
        wanted: Range<usize>,
        has_levels: bool,
    ) -> Self {
        let max_definition = if has_levels { leaf.field.max_definition() } else { 0 };
        Self {
            leaf,
            dictionary,
            wanted,
            max_definition,
            entries: 0,
            values: 0,
            record: 0,
            continues: false,
            spelled: true,
        }
    }

    pub fn list(
        &mut self,
        decoder: &mut StoredPage,
        buffers: &mut EntryBuffers,
        out: &mut Vec<Entry>,
    ) -> Result<()> {
        // Steps end where the wanted entries start and end. Those go one at a time, so that a
        // damaged value does not hide the ones before it.
        let step = |at: usize, wanted: &Range<usize>| match at {
            1.. if at < wanted.start => wanted.start - at,
            _ if at > wanted.end => usize::MAX,
            _ => 1,
        };
        while let Some(entries) = decoder.read(step(self.entries, &self.wanted), buffers)? {
            let repetition = entries.repetition.first().copied().unwrap_or(0);
            let definition = entries.definition.first().copied().unwrap_or(self.max_definition);
            if self.entries > 0 {
                self.record += entries.len - count_levels(entries.repetition, 1..=u8::MAX);
            }
            self.continues |= self.entries == self.wanted.end && repetition > 0;
            if self.wanted.contains(&self.entries) {
                let value = (!entries.values.is_empty()).then(|| self.value(entries.values));
                out.push(Entry {
                    number: self.entries,
                    record: self.record,
                    repetition: Level { level: repetition, bits: Vec::new() },
                    definition: Level { level: definition, bits: Vec::new() },
                    absence: (self.spelled && value.is_none())
                        .then(|| absence(self.leaf, definition))
                        .flatten(),
                    value,
                });
            }
            (self.entries, self.values) =
                (self.entries + entries.len, self.values + entries.values.len());
        }
        Ok(())
    }

    fn value(&self, values: StoredValues) -> Value {
        let (plain, index) = match (values, &self.dictionary) {
            (StoredValues::Indexes(&[index]), Some(all)) => {
                (all.values().get(index as usize), Some(index))
            }
            _ => (values.get(0), None),
        };
        let text = if self.spelled { self.leaf.scalar(plain).text } else { String::new() };
        Value { number: self.values, text, index, bits: Vec::new() }
    }
}
