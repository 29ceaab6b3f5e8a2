//! Handles on the nodes of a [`Schema`].

use std::ops::{Deref, Range};
use std::{fmt, iter, ptr};

use crate::element::{PhysicalType, Repetition, SchemaElement};
use crate::logical_type::LogicalType;
use crate::tree::{Annotation, Node, Schema};

/// A group or a leaf.
#[derive(Clone, Copy)]
pub struct Field<'s> {
    schema: &'s Schema,
    index: u32,
}

/// A leaf: a [`Field`] that has values, and a chunk in each row group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column<'s>(pub(crate) Field<'s>);

impl Schema {
    /// The elements to write for this schema.
    pub fn elements(&self) -> impl ExactSizeIterator<Item = SchemaElement<'_>> {
        (0..self.nodes.len() as u32).map(|node| Field::new(self, node).element())
    }

    /// The group that holds the top-level fields.
    #[inline]
    pub fn root(&self) -> Field<'_> {
        Field::new(self, 0)
    }

    /// The leaves, in the order of each row group's chunks.
    #[inline]
    pub fn columns(
        &self,
    ) -> impl ExactSizeIterator<Item = Column<'_>> + DoubleEndedIterator + Clone {
        self.leaves.iter().map(|&node| Column(Field::new(self, node)))
    }

    /// The leaf numbered `index`.
    ///
    /// # Panics
    /// If there are not that many.
    #[inline]
    pub fn column(&self, index: usize) -> Column<'_> {
        Column(Field::new(self, self.leaves[index]))
    }
}

impl<'s> Field<'s> {
    #[inline]
    pub(crate) fn new(schema: &'s Schema, index: u32) -> Self {
        Self { schema, index }
    }

    #[inline]
    fn node(self) -> &'s Node {
        &self.schema.nodes[self.index as usize]
    }

    #[inline]
    fn annotation(self) -> Option<&'s Annotation> {
        self.schema.annotations.get(self.node().annotation as usize)
    }

    /// The last name of its path.
    #[inline]
    pub fn name(self) -> &'s str {
        &self.schema.names[widen(&self.node().name)]
    }

    /// How many times it occurs in its parent. The root is required.
    #[inline]
    pub fn repetition(self) -> Repetition {
        self.node().repetition
    }

    /// Its number in the writer's own schema language.
    #[inline]
    pub fn field_id(self) -> Option<i32> {
        self.node().field_id
    }

    /// The logical type, or else what the converted type means. `None` also for an annotation
    /// that is unknown or does not suit the physical type.
    #[inline]
    pub fn logical_type(self) -> Option<&'s LogicalType> {
        self.annotation()?.effective.as_ref()
    }

    /// Whether the field has an annotation that [`logical_type`](Self::logical_type) could not
    /// use. The order of its bounds is then unknown.
    pub fn has_unknown_annotation(self) -> bool {
        self.annotation().is_some_and(|annotation| annotation.effective.is_none())
    }

    /// The optional and repeated fields on its path: it is present from this definition level.
    #[inline]
    pub fn max_definition(self) -> u8 {
        self.node().max_definition
    }

    /// The repeated fields on its path.
    #[inline]
    pub fn max_repetition(self) -> u8 {
        self.node().max_repetition
    }

    /// The field as a column, unless it is a group.
    #[inline]
    pub fn as_column(self) -> Option<Column<'s>> {
        self.node().physical_type.map(|_| Column(self))
    }

    /// The numbers of the leaves at or below it.
    #[inline]
    pub fn column_range(self) -> Range<usize> {
        widen(&self.node().columns)
    }

    /// The group it is in; `None` for the root.
    #[inline]
    pub fn parent(self) -> Option<Self> {
        (self.index > 0).then(|| Self::new(self.schema, self.node().parent))
    }

    /// Its place among its parent's children.
    #[inline]
    pub fn position(self) -> usize {
        self.node().position as usize
    }

    /// The fields directly below.
    #[inline]
    pub fn children(self) -> impl ExactSizeIterator<Item = Field<'s>> + Clone {
        let mut next = self.index + 1;
        (0..self.node().child_count).map(move |_| {
            let child = Self::new(self.schema, next);
            next = child.node().end;
            child
        })
    }

    /// The field itself, then each group above it, short of the root.
    #[inline]
    pub fn ancestry(self) -> impl Iterator<Item = Field<'s>> {
        iter::successors(Some(self), |field| field.parent()).take_while(|field| field.index > 0)
    }

    /// The names from the top-level field down to this one.
    pub fn path(self) -> Vec<&'s str> {
        let mut names: Vec<_> = self.ancestry().map(Self::name).collect();
        names.reverse();
        names
    }

    /// The element to write for it, with its annotations as they were stored.
    pub fn element(self) -> SchemaElement<'s> {
        let node = self.node();
        let annotation = self.annotation();
        let is_fixed = node.physical_type == Some(PhysicalType::FixedLenByteArray);
        SchemaElement {
            physical_type: node.physical_type,
            type_length: is_fixed.then_some(node.type_length as i32),
            repetition_type: self.parent().map(|_| node.repetition),
            name: self.name().into(),
            num_children: node.physical_type.is_none().then_some(node.child_count as i32),
            converted_type: annotation.and_then(|stored| stored.converted_type),
            scale: annotation.and_then(|stored| stored.scale),
            precision: annotation.and_then(|stored| stored.precision),
            field_id: node.field_id,
            logical_type: annotation.and_then(|stored| stored.logical_type.clone()),
        }
    }
}

impl Column<'_> {
    /// Its number among the leaves.
    #[inline]
    pub fn index(self) -> usize {
        self.column_range().start
    }

    /// How its values are stored.
    #[inline]
    pub fn physical_type(self) -> PhysicalType {
        self.node().physical_type.unwrap_or_default()
    }

    /// The width of a fixed-length byte array, which may be 0; and 0 for any other type.
    #[inline]
    pub fn type_length(self) -> usize {
        self.node().type_length as usize
    }
}

impl<'s> Deref for Column<'s> {
    type Target = Field<'s>;

    #[inline]
    fn deref(&self) -> &Field<'s> {
        &self.0
    }
}

/// The same node of the same schema.
impl PartialEq for Field<'_> {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.schema, other.schema) && self.index == other.index
    }
}

impl Eq for Field<'_> {}

impl fmt::Debug for Field<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Field").field(&self.path()).finish()
    }
}

#[inline]
fn widen(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}
