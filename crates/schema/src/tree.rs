//! From the flat list of elements to a tree, itself kept flat.

use std::ops::Range;

use lamella_thrift_compact::{Reader, WireType};

use crate::{
    Column, ConvertedType, Error, Field, LogicalType, PhysicalType, Repetition, SchemaElement,
};

/// How many names a field's path may have. Levels therefore fit a byte.
pub const MAX_DEPTH: usize = 200;
/// The [depth](Schema::depth) that readers accept unless told otherwise, and that writers keep to.
pub const DEFAULT_DEPTH: usize = 100;

/// A checked tree of fields. `Display` gives the usual `message { ... }` text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schema {
    /// Depth first, from the root.
    pub(crate) nodes: Vec<Node>,
    /// The node of each column.
    leaves: Vec<u32>,
    /// Every name, joined.
    pub(crate) names: String,
    pub(crate) annotations: Vec<Annotation>,
    depth: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Node {
    pub name: Range<u32>,
    pub parent: u32,
    /// Its place among its siblings.
    pub position: u32,
    pub child_count: u32,
    /// The first node that is not below this one.
    pub end: u32,
    pub columns: Range<u32>,
    /// `None` for a group.
    pub physical_type: Option<PhysicalType>,
    pub type_length: u32,
    pub repetition: Repetition,
    pub field_id: Option<i32>,
    /// Out of range if there is none.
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
    /// Builds the tree from its elements: depth first, from the root.
    pub fn from_elements<'a>(
        elements: impl IntoIterator<Item = SchemaElement<'a>>,
    ) -> Result<Self, Error> {
        let mut builder = Builder::new();
        elements.into_iter().try_for_each(|element| builder.push(&element))?;
        builder.finish()
    }

    /// Builds the tree straight from a Thrift `list<SchemaElement>`.
    pub fn read(reader: &mut Reader<'_>) -> Result<Self, Error> {
        let len = reader.list_len(WireType::Struct)?;
        let mut builder = Builder::new();
        let likely = len.min(reader.rest().len() / size_of::<Node>());
        builder.reserve(likely, 16 * likely)?;
        for _ in 0..len {
            builder.push(&reader.read()?)?;
        }
        builder.finish()
    }

    /// The elements to write for this schema.
    pub fn elements(&self) -> impl ExactSizeIterator<Item = SchemaElement<'_>> {
        (0..self.nodes.len() as u32).map(|node| Field::new(self, node).element())
    }

    /// The group that holds the top-level fields.
    #[inline]
    pub fn root(&self) -> Field<'_> {
        Field::new(self, 0)
    }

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

struct Builder {
    schema: Schema,
    /// The groups from the root down to the next element, and how many children each has had.
    open: Vec<(u32, u32)>,
}

impl Builder {
    fn new() -> Self {
        let (nodes, leaves, names, annotations) = Default::default();
        Self { schema: Schema { nodes, leaves, names, annotations, depth: 0 }, open: Vec::new() }
    }

    #[inline]
    fn reserve(&mut self, elements: usize, name_bytes: usize) -> Result<(), Error> {
        self.schema.nodes.try_reserve(elements)?;
        self.schema.leaves.try_reserve(elements)?;
        Ok(self.schema.names.try_reserve(name_bytes)?)
    }

    #[inline]
    fn push(&mut self, element: &SchemaElement<'_>) -> Result<(), Error> {
        self.reserve(1, element.name.len())?;
        let field = || element.name.to_string();
        let invalid = |property| Error::Invalid { field: field(), property };
        let narrow = |n: usize| u32::try_from(n).map_err(|_| Error::TooLarge);
        let Schema { nodes, leaves, names, annotations, depth } = &mut self.schema;
        let index = nodes.len() as u32;
        let end = narrow(nodes.len() + 1)?;
        let is_root = index == 0;

        *depth = self.open.len().max(*depth);
        if *depth > MAX_DEPTH {
            return Err(Error::TooDeep { field: field() });
        }
        let (parent, position) = match self.open.last_mut() {
            Some((parent, seen)) => (*parent, std::mem::replace(seen, *seen + 1)),
            None if is_root => (0, 0),
            None => return Err(Error::OutsideRoot { field: field() }),
        };
        // Writers give the root all three repetitions; it has none.
        let repetition = match element.repetition_type.filter(|_| !is_root) {
            Some(Repetition::Unknown(_)) => return Err(invalid("repetition")),
            stated => stated.unwrap_or(Repetition::Required),
        };
        // Some writers state zero children on leaves, others a type on groups.
        let child_count = u32::try_from(element.num_children.unwrap_or(0))
            .map_err(|_| invalid("number of children"))?;
        let physical_type = element.physical_type.filter(|_| child_count == 0 && !is_root);
        let type_length = match physical_type {
            Some(PhysicalType::FixedLenByteArray) => element
                .type_length
                // Parquet.Net states none for a decimal column that has only nulls.
                .or(matches!(element.effective_type(physical_type), Some(LogicalType::Decimal(_)))
                    .then_some(0))
                .and_then(|n| n.try_into().ok())
                .ok_or_else(|| invalid("length"))?,
            _ => 0,
        };

        let above = nodes.get(parent as usize);
        let mut annotation = u32::MAX;
        if element.logical_type.is_some() || element.converted_type.is_some() {
            // On the entries of a map, MAP_KEY_VALUE does not start another map.
            let holds_entries = element.converted_type == Some(ConvertedType::MapKeyValue)
                && above
                    .and_then(|parent| annotations.get(parent.annotation as usize))
                    .is_some_and(|parent| parent.effective == Some(LogicalType::Map));
            annotation = annotations.len() as u32;
            annotations.try_reserve(1)?;
            annotations.push(Annotation {
                logical_type: element.logical_type.clone(),
                converted_type: element.converted_type,
                precision: element.precision,
                scale: element.scale,
                effective: element.effective_type(physical_type).filter(|_| !holds_entries),
            });
        }

        let (definition, repeats) = above.map_or((0, 0), |p| (p.max_definition, p.max_repetition));
        let name_start = names.len() as u32;
        let first_column = leaves.len() as u32;
        names.push_str(&element.name);
        if physical_type.is_some() {
            leaves.push(index);
        } else {
            self.open.push((index, 0));
        }
        nodes.push(Node {
            name: name_start..narrow(names.len())?,
            parent,
            position,
            child_count,
            end,
            columns: first_column..leaves.len() as u32,
            physical_type,
            type_length,
            repetition,
            field_id: element.field_id,
            annotation,
            max_definition: definition + u8::from(repetition != Repetition::Required),
            max_repetition: repeats + u8::from(repetition == Repetition::Repeated),
        });

        while let Some((group, _)) =
            self.open.pop_if(|(group, seen)| nodes[*group as usize].child_count == *seen)
        {
            let group = &mut nodes[group as usize];
            (group.end, group.columns.end) = (end, leaves.len() as u32);
        }
        Ok(())
    }

    fn finish(self) -> Result<Schema, Error> {
        match self.open.last() {
            Some(&(group, _)) => {
                Err(Error::MissingChildren { group: Field::new(&self.schema, group).name().into() })
            }
            None if self.schema.nodes.is_empty() => Err(Error::NoRoot),
            None => Ok(self.schema),
        }
    }
}
