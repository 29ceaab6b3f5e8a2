use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use arrow_schema::{FieldRef, Fields, SchemaRef};
use lamella_file_metadata::{Footer, KeyValue, keys};
use lamella_schema::{Field, Schema};

use crate::hint::{self, SchemaHint};
use crate::tree::Mapper;
use crate::{Error, Options};

/// An Arrow schema, and how to assemble each of its fields from columns.
#[derive(Clone, Debug, PartialEq)]
pub struct Mapping {
    /// The schema of the batches.
    pub schema: SchemaRef,
    /// One for each of its fields.
    pub fields: Vec<Node>,
}

/// An Arrow field, at any depth.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// Its name and type. A map's key is not nullable even where its levels allow a null.
    pub field: FieldRef,
    /// It is not null where the definition level is at least this.
    pub definition: u8,
    /// What it is made of.
    pub shape: Shape,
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

/// Maps the numbered `columns`, or all. Top-level fields come out in order of first mention.
/// `hint` is the value of `ARROW:schema`.
pub fn to_arrow(
    schema: &Schema,
    hint: Option<&[u8]>,
    columns: Option<&[usize]>,
    options: &Options,
) -> Result<Mapping, Error> {
    map(schema, hint, None, columns, *options)
}

/// [`to_arrow`] with all that a footer adds: its hint, whether Spark wrote it, and its key-value
/// metadata, of which the entries that are text become the Arrow schema's.
pub fn from_footer(
    footer: &Footer,
    columns: Option<&[usize]>,
    options: &Options,
) -> Result<Mapping, Error> {
    let options = Options { from_spark: options.from_spark || footer.is_from_spark(), ..*options };
    map(footer.schema(), footer.key_value(keys::ARROW_SCHEMA), Some(footer), columns, options)
}

fn map(
    schema: &Schema,
    hint: Option<&[u8]>,
    footer: Option<&Footer>,
    columns: Option<&[usize]>,
    options: Options,
) -> Result<Mapping, Error> {
    let message = hint.and_then(hint::decode);
    let hint = message.as_deref().and_then(|message| SchemaHint::parse(message, schema.root()));
    let metadata = metadata(&footer.map(Footer::key_values).unwrap_or_default(), hint);

    let top_level = match columns {
        Some(columns) => top_level_fields(schema, columns)?,
        None => schema.root().children().collect(),
    };
    let wanted = columns.map(|columns| columns.iter().copied().collect());
    let mapper = Mapper { wanted, options, footer, metadata: &metadata };
    let mut fields = Vec::with_capacity(top_level.len());
    for field in top_level {
        let mapped = mapper.field(field, hint.and_then(|hint| hint.field(field)))?;
        fields.extend(mapped.map(|mapped| mapped.node));
    }

    let arrow_fields: Fields = fields.iter().map(|node| node.field.clone()).collect();
    let schema = Arc::new(arrow_schema::Schema::new_with_metadata(arrow_fields, metadata));
    Ok(Mapping { schema, fields })
}

fn top_level_fields<'s>(schema: &'s Schema, columns: &[usize]) -> Result<Vec<Field<'s>>, Error> {
    let count = schema.num_columns();
    if let Some(&column) = columns.iter().find(|&&column| column >= count) {
        return Err(Error::NoSuchColumn { column, count });
    }
    let mut seen = BTreeSet::new();
    let tops = columns.iter().filter_map(|&column| schema.column(column).ancestry().last());
    Ok(tops.filter(|top| seen.insert(top.position())).collect())
}

/// Some writers keep the Arrow schema's metadata only in the hint. The footer's own entries win.
fn metadata(key_values: &[KeyValue<'_>], hint: Option<SchemaHint<'_>>) -> BTreeMap<String, String> {
    let stored = key_values.iter().filter_map(|entry| {
        let key = str::from_utf8(entry.key).ok().filter(|&key| key != keys::ARROW_SCHEMA)?;
        Some((key, str::from_utf8(entry.value.unwrap_or_default()).ok()?))
    });
    let hinted = hint.into_iter().flat_map(SchemaHint::metadata);
    let mut metadata = BTreeMap::new();
    for (key, value) in stored.rev().chain(hinted.filter(|&(key, _)| key != keys::ARROW_SCHEMA)) {
        metadata.entry(key.to_owned()).or_insert_with(|| value.to_owned());
    }
    metadata
}
