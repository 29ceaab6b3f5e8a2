//! Which groups are lists and maps, in today's three-level form or an older one.

use crate::{Column, Field, LogicalType, Repetition};

/// What one occurrence of a field is.
///
/// A repeated field that no `List` or `Map` above accounts for is, in addition, a required list
/// of such occurrences.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nesting<'s> {
    /// A value.
    Leaf(Column<'s>),
    /// One of each child. This includes a group whose shape belies its annotation.
    Struct,
    /// A list.
    List {
        /// The child that occurs once for each element.
        repeated: Field<'s>,
        /// Its only child or, in the two-level forms, `repeated` itself.
        element: Field<'s>,
    },
    /// A map. One without values is a `List` of its keys.
    Map {
        /// The child that occurs once for each entry.
        entries: Field<'s>,
        /// Its first child, whatever the name or repetition.
        key: Field<'s>,
        /// Its second child.
        value: Field<'s>,
    },
}

impl<'s> Field<'s> {
    /// What one occurrence of this field is, by the backward-compatibility rules of the format.
    pub fn nesting(self) -> Nesting<'s> {
        if let Some(column) = self.as_column() {
            return Nesting::Leaf(column);
        }
        let (Some(annotation @ (LogicalType::List | LogicalType::Map)), Some(repeated)) =
            (self.logical_type(), self.only_child().filter(|child| child.is_repeated()))
        else {
            return Nesting::Struct;
        };
        let mut children = repeated.children();
        let is_map = *annotation == LogicalType::Map;
        match (children.next(), children.next(), children.next()) {
            (Some(key), Some(value), None) if is_map => {
                Nesting::Map { entries: repeated, key, value }
            }
            (Some(element), None, _) if is_map || !self.is_two_level(repeated, element) => {
                Nesting::List { repeated, element }
            }
            _ => Nesting::List { repeated, element: repeated },
        }
    }

    /// Whether it may occur more than once in its parent.
    #[inline]
    pub fn is_repeated(self) -> bool {
        self.repetition() == Repetition::Repeated
    }

    fn only_child(self) -> Option<Self> {
        let mut children = self.children();
        children.next().filter(|_| children.len() == 0)
    }

    /// Whether this list's repeated group is the element although it has just one field.
    /// Avro's writer calls such a group `array`, and Thrift's `<list>_tuple`.
    fn is_two_level(self, repeated: Self, only_field: Self) -> bool {
        only_field.is_repeated()
            || repeated.name() == "array"
            || repeated.name().strip_suffix("_tuple") == Some(self.name())
    }
}
