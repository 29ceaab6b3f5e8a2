//! Where in a page's body its entries lie.

use std::ops::Range;

use lamella_column_reader::{describe_levels, describe_values};
use lamella_page_header::{DataLayout, Encoding};
use lamella_schema::Column;
use lamella_spans::Spans;

use super::entries::EntryLister;
use super::types::{Anatomy, Entry, Level, Part};
use crate::Result;

/// The repetition levels or the definition levels of a page.
struct LevelSection {
    name: &'static str,
    /// Where the section starts, with any length that comes before the levels.
    start: usize,
    bytes: Range<usize>,
    encoding: Encoding,
    max: u8,
    level_of: fn(&mut Entry) -> &mut Level,
}

impl Anatomy {
    /// Adds the parts of the body, and gives the entries that `lister` has listed their bits.
    /// `layout` is `None` for a dictionary page.
    pub(super) fn add_parts(
        &mut self,
        layout: Option<DataLayout>,
        column: Column,
        lister: &EntryLister,
    ) -> Result<()> {
        let Some(layout) = layout else {
            return self.add_values(0..self.body.len(), Encoding::Plain, column, lister);
        };
        let sections =
            layout.sections(&self.body, column.max_repetition(), column.max_definition())?;
        let (bytes, encoding) = sections.repetition;
        let repetition = LevelSection {
            name: "repetition levels",
            start: 0,
            bytes,
            encoding,
            max: column.max_repetition(),
            level_of: |entry| &mut entry.repetition,
        };
        let (bytes, encoding) = sections.definition;
        let definition = LevelSection {
            name: "definition levels",
            start: repetition.bytes.end,
            bytes,
            encoding,
            max: column.max_definition(),
            level_of: |entry| &mut entry.definition,
        };
        for section in [repetition, definition] {
            if section.max > 0 {
                self.add_levels(section, layout.entries, lister.wanted.clone())?;
            }
        }
        self.add_values(sections.values, layout.encoding, column, lister)
    }

    /// What can be described is added even if the section is damaged.
    fn add_levels(
        &mut self,
        section: LevelSection,
        count: usize,
        wanted: Range<usize>,
    ) -> Result<()> {
        let LevelSection { name, start, bytes, encoding, max, level_of } = section;
        let mut spans = Spans::new(wanted);
        if start < bytes.start {
            spans.number("length", start..bytes.start, bytes.len() as i64);
        }
        let whole = start..bytes.end;
        let described = describe_levels(&self.body, (bytes, encoding), max, count, &mut spans);
        let section = section_of(name, whole, count, spans.parts);
        // Every entry has a level, so the two are numbered alike.
        self.parts.push(Part::of(section, &Range::clone));
        for (entry, bits) in self.entries.iter_mut().zip(spans.values) {
            level_of(entry).bits = bits;
        }
        Ok(described?)
    }

    /// What can be described is added even if the section is damaged.
    fn add_values(
        &mut self,
        bytes: Range<usize>,
        encoding: Encoding,
        column: Column,
        lister: &EntryLister,
    ) -> Result<()> {
        let shown: Vec<_> = self.entries.iter_mut().filter_map(|it| it.value.as_mut()).collect();
        let first = shown.first().map_or(0, |value| value.number);
        let mut spans = Spans::new(first..first + shown.len());
        let described = spans.within(bytes.start, |spans| {
            describe_values(&self.body[bytes.clone()], encoding, column, lister.values, spans)
        });
        let section = section_of("values", bytes, lister.values, spans.parts);
        self.parts.push(Part::of(section, &|values| lister.entries_of(values)));
        for (value, bits) in shown.into_iter().zip(spans.values) {
            value.bits = bits;
        }
        Ok(described?)
    }
}

fn section_of(
    name: &'static str,
    bytes: Range<usize>,
    count: usize,
    parts: Vec<lamella_spans::Part>,
) -> lamella_spans::Part {
    let bits = 8 * bytes.start..8 * bytes.end;
    lamella_spans::Part { name, number: None, bits, values: 0..count, parts }
}

impl Part {
    /// `entries_of` tells which entries some of the levels or values that a codec counts belong to.
    fn of(part: lamella_spans::Part, entries_of: &dyn Fn(&Range<usize>) -> Range<usize>) -> Self {
        Self {
            name: part.name,
            value: part.number.map(|number| number.to_string()),
            bits: part.bits,
            entries: entries_of(&part.values),
            values: part.values,
            parts: part.parts.into_iter().map(|inner| Self::of(inner, entries_of)).collect(),
        }
    }
}
