//! Where in a page's body its entries lie.

use std::ops::Range;

use lamella_column_reader::{describe_levels, describe_values};
use lamella_page_header::{DataLayout, Encoding};
use lamella_spans::Spans;

use super::entries::Lister;
use super::{Anatomy, Entry, Level, Part};
use crate::Result;
use crate::column::Column;

type LevelOf = fn(&mut Entry) -> &mut Level;

/// Adds the parts of the body to `anatomy`, and their bits to its entries.
pub(super) fn describe(
    anatomy: &mut Anatomy,
    layout: Option<DataLayout>,
    leaf: &Column,
    listed: &Lister,
) -> Result<()> {
    let Anatomy { body, parts, entries, .. } = anatomy;
    let field = leaf.field;
    let mut values = 0..body.len();
    let mut encoding = Encoding::Plain;
    if let Some(layout) = layout {
        let sections = layout.sections(body, field.max_repetition(), field.max_definition())?;
        let levels: [(_, _, _, LevelOf); 2] = [
            ("repetition levels", sections.repetition, field.max_repetition(), |it| {
                &mut it.repetition
            }),
            ("definition levels", sections.definition, field.max_definition(), |it| {
                &mut it.definition
            }),
        ];
        let mut start = 0;
        for (name, section, max, level) in levels {
            let mut spans = Spans::new(listed.wanted.clone());
            let bytes = section.0.clone();
            if start < bytes.start {
                spans.number("length", start..bytes.start, bytes.len() as i64);
            }
            if max > 0 {
                let described = describe_levels(body, section, max, layout.entries, &mut spans);
                parts.push(Part::section(name, start..bytes.end, layout.entries, spans.parts));
                entries
                    .iter_mut()
                    .zip(spans.values)
                    .for_each(|(entry, bits)| level(entry).bits = bits);
                described?;
            }
            start = bytes.end;
        }
        (values, encoding) = (sections.values, layout.encoding);
    }
    let mut shown: Vec<_> = entries.iter_mut().filter_map(|entry| entry.value.as_mut()).collect();
    let first = shown.first().map_or(0, |value| value.number);
    let mut spans = Spans::new(first..first + shown.len());
    let described = spans.within(values.start, |spans| {
        describe_values(&body[values.clone()], encoding, field, listed.values, spans)
    });
    parts.push(Part::section("values", values, listed.values, spans.parts));
    shown.iter_mut().zip(spans.values).for_each(|(value, bits)| value.bits = bits);
    Ok(described?)
}

impl Part {
    fn section(
        name: &'static str,
        bytes: Range<usize>,
        count: usize,
        parts: Vec<lamella_spans::Part>,
    ) -> Self {
        let bits = 8 * bytes.start..8 * bytes.end;
        lamella_spans::Part { name, number: None, bits, values: 0..count, parts }.into()
    }
}

impl From<lamella_spans::Part> for Part {
    fn from(
        lamella_spans::Part { name, number, bits, values, parts }: lamella_spans::Part,
    ) -> Self {
        let value = number.map(|it| it.to_string());
        let parts = parts.into_iter().map(Self::from).collect();
        Self { name, value, bits, values, parts }
    }
}
