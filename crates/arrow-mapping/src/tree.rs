//! Structs, lists and maps: walking the Parquet tree and its hint side by side.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use arrow_schema::extension::{EXTENSION_TYPE_METADATA_KEY, EXTENSION_TYPE_NAME_KEY};
use arrow_schema::{DataType, FieldRef, Metadata, TimeUnit};
use lamella_file_metadata::{Footer, OldCalendar};
use lamella_schema::{Field, Nesting, Repetition};

use crate::hint::Hint;
use crate::{Error, FIELD_ID_KEY, Node, Options, Shape, extension, leaf, to_parquet};

pub(crate) struct Mapper<'a> {
    /// `None` for every column.
    pub wanted: Option<BTreeSet<usize>>,
    pub options: Options,
    pub footer: Option<&'a Footer>,
    pub metadata: &'a BTreeMap<String, String>,
    pub int96_units: &'a BTreeMap<usize, TimeUnit>,
    pub old_calendar: Option<Arc<OldCalendar>>,
}

pub(crate) struct Mapped {
    pub node: Node,
    is_as_hinted: bool,
}

/// A node before it has a name.
struct Body {
    data_type: DataType,
    shape: Shape,
    /// Whether it has the hinted type. Only then does a hinted extension type still fit it.
    is_as_hinted: bool,
}

