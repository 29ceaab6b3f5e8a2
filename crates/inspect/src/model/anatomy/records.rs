//! The records that levels rebuild.

use lamella_arrow_mapping::{Node, Options, Shape, to_arrow};
use lamella_column_reader::leaves;
use lamella_schema::Schema;

use super::types::{Entry, Record};
use crate::Result;
use crate::column::LeafColumn;

/// `last_continues` says whether the entry after the last belongs to the same record.
pub(super) fn records(
    schema: &Schema,
    column: &LeafColumn,
    entries: &[Entry],
    last_continues: bool,
) -> Result<Vec<Record>> {
    let mapping = to_arrow(schema, None, Some(&[column.field.index()]), &Options::default())?;
    let Some(top) = mapping.fields.first() else { return Ok(Vec::new()) };
    let mut records = Vec::new();
    for own in entries.chunk_by(|entry, next| entry.record == next.record) {
        let first = &own[0];
        records.push(Record {
            number: first.record,
            entries: first.number..first.number + own.len(),
            text: text(top, column, own),
            partial: first.repetition.level > 0,
        });
    }
    if let Some(last) = records.last_mut() {
        last.partial |= last_continues;
    }
    Ok(records)
}

/// The one occurrence of `node` that `entries` make.
fn text(node: &Node, column: &LeafColumn, entries: &[Entry]) -> String {
    let first = &entries[0];
    if first.definition.level < node.definition {
        return "null".into();
    }
    match &node.shape {
        Shape::Leaf { .. } => match &first.value {
            Some(value) => column.quote(&value.text),
            None => "null".into(),
        },
        Shape::Struct(children) => match children.iter().find(|child| holds(child, column)) {
            Some(child) => format!("{{{}: {}}}", child.field.name(), text(child, column, entries)),
            None => "{}".into(),
        },
        Shape::List { element_definition, .. } if first.definition.level < *element_definition => {
            "[]".into()
        }
        Shape::List { element, repetition, .. } => {
            let elements = entries.chunk_by(|_, next| next.repetition.level > *repetition);
            let texts: Vec<_> = elements.map(|own| text(element, column, own)).collect();
            format!("[{}]", texts.join(", "))
        }
    }
}

fn holds(node: &Node, column: &LeafColumn) -> bool {
    let mut is_found = false;
    leaves(node, &mut |_, number| is_found |= number == column.field.index());
    is_found
}
