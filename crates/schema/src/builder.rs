//! From the flat list of elements to a checked tree.

use lamella_thrift_compact::{Reader, WireType};

use crate::element::{ConvertedType, PhysicalType, Repetition, SchemaElement};
use crate::error::Error;
use crate::field::Field;
use crate::logical_type::LogicalType;
use crate::tree::{Annotation, MAX_DEPTH, NO_ANNOTATION, Node, Schema};

/// A guess at the length of a name, for reserving memory.
const TYPICAL_NAME_LEN: usize = 16;

impl Schema {
    /// Builds the tree from its elements: depth first, from the root.
    pub fn from_elements<'a>(
        elements: impl IntoIterator<Item = SchemaElement<'a>>,
    ) -> Result<Self, Error> {
        let mut builder = SchemaBuilder::new();
        for element in elements {
            builder.push(&element)?;
        }
        builder.finish()
    }

    /// Builds the tree straight from a Thrift `list<SchemaElement>`.
    pub fn read(reader: &mut Reader<'_>) -> Result<Self, Error> {
        let len = reader.list_len(WireType::Struct)?;
        let mut builder = SchemaBuilder::new();
        // The stated length may be false, so no more is reserved for nodes than the input's size.
        let likely = len.min(reader.rest().len() / size_of::<Node>());
        builder.reserve(likely, TYPICAL_NAME_LEN * likely)?;
        for _ in 0..len {
            builder.push(&reader.read()?)?;
        }
        builder.finish()
    }
}

struct SchemaBuilder {
    schema: Schema,
    /// The groups from the root down to the next element.
    open_groups: Vec<OpenGroup>,
}

/// A group that still lacks some of its children.
struct OpenGroup {
    node: u32,
    children_seen: u32,
}

impl SchemaBuilder {
    fn new() -> Self {
        let schema = Schema {
            nodes: Vec::new(),
            leaves: Vec::new(),
            names: String::new(),
            annotations: Vec::new(),
            depth: 0,
        };
        Self { schema, open_groups: Vec::new() }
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
        let index = self.schema.nodes.len() as u32;
        let end = to_u32(self.schema.nodes.len() + 1)?;
        let is_root = index == 0;
        let (parent, position) = self.take_place(element, is_root)?;

        // Writers give the root all three repetitions; it has none.
        let repetition = match element.repetition_type.filter(|_| !is_root) {
            Some(Repetition::Unknown(_)) => return Err(invalid(element, "repetition")),
            stated => stated.unwrap_or(Repetition::Required),
        };
        // Some writers state zero children on leaves, others a type on groups.
        let child_count = u32::try_from(element.num_children.unwrap_or(0))
            .map_err(|_| invalid(element, "number of children"))?;
        let physical_type = element.physical_type.filter(|_| child_count == 0 && !is_root);
        let type_length = match physical_type {
            Some(PhysicalType::FixedLenByteArray) => fixed_length(element)?,
            _ => 0,
        };
        let annotation = self.add_annotation(element, physical_type, parent)?;

        let Schema { nodes, leaves, names, .. } = &mut self.schema;
        let above = nodes.get(parent as usize);
        let definition_above = above.map_or(0, |parent| parent.max_definition);
        let repetition_above = above.map_or(0, |parent| parent.max_repetition);
        let name_start = names.len() as u32;
        let first_column = leaves.len() as u32;
        names.push_str(&element.name);
        if physical_type.is_some() {
            leaves.push(index);
        } else {
            self.open_groups.push(OpenGroup { node: index, children_seen: 0 });
        }
        nodes.push(Node {
            name: name_start..to_u32(names.len())?,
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
            max_definition: definition_above + u8::from(repetition != Repetition::Required),
            max_repetition: repetition_above + u8::from(repetition == Repetition::Repeated),
        });
        self.close_complete_groups();
        Ok(())
    }

    /// Counts `element` as the next child of the innermost open group. Returns that group's node,
    /// and the element's position in it.
    #[inline]
    fn take_place(
        &mut self,
        element: &SchemaElement<'_>,
        is_root: bool,
    ) -> Result<(u32, u32), Error> {
        self.schema.depth = self.schema.depth.max(self.open_groups.len());
        if self.schema.depth > MAX_DEPTH {
            return Err(Error::TooDeep { field: element.name.to_string() });
        }
        match self.open_groups.last_mut() {
            Some(group) => {
                group.children_seen += 1;
                Ok((group.node, group.children_seen - 1))
            }
            None if is_root => Ok((0, 0)),
            None => Err(Error::OutsideRoot { field: element.name.to_string() }),
        }
    }

    /// Stores the annotations of `element`, and returns their index.
    #[inline]
    fn add_annotation(
        &mut self,
        element: &SchemaElement<'_>,
        physical_type: Option<PhysicalType>,
        parent: u32,
    ) -> Result<u32, Error> {
        if element.logical_type.is_none() && element.converted_type.is_none() {
            return Ok(NO_ANNOTATION);
        }
        // On the entries of a map, MAP_KEY_VALUE does not start another map.
        let holds_entries =
            element.converted_type == Some(ConvertedType::MapKeyValue) && self.is_map(parent);
        let annotations = &mut self.schema.annotations;
        annotations.try_reserve(1)?;
        annotations.push(Annotation {
            logical_type: element.logical_type.clone(),
            converted_type: element.converted_type,
            precision: element.precision,
            scale: element.scale,
            effective: element.effective_type(physical_type).filter(|_| !holds_entries),
        });
        Ok(annotations.len() as u32 - 1)
    }

    fn is_map(&self, node: u32) -> bool {
        (node as usize) < self.schema.nodes.len()
            && Field::new(&self.schema, node).logical_type() == Some(&LogicalType::Map)
    }

    /// Notes where each group ends that now has all its children.
    #[inline]
    fn close_complete_groups(&mut self) {
        let Schema { nodes, leaves, .. } = &mut self.schema;
        let end = nodes.len() as u32;
        while let Some(group) = self
            .open_groups
            .pop_if(|group| nodes[group.node as usize].child_count == group.children_seen)
        {
            let node = &mut nodes[group.node as usize];
            node.end = end;
            node.columns.end = leaves.len() as u32;
        }
    }

    fn finish(self) -> Result<Schema, Error> {
        match self.open_groups.last() {
            Some(group) => Err(Error::MissingChildren {
                group: Field::new(&self.schema, group.node).name().into(),
            }),
            None if self.schema.nodes.is_empty() => Err(Error::NoRoot),
            None => Ok(self.schema),
        }
    }
}

/// The length of the values of a `FIXED_LEN_BYTE_ARRAY` leaf.
fn fixed_length(element: &SchemaElement<'_>) -> Result<u32, Error> {
    let is_decimal =
        || matches!(element.effective_type(element.physical_type), Some(LogicalType::Decimal(_)));
    match element.type_length {
        Some(length @ 0..) => Ok(length as u32),
        // Parquet.Net states no length for a decimal column that has only nulls.
        None if is_decimal() => Ok(0),
        _ => Err(invalid(element, "length")),
    }
}

fn invalid(element: &SchemaElement<'_>, property: &'static str) -> Error {
    Error::Invalid { field: element.name.to_string(), property }
}

fn to_u32(count: usize) -> Result<u32, Error> {
    u32::try_from(count).map_err(|_| Error::TooLarge)
}
