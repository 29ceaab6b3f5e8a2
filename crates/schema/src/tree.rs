//! The tree of fields, kept flat in the order of its elements.

use std::ops::Range;

use crate::element::{ConvertedType, PhysicalType, Repetition};
use crate::logical_type::LogicalType;

/// How many names a field's path may have. Levels therefore fit a byte.
pub const MAX_DEPTH: usize = 200;
/// The [depth](Schema::depth) that readers accept unless told otherwise, and that writers keep to.
pub const DEFAULT_DEPTH: usize = 100;

/// An index that is out of range for any list of annotations.
pub(crate) const NO_ANNOTATION: u32 = u32::MAX;

/// A checked tree of fields. `Display` gives the usual `message { ... }` text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schema {
    /// Depth first, from the root.
    pub(crate) nodes: Vec<Node>,
    /// The node of each column.
    pub(crate) leaves: Vec<u32>,
    /// Every name, joined.
    pub(crate) names: String,
    pub(crate) annotations: Vec<Annotation>,
    pub(crate) depth: usize,
}

/// A group or a leaf.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Node {
    /// Where its name lies in [`Schema::names`].
    pub name: Range<u32>,
    pub parent: u32,
    /// Its place among its siblings.
    pub position: u32,
    pub child_count: u32,
    /// The first node that is not below this one.
    pub end: u32,
    /// The numbers of the leaves at or below it.
    pub columns: Range<u32>,
    /// `None` for a group.
    pub physical_type: Option<PhysicalType>,
    pub type_length: u32,
    pub repetition: Repetition,
    pub field_id: Option<i32>,
    /// Its place in [`Schema::annotations`], or [`NO_ANNOTATION`].
    pub annotation: u32,
    pub max_definition: u8,
    pub max_repetition: u8,
}

/// An element's annotations as stored, and what they come to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Annotation {
    pub logical_type: Option<LogicalType>,
    pub converted_type: Option<ConvertedType>,
    pub precision: Option<i32>,
    pub scale: Option<i32>,
    pub effective: Option<LogicalType>,
}

impl Schema {
    /// How many names the longest path has.
    #[inline]
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// The number of leaves.
    #[inline]
    pub fn num_columns(&self) -> usize {
        self.leaves.len()
    }
}
