//! A page's levels and values, entry by entry.

use std::ops::Range;

use lamella_column_reader::{Entries, EntryBuffers, StoredPage, StoredValues, count_levels};

use super::types::{Entry, Level, Value};
use crate::Result;
use crate::column::LeafColumn;
use crate::pages::Dictionary;

/// Whether entries get their text, which takes most of the time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    WithText,
    BitsOnly,
}

/// Turns the decoded entries that are wanted into [`Entry`]s, and counts the rest.
pub(super) struct EntryLister<'a> {
    column: &'a LeafColumn<'a>,
    dictionary: Option<Dictionary>,
    detail: Detail,
    max_definition: u8,
    pub wanted: Range<usize>,
    /// How many entries have been decoded.
    entries: usize,
    /// How many of those have a value.
    pub values: usize,
    /// How many records have begun after the first entry.
    record: usize,
    /// Whether the last wanted entry's record goes on after it.
    pub record_continues: bool,
    /// Each value that follows an entry without one.
    values_after_nulls: Vec<NumberedValue>,
}

/// A value's position among the values of its page, and among the entries.
struct NumberedValue {
    value: usize,
    entry: usize,
}

impl<'a> EntryLister<'a> {
    /// `max_definition` is 0 for a dictionary page, which has no levels.
    pub fn new(
        column: &'a LeafColumn<'a>,
        dictionary: Option<Dictionary>,
        max_definition: u8,
        wanted: Range<usize>,
        detail: Detail,
    ) -> Self {
        Self {
            column,
            dictionary,
            detail,
            max_definition,
            wanted,
            entries: 0,
            values: 0,
            record: 0,
            record_continues: false,
            values_after_nulls: Vec::new(),
        }
    }

    /// Decodes the whole page, and adds the entries that are wanted to `out`.
    pub fn list(&mut self, decoder: &mut StoredPage, out: &mut Vec<Entry>) -> Result<()> {
        let mut buffers = EntryBuffers::default();
        while let Some(entries) = decoder.read(self.next_step(), &mut buffers)? {
            let repetition = entries.repetition.first().copied().unwrap_or(0);
            if self.entries > 0 {
                self.record += entries.len - count_levels(entries.repetition, 1..=u8::MAX);
            }
            self.record_continues |= self.entries == self.wanted.end && repetition > 0;
            if self.wanted.contains(&self.entries) {
                out.push(self.entry(&entries, repetition));
            }
            self.number_values(&entries);
            self.entries += entries.len;
            self.values += entries.values.len();
        }
        Ok(())
    }

    /// The entries from the one that has the first of `values` to the one that has the last.
    pub fn entries_of(&self, values: &Range<usize>) -> Range<usize> {
        if values.is_empty() {
            return 0..0;
        }
        self.entry_of(values.start)..self.entry_of(values.end - 1) + 1
    }

    fn entry_of(&self, value: usize) -> usize {
        let known = self.values_after_nulls.partition_point(|known| known.value <= value);
        let nearest = self.values_after_nulls[..known].last();
        nearest.map_or(value, |nearest| nearest.entry + (value - nearest.value))
    }

    /// How many entries to decode next. The wanted ones go one at a time, so that a damaged value
    /// does not hide those before it. So does the page's first, which begins no further record.
    fn next_step(&self) -> usize {
        if self.entries > 0 && self.entries < self.wanted.start {
            self.wanted.start - self.entries
        } else if self.entries > self.wanted.end {
            usize::MAX
        } else {
            1
        }
    }

    /// Notes which entries the values of `entries` belong to.
    fn number_values(&mut self, entries: &Entries) {
        if entries.values.is_empty() {
            return;
        }
        // With no levels every entry has a value, and only the first can follow a null.
        let all_present = [self.max_definition];
        let levels = if entries.definition.is_empty() { &all_present } else { entries.definition };
        let mut value = self.values;
        let mut follows_null = self.entry_of(value) != self.entries;
        for (entry, &level) in (self.entries..).zip(levels) {
            let has_value = level == self.max_definition;
            if has_value && follows_null {
                self.values_after_nulls.push(NumberedValue { value, entry });
            }
            value += usize::from(has_value);
            follows_null = !has_value;
        }
    }

    /// The one entry that `entries` holds.
    fn entry(&self, entries: &Entries, repetition: u8) -> Entry {
        let definition = entries.definition.first().copied().unwrap_or(self.max_definition);
        let value = (!entries.values.is_empty()).then(|| self.value(entries.values));
        let mut entry = Entry {
            number: self.entries,
            record: self.record,
            repetition: Level { level: repetition, bits: Vec::new() },
            definition: Level { level: definition, bits: Vec::new() },
            value,
            absence: None,
            short_absence: None,
        };
        let undefined = self.column.field.ancestry().filter(|it| it.max_definition() > definition);
        if entry.value.is_none()
            && self.detail == Detail::WithText
            && let Some(outermost) = undefined.last()
        {
            let state = if outermost.is_repeated() { "empty" } else { "null" };
            entry.absence = Some(format!("{} is {state}", outermost.path().join(".")));
            entry.short_absence = Some(format!("{} is {state}", outermost.name()));
        }
        entry
    }

    fn value(&self, values: StoredValues) -> Value {
        let (plain, index) = match (values, &self.dictionary) {
            (StoredValues::Indexes(&[index]), Some(dictionary)) => {
                (dictionary.values().get(index as usize), Some(index))
            }
            _ => (values.get(0), None),
        };
        let text = match self.detail {
            Detail::WithText => self.column.text(plain),
            Detail::BitsOnly => String::new(),
        };
        Value { number: self.values, text, index, bits: Vec::new() }
    }
}