impl Mapper<'_> {
    /// `None` if no wanted column is at or below `field`.
    pub fn field(&self, field: Field<'_>, hint: Option<Hint<'_>>) -> Result<Option<Mapped>, Error> {
        if !field.is_repeated() {
            return self.occurrence(field, hint);
        }
        // With no LIST above it, a repeated field is a required list. The id goes to the list.
        let element = self.occurrence(field, hint.and_then(Hint::element))?;
        Ok(element.map(|mut element| {
            Arc::make_mut(&mut element.node.field).metadata_mut().remove(FIELD_ID_KEY);
            let mut list = self.named(field, list(field, element, hint), hint);
            list.node.definition -= 1;
            list
        }))
    }

    fn occurrence(
        &self,
        field: Field<'_>,
        hint: Option<Hint<'_>>,
    ) -> Result<Option<Mapped>, Error> {
        let columns = field.column_range();
        if columns.is_empty()
            || self.wanted.as_ref().is_some_and(|it| it.range(columns).next().is_none())
        {
            return Ok(None);
        }
        let inner = || hint.and_then(Hint::element);
        let body = match field.nesting() {
            Nesting::Leaf(column) => {
                let options =
                    Options { int96: self.int96_unit(column.index(), hint), ..self.options };
                let (data_type, is_as_hinted) =
                    leaf::data_type(column, hint, &options, self.footer)?;
                Some(Body {
                    data_type,
                    shape: Shape::Leaf { column: column.index() },
                    is_as_hinted,
                })
            }
            Nesting::Struct => {
                let members = field.children().filter_map(|member| {
                    self.field(member, hint.and_then(|hint| hint.member(field, member))).transpose()
                });
                Some(structure(field, members.collect::<Result<_, _>>()?))
            }
            Nesting::List { repeated, element } if element == repeated => {
                self.occurrence(element, inner())?.map(|element| list(repeated, element, hint))
            }
            Nesting::List { repeated, element } => {
                self.field(element, inner())?.map(|element| list(repeated, element, hint))
            }
            Nesting::Map { entries, key, value } => self.map(entries, key, value, hint)?,
        };
        Ok(body.map(|body| self.named(field, body, hint)))
    }

    /// The unit for `column`, should it be INT96: the one asked for, or else the one found.
    fn int96_unit(&self, column: usize, hint: Option<Hint<'_>>) -> Option<TimeUnit> {
        if let Some(Hint::Wanted(field)) = hint
            && let DataType::Timestamp(unit, _) = field.data_type()
        {
            return Some(*unit);
        }
        self.options.int96.or_else(|| self.int96_units.get(&column).copied())
    }

    fn map(
        &self,
        entries: Field<'_>,
        key: Field<'_>,
        value: Field<'_>,
        hint: Option<Hint<'_>>,
    ) -> Result<Option<Body>, Error> {
        let inner = hint.and_then(Hint::element);
        let part =
            |part: Field<'_>| self.field(part, inner.and_then(|it| it.child(part.position(), 2)));
        let (mut keys, values) = match (part(key)?, part(value)?) {
            (Some(keys), Some(values)) => (keys, values),
            (keys, values) => return Ok(keys.or(values).map(|alone| list(entries, alone, None))),
        };
        Arc::make_mut(&mut keys.node.field).set_nullable(false);
        let pairs = self.named(entries, structure(entries, vec![keys, values]), inner);
        // Parts of keys need not be distinct.
        let columns = key.column_range();
        if self.wanted.as_ref().is_some_and(|it| it.range(columns.clone()).count() < columns.len())
        {
            return Ok(Some(list(entries, pairs, None)));
        }
        let hinted = hint.and_then(|hint| hint.map_of(pairs.node.field.clone()));
        Ok(Some(repeating(entries, pairs, hinted, |pairs| DataType::Map(pairs, false))))
    }

    fn named(&self, field: Field<'_>, body: Body, hint: Option<Hint<'_>>) -> Mapped {
        let Body { data_type, shape, is_as_hinted } = body;
        let mut metadata = Metadata::new();
        for (key, value) in hint.into_iter().flat_map(Hint::metadata) {
            if is_as_hinted
                || ![EXTENSION_TYPE_NAME_KEY, EXTENSION_TYPE_METADATA_KEY].contains(&key)
            {
                metadata.insert(key, value);
            }
        }
        if !metadata.contains_key(EXTENSION_TYPE_NAME_KEY)
            && let Some((name, details)) = extension::of(field, &data_type, self.metadata)
        {
            metadata.insert(EXTENSION_TYPE_NAME_KEY, name);
            metadata.insert(EXTENSION_TYPE_METADATA_KEY, details);
        }
        if let Some(label) = field.logical_type().and_then(to_parquet::label) {
            metadata.insert(to_parquet::ANNOTATION_KEY, label);
        }
        // Arrow C++ once wrote -1 for none.
        if let Some(id @ 0..) = field.field_id() {
            metadata.insert(FIELD_ID_KEY, id.to_string());
        }

        let is_nullable = field.repetition() == Repetition::Optional || data_type.is_null();
        let arrow = arrow_schema::Field::new(field.name(), data_type, is_nullable)
            .with_dict_is_ordered(hint.is_some_and(Hint::is_ordered))
            .with_metadata(metadata);
        let old_calendar = match (&shape, field.as_column(), &self.old_calendar) {
            (Shape::Leaf { .. }, Some(column), Some(old)) if old.applies_to(column) => {
                Some(old.clone())
            }
            _ => None,
        };
        let node = Node {
            field: Arc::new(arrow),
            definition: field.max_definition(),
            shape,
            old_calendar,
        };
        Mapped { node, is_as_hinted }
    }
}

fn structure(group: Field<'_>, members: Vec<Mapped>) -> Body {
    Body {
        is_as_hinted: members.len() == group.children().len()
            && members.iter().all(|member| member.is_as_hinted),
        data_type: DataType::Struct(
            members.iter().map(|member| member.node.field.clone()).collect(),
        ),
        shape: Shape::Struct(members.into_iter().map(|member| member.node).collect()),
    }
}

fn list(repeated: Field<'_>, element: Mapped, hint: Option<Hint<'_>>) -> Body {
    let hinted = hint.and_then(|hint| hint.list_of(element.node.field.clone()));
    repeating(repeated, element, hinted, DataType::List)
}

/// An `element` for each occurrence of `repeated`, as the `hinted` type or else the `usual` one.
fn repeating(
    repeated: Field<'_>,
    element: Mapped,
    hinted: Option<DataType>,
    usual: fn(FieldRef) -> DataType,
) -> Body {
    Body {
        is_as_hinted: hinted.is_some() && element.is_as_hinted,
        data_type: hinted.unwrap_or_else(|| usual(element.node.field.clone())),
        shape: Shape::List {
            element: Box::new(element.node),
            element_definition: repeated.max_definition(),
            repetition: repeated.max_repetition(),
        },
    }
}
