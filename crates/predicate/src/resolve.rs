//! Finding the field that a column's name means.

use arrow_schema::{DataType, FieldRef, Fields};
use lamella_schema::edit_distance;

use crate::column::Column;
use crate::error::Error;

/// Names are compared by this many of their first characters, which keeps comparing them quick.
const COMPARED_CHARACTERS: usize = 100;

/// Where a path leads in a schema.
enum Destination<'a> {
    Field(&'a FieldRef),
    /// Into the list or map that has this name.
    InsideList(Column),
    Nowhere,
}

impl Column {
    /// The reading of this name that `fields` has, and the field at its end.
    pub fn resolve<'a>(&self, fields: &'a Fields) -> Result<(Self, &'a FieldRef), Error> {
        let [first, second] = self.readings();
        match (first.follow(fields), second.follow(fields)) {
            (Destination::Field(field), _) => Ok((first, field)),
            (_, Destination::Field(field)) => Ok((second, field)),
            (Destination::InsideList(list), _) | (_, Destination::InsideList(list)) => {
                Err(Error::InsideList { column: self.clone(), list })
            }
            _ => Err(Error::UnknownColumn { column: self.clone(), nearest: self.nearest(fields) }),
        }
    }

    /// The field that this name means, at no cost for a suggestion where there is none.
    pub(crate) fn find<'a>(&self, fields: &'a Fields) -> Option<&'a FieldRef> {
        self.readings().iter().find_map(|reading| match reading.follow(fields) {
            Destination::Field(field) => Some(field),
            _ => None,
        })
    }

    fn follow<'a>(&self, mut fields: &'a Fields) -> Destination<'a> {
        for (depth, name) in self.path.iter().enumerate() {
            let Some((_, field)) = fields.find(name) else { break };
            match field.data_type() {
                _ if depth + 1 == self.path.len() => return Destination::Field(field),
                DataType::Struct(children) => fields = children,
                other if other.is_nested() => {
                    return Destination::InsideList(Self { path: self.path[..=depth].into() });
                }
                _ => break,
            }
        }
        Destination::Nowhere
    }

    /// The name in `fields` that is most like this one, ignoring case.
    fn nearest(&self, fields: &Fields) -> Option<Self> {
        let mut names = Vec::new();
        list_names(&Self { path: Vec::new() }, fields, &mut names);

        let folded = |column: &Self| -> String {
            column.path.join(".").to_lowercase().chars().take(COMPARED_CHARACTERS).collect()
        };
        let typed = folded(self);
        let typed_len = typed.chars().count();
        let close_names = names.into_iter().filter_map(|name| {
            let candidate = folded(&name);
            let edits = edit_distance(&typed, &candidate);
            // A name is worth suggesting if it has a few slips, or if only a part of it was typed.
            let is_part = typed_len >= 3 && candidate.contains(&typed);
            (edits <= typed_len.div_ceil(3) || is_part).then_some((edits, name))
        });
        let (_, name) = close_names.min_by_key(|(edits, _)| *edits)?;
        Some(name)
    }
}

/// Appends the name of each of `fields`, and of the fields of the structs among them.
fn list_names(parent: &Column, fields: &Fields, names: &mut Vec<Column>) {
    for field in fields {
        let name = parent.clone().field(field.name());
        if let DataType::Struct(children) = field.data_type() {
            list_names(&name, children, names);
        }
        names.push(name);
    }
}
