//! The Arrow schema of a file, and of a table of files, under DataFusion's Parquet options.

use std::sync::Arc;

use datafusion::arrow::datatypes::{DataType, Field, FieldRef, Fields, Schema, SchemaRef};
use datafusion::common::Result;
use datafusion::common::config::ParquetOptions;
use lamella::host::{FileInfo, output_schema};
use lamella::schema::PhysicalType;
use lamella::{Footer, Pruner, ScanOptions, StringLayout};

use crate::footer::external;

/// The options that all scans of a table start from. Where `table_schema` is known, files are
/// decoded straight into its types.
pub(crate) fn scan_options(
    options: &ParquetOptions,
    table_schema: Option<SchemaRef>,
) -> ScanOptions {
    let mut scan = ScanOptions::default();
    scan.strings = StringLayout::Stored;
    scan.int96_unit = options.coerce_int96.map(Into::into);
    scan.type_hints = table_schema;
    scan.pruners.retain(|pruner| match pruner {
        Pruner::Statistics => options.pruning,
        Pruner::BloomFilter => options.bloom_filter_on_read,
        Pruner::PageIndex => options.enable_page_index,
        _ => true,
    });
    scan
}

/// One schema for all `files`: their columns in order of first appearance.
pub(crate) fn table_schema(files: &[FileInfo], options: &ParquetOptions) -> Result<SchemaRef> {
    let mut schemas = Vec::with_capacity(files.len());
    for file in files {
        let mut schema = output_schema(file, &scan_options(options, None)).map_err(external)?;
        if let (Some(_), Some(zone)) = (options.coerce_int96, &options.coerce_int96_tz) {
            schema = with_int96_zone(&schema, file.footer(), zone.as_str());
        }
        schemas.push(if options.skip_metadata {
            without_metadata(&schema)
        } else {
            (*schema).clone()
        });
    }
    let merged = Schema::try_merge(schemas.iter().cloned())?;
    let each_file: Vec<_> = schemas.iter().map(Schema::fields).collect();
    let fields = nullable_where_missing(merged.fields(), &each_file);
    let fields: Fields = fields.iter().map(|field| in_preferred_layout(field, options)).collect();
    Ok(Arc::new(Schema::new_with_metadata(fields, merged.metadata().clone())))
}

/// The `schema` of a whole file, with its INT96 timestamps in `zone`.
fn with_int96_zone(schema: &Schema, footer: &Footer, zone: &str) -> SchemaRef {
    let leaves = (0..footer.schema().num_columns()).map(|number| footer.schema().column(number));
    let mut are_int96 = leaves.map(|leaf| leaf.physical_type() == PhysicalType::Int96);
    let fields = schema.fields().iter().map(|field| in_zone(field, &mut are_int96, zone));
    Arc::new(Schema::new_with_metadata(fields.collect::<Fields>(), schema.metadata().clone()))
}

/// `are_int96` has an answer for each leaf of `field`, in order.
fn in_zone(field: &Field, are_int96: &mut dyn Iterator<Item = bool>, zone: &str) -> FieldRef {
    let mut inner = |field: &FieldRef| in_zone(field, are_int96, zone);
    let data_type = match field.data_type() {
        DataType::Struct(members) => DataType::Struct(members.iter().map(inner).collect()),
        DataType::List(element) => DataType::List(inner(element)),
        DataType::LargeList(element) => DataType::LargeList(inner(element)),
        DataType::ListView(element) => DataType::ListView(inner(element)),
        DataType::LargeListView(element) => DataType::LargeListView(inner(element)),
        DataType::FixedSizeList(element, size) => DataType::FixedSizeList(inner(element), *size),
        DataType::Map(entries, is_sorted) => DataType::Map(inner(entries), *is_sorted),
        leaf => match (are_int96.next(), leaf) {
            (Some(true), DataType::Timestamp(unit, _)) => {
                DataType::Timestamp(*unit, Some(zone.into()))
            }
            _ => leaf.clone(),
        },
    };
    Arc::new(field.clone().with_data_type(data_type))
}

/// Extension types are kept, since they say what the values mean.
fn without_metadata(schema: &Schema) -> Schema {
    let fields = schema.fields().iter().map(|field| {
        let entries =
            field.metadata().iter().filter(|(key, _)| key.starts_with("ARROW:extension:"));
        let kept: std::collections::HashMap<_, _> =
            entries.map(|(key, value)| (key.clone(), value.clone())).collect();
        (**field).clone().with_metadata(kept)
    });
    Schema::new(fields.collect::<Fields>())
}

/// A field that some file lacks is null in that file's rows, however the others declare it.
fn nullable_where_missing(merged: &Fields, each_file: &[&Fields]) -> Fields {
    if each_file.iter().all(|fields| *fields == merged) {
        return merged.clone();
    }
    let widen = |field: &FieldRef| {
        let found = each_file.iter().filter_map(|fields| fields.find(field.name()));
        let types: Vec<_> = found.map(|(_, field)| field.data_type()).collect();
        (**field)
            .clone()
            .with_nullable(field.is_nullable() || types.len() < each_file.len())
            .with_data_type(with_nullable_members(field.data_type(), &types))
    };
    merged.iter().map(widen).collect()
}

fn with_nullable_members(merged: &DataType, each_file: &[&DataType]) -> DataType {
    let element = |merged: &FieldRef| {
        let types: Vec<_> = each_file.iter().filter_map(|list| element_type(list)).collect();
        Arc::new(
            (**merged).clone().with_data_type(with_nullable_members(merged.data_type(), &types)),
        )
    };
    match merged {
        DataType::Struct(members) => {
            let each_file: Vec<_> = each_file.iter().filter_map(|it| struct_members(it)).collect();
            DataType::Struct(nullable_where_missing(members, &each_file))
        }
        DataType::List(field) => DataType::List(element(field)),
        DataType::LargeList(field) => DataType::LargeList(element(field)),
        other => other.clone(),
    }
}

fn struct_members(data_type: &DataType) -> Option<&Fields> {
    match data_type {
        DataType::Struct(members) => Some(members),
        _ => None,
    }
}

fn element_type(data_type: &DataType) -> Option<&DataType> {
    match data_type {
        DataType::List(element) | DataType::LargeList(element) => Some(element.data_type()),
        _ => None,
    }
}

/// Applies `binary_as_string` and `schema_force_view_types` to a top-level field.
fn in_preferred_layout(field: &Field, options: &ParquetOptions) -> Field {
    let mut data_type = field.data_type().clone();
    if options.binary_as_string {
        data_type = as_text(data_type);
    }
    if options.schema_force_view_types {
        data_type = match data_type {
            DataType::Utf8 | DataType::LargeUtf8 => DataType::Utf8View,
            DataType::Binary | DataType::LargeBinary => DataType::BinaryView,
            other => other,
        };
    }
    field.clone().with_data_type(data_type)
}

fn as_text(data_type: DataType) -> DataType {
    match data_type {
        DataType::Binary => DataType::Utf8,
        DataType::LargeBinary => DataType::LargeUtf8,
        DataType::BinaryView => DataType::Utf8View,
        DataType::Dictionary(keys, entries) => DataType::Dictionary(keys, as_text(*entries).into()),
        other => other,
    }
}
