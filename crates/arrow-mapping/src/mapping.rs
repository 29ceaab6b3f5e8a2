use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use arrow_schema::{DataType, Fields, SchemaRef, TimeUnit};
use lamella_file_metadata::{Footer, KeyValue, OldCalendar, keys};
use lamella_schema::{Field, PhysicalType, Schema};

use crate::flatbuffer::Flatbuffer;
use crate::hint::Hint;
use crate::node::{Node, Shape};
use crate::stored_hint::{self, SchemaHint};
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

/// The units that were found to hold the values of INT96 columns, by column number.
pub type Int96Units = BTreeMap<usize, TimeUnit>;

/// Maps the numbered `columns`, or all. Top-level fields come out in order of first mention.
/// `hint` is the value of `ARROW:schema`.
pub fn to_arrow(
    schema: &Schema,
    hint: Option<&[u8]>,
    columns: Option<&[usize]>,
    options: &Options,
) -> Result<Mapping, Error> {
    map(schema, hint, None, columns, *options, &Int96Units::new(), None)
}

/// [`to_arrow`] with all that a footer adds: its hint, whether Spark wrote it, and its key-value
/// metadata, of which the entries that are text become the Arrow schema's.
pub fn from_footer(
    footer: &Footer,
    columns: Option<&[usize]>,
    options: &Options,
) -> Result<Mapping, Error> {
    from_footer_with_units(footer, columns, options, &Int96Units::new())
}

/// [`from_footer`], with a unit of their own for some INT96 columns. [`Options::int96`] overrides it.
pub fn from_footer_with_units(
    footer: &Footer,
    columns: Option<&[usize]>,
    options: &Options,
    units: &Int96Units,
) -> Result<Mapping, Error> {
    from_footer_as(footer, columns, options, units, None)
}

/// [`from_footer_with_units`], with the types of `target` where the stored values allow them.
///
/// A top-level field that `target` names takes that field as its hint, in place of `ARROW:schema`
/// and of the options. What does not fit the file is ignored, so the caller compares the result.
pub fn from_footer_as(
    footer: &Footer,
    columns: Option<&[usize]>,
    options: &Options,
    units: &Int96Units,
    target: Option<&arrow_schema::Schema>,
) -> Result<Mapping, Error> {
    let options = Options { from_spark: options.from_spark || footer.is_from_spark(), ..*options };
    map(
        footer.schema(),
        footer.key_value(keys::ARROW_SCHEMA),
        Some(footer),
        columns,
        options,
        units,
        target,
    )
}

/// The INT96 columns, among `columns` or all, whose values alone can tell if nanoseconds hold them.
///
/// There are none if the options name a unit, if Spark wrote the file, or if `ARROW:schema` does.
pub fn int96_columns_of_unknown_unit(
    footer: &Footer,
    columns: Option<&[usize]>,
    options: &Options,
) -> Result<Vec<usize>, Error> {
    let schema = footer.schema();
    let is_int96 = |&column: &usize| {
        column < schema.num_columns()
            && schema.column(column).physical_type() == PhysicalType::Int96
    };
    let int96: Vec<usize> = match columns {
        Some(columns) => columns.iter().copied().filter(is_int96).collect(),
        None => (0..schema.num_columns()).filter(is_int96).collect(),
    };
    if int96.is_empty() || options.int96.is_some() || options.from_spark || footer.is_from_spark() {
        return Ok(Vec::new());
    }
    // Mapped as Spark's, a column has microseconds unless its hint decides.
    let usual = from_footer(footer, Some(&int96), options)?;
    let as_spark = from_footer(footer, Some(&int96), &Options { from_spark: true, ..*options })?;
    let mut unknown = Vec::new();
    for (usual, as_spark) in usual.fields.iter().zip(&as_spark.fields) {
        for (usual, as_spark) in leaf_types(usual).into_iter().zip(leaf_types(as_spark)) {
            if usual != as_spark {
                unknown.push(usual.0);
            }
        }
    }
    Ok(unknown)
}

/// The number and the type of each column under `node`.
fn leaf_types(node: &Node) -> Vec<(usize, &DataType)> {
    match &node.shape {
        Shape::Leaf { column } => vec![(*column, node.field.data_type())],
        Shape::Struct(children) => children.iter().flat_map(leaf_types).collect(),
        Shape::List { element, .. } => leaf_types(element),
    }
}

fn map(
    schema: &Schema,
    hint: Option<&[u8]>,
    footer: Option<&Footer>,
    columns: Option<&[usize]>,
    options: Options,
    int96_units: &Int96Units,
    target: Option<&arrow_schema::Schema>,
) -> Result<Mapping, Error> {
    let message = hint.and_then(stored_hint::decode);
    let message = message.as_deref().map(Flatbuffer::new);
    let hint = message.as_ref().and_then(|message| SchemaHint::parse(message, schema.root()));
    let mut metadata = metadata(&footer.map(Footer::key_values).unwrap_or_default(), hint);
    let old_calendar = footer.and_then(Footer::old_calendar).map(Arc::new);
    if let Some(calendar) = &old_calendar
        && (0..schema.num_columns()).any(|column| calendar.applies_to(schema.column(column)))
    {
        // The arrays are rebased. A file written from them with these keys would be rebased twice.
        metadata.retain(|key, _| !OldCalendar::KEYS.contains(&key.as_str()));
    }

    let top_level = match columns {
        Some(columns) => top_level_fields(schema, columns)?,
        None => schema.root().children().collect(),
    };
    let wanted = columns.map(|columns| columns.iter().copied().collect());
    let mapper = Mapper { wanted, options, footer, metadata: &metadata, int96_units, old_calendar };
    let mut fields = Vec::with_capacity(top_level.len());
    let target_fields = target.into_iter().flat_map(|schema| schema.fields());
    let targets: BTreeMap<_, _> = target_fields.map(|it| (it.name().as_str(), it)).collect();
    for field in top_level {
        let field_hint = match targets.get(field.name()) {
            Some(wanted) => Some(Hint::Wanted(wanted)),
            None => hint.and_then(|hint| hint.field(field)).map(Hint::Stored),
        };
        let mapped = mapper.field(field, field_hint)?;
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
