//! The records that levels rebuild.

use std::ops::Range;

use lamella_arrow_mapping::{Node, Options, Shape, to_arrow};
use lamella_column_reader::leaves;
use lamella_schema::Schema;
use serde::Serialize;

use super::Entry;
use crate::Result;
use crate::column::Column;

/// One column's share of a row.
#[derive(Clone, Debug, Serialize)]
pub struct Record {
    /// Its number among the rows that the page touches.
    pub number: usize,
    /// The numbers of its entries.
    pub entries: Range<usize>,
    /// Such as `[{x: 1}, null]`.
    pub text: String,
    /// Whether it has more entries, before or after those that were asked for.
    pub partial: bool,
}

/// `continues` says whether the entry after the last belongs to the same record.
pub(super) fn records(
    schema: &Schema,
    column: &Column,
    entries: &[Entry],
    continues: bool,
) -> Result<Vec<Record>> {
    let mapping = to_arrow(schema, None, Some(&[column.field.index()]), &Options::default())?;
    let Some(top) = mapping.fields.first() else { return Ok(Vec::new()) };
    let records = entries.chunk_by(|a, b| a.record == b.record).map(|entries| Record {
        number: entries[0].record,
        entries: entries[0].number..entries[0].number + entries.len(),
        text: text(top, column, entries),
        partial: entries[0].repetition.level > 0,
    });
    let mut records: Vec<_> = records.collect();
    records.last_mut().into_iter().for_each(|last| last.partial |= continues);
    Ok(records)
}

/// The one occurrence of `node` that `entries` make.
fn text(node: &Node, column: &Column, entries: &[Entry]) -> String {
    let first = &entries[0];
    match &node.shape {
        _ if first.definition.level < node.definition => "null".into(),
        Shape::Leaf { .. } => {
            first.value.as_ref().map_or("null".into(), |it| column.quote(it.text.clone()))
        }
        Shape::Struct(children) => {
            let fields = children.iter().filter(|child| {
                let mut holds_column = false;
                leaves(child, &mut |_, number| holds_column |= number == column.field.index());
                holds_column
            });
            let fields = fields.map(|child| {
                format!("{{{}: {}}}", child.field.name(), text(child, column, entries))
            });
            fields.collect()
        }
        Shape::List { element_definition, .. } if first.definition.level < *element_definition => {
            "[]".into()
        }
        Shape::List { element, repetition, .. } => {
            let elements = entries.chunk_by(|_, next| next.repetition.level > *repetition);
            format!(
                "[{}]",
                elements.map(|it| text(element, column, it)).collect::<Vec<_>>().join(", ")
            )
        }
    }
}

/// What an entry says that has no value and this `definition` level.
pub(super) fn absence(column: &Column, definition: u8) -> Option<String> {
    let missing =
        column.field.ancestry().take_while(|it| it.max_definition() > definition).last()?;
    let state = if missing.is_repeated() { "empty" } else { "null" };
    Some(format!("{} is {state}", missing.path().join(".")))
}
