//! How an Arrow field is assembled from columns.

use std::sync::Arc;

use arrow_schema::FieldRef;
use lamella_file_metadata::OldCalendar;

/// An Arrow field, at any depth.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// Its name and type. A map's key is not nullable even where its levels allow a null.
    pub field: FieldRef,
    /// It is not null where the definition level is at least this.
    pub definition: u8,
    /// What it is made of.
    pub shape: Shape,
    /// For a leaf whose dates or timestamps must be rebased, the calendar that they are stored in.
    pub old_calendar: Option<Arc<OldCalendar>>,
}

/// What a [`Node`] is made of.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// The values of one column. Its Arrow type has the stored unit and scale, but for INT96.
    Leaf {
        /// The number of the column.
        column: usize,
    },
    /// At least one field.
    Struct(Vec<Node>),
    /// Any layout of list, or a map.
    List {
        /// For a map, the struct of key and value.
        element: Box<Node>,
        /// There is an element where the definition level is at least this.
        element_definition: u8,
        /// The repetition level that adds an element to the same list.
        repetition: u8,
    },
}
