//! Putting records back together from their columns, as the Dremel paper describes.
//!
//! The walk follows the schema. At each field it looks at the next entry of the first leaf below it.
//! The definition level says whether the field is there, and the repetition level whether it repeats.

use std::collections::VecDeque;

use lamella_schema::{Field, Nesting};

use super::value::{Entry, Result, Value};

pub struct Assembler {
    /// The entries that each leaf has left.
    columns: Vec<VecDeque<Entry>>,
}

impl Assembler {
    pub fn new(columns: Vec<VecDeque<Entry>>) -> Self {
        Self { columns }
    }

    /// One occurrence of a field that is known to be there. For the root, that is one record.
    pub fn occurrence(&mut self, field: Field) -> Result<Value> {
        match field.nesting() {
            Nesting::Leaf(column) => Ok(self.take(column.index())?.value),
            // In the old two-level lists, the repeated field is itself the element.
            Nesting::List { repeated, element } if element == repeated => {
                self.list(repeated, |this| this.occurrence(element))
            }
            Nesting::List { repeated, element } => self.list(repeated, |this| this.field(element)),
            Nesting::Map { entries, .. } => self.list(entries, |this| this.group(entries)),
            Nesting::Struct => self.group(field),
        }
    }

    /// The value of a field in its parent: null, one occurrence, or a list of them.
    fn field(&mut self, field: Field) -> Result<Value> {
        if field.is_repeated() {
            self.list(field, |this| this.occurrence(field))
        } else if self.skip_if_absent(field)? {
            Ok(Value::Null)
        } else {
            self.occurrence(field)
        }
    }

    fn group(&mut self, group: Field) -> Result<Value> {
        let mut fields = Vec::new();
        // A group with no leaf below it stores nothing.
        for child in group.children().filter(|child| !child.column_range().is_empty()) {
            fields.push((child.name().into(), self.field(child)?));
        }
        Ok(Value::Group(fields))
    }

    /// Reads an `element` for each time that `repeated` occurs.
    fn list(
        &mut self,
        repeated: Field,
        element: impl Fn(&mut Self) -> Result<Value>,
    ) -> Result<Value> {
        let mut elements = Vec::new();
        let mut has_more = !self.skip_if_absent(repeated)?;
        while has_more {
            elements.push(element(self)?);
            has_more = self
                .peek(repeated)
                .is_some_and(|next| next.repetition >= repeated.max_repetition());
        }
        Ok(Value::List(elements))
    }

    /// Whether `field` is absent here. Each leaf below it then has one entry that says so.
    fn skip_if_absent(&mut self, field: Field) -> Result<bool> {
        let next = self.peek(field).ok_or("a column ends before its row group")?;
        let is_absent = next.definition < field.max_definition();
        if is_absent {
            for column in field.column_range() {
                self.take(column)?;
            }
        }
        Ok(is_absent)
    }

    /// The next entry of the first leaf below `field`.
    fn peek(&self, field: Field) -> Option<&Entry> {
        self.columns[field.column_range()].first()?.front()
    }

    fn take(&mut self, column: usize) -> Result<Entry> {
        Ok(self.columns[column].pop_front().ok_or("a column ends before its row group")?)
    }
}
