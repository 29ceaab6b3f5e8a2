//! Planning a dataset's scan: which files count, and what schema their footers add up to.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use arrow_array::{RecordBatch, RecordBatchOptions};
use arrow_schema::{Field, FieldRef, Fields, Schema, SchemaRef};
use lamella_predicate::{Column, Filter};

use super::location::{Opened, Version};
use super::ordered::Ordered;
use super::partition::Key;
use super::reading::{Part, Table, missing_columns, tops};
use super::unify::{common_field, union};
use super::{DatasetError, DatasetScan, Listed};
use crate::{ParquetFile, Result};

/// Surveyed files stay open for the read while they hold less memory than this.
const KEPT_BYTES: u64 = 128 << 20;
/// And fewer descriptors than this.
const KEPT_DESCRIPTORS: usize = 32;

/// What one footer says.
struct Sighting {
    /// The file's number in the dataset.
    number: usize,
    version: Version,
    opened: Option<Opened>,
    schema: SchemaRef,
    group_rows: Vec<u64>,
    missing_names: Vec<String>,
    missing_columns: Vec<Column>,
    /// For each partition key, the file's own column of that name.
    stored_keys: Vec<Option<FieldRef>>,
}

/// The table that `scan` reads, and the rows in each row group of each of its parts.
pub(super) fn survey(scan: &DatasetScan) -> Result<(Table, Vec<Vec<u64>>)> {
    let listed = &*scan.dataset.0;
    let first = sight(scan, 0)?;
    let file = first.opened.as_ref().map(|opened| opened.file.clone());
    let wanted = prune(listed, scan.query.filter.as_ref(), &first)?;
    let others = |is_wanted| (1..wanted.len()).filter(|&it| wanted[it] == is_wanted).collect();
    let mut sightings = vec![first];
    sight_all(scan, others(true), &mut sightings)?;
    if check_names(scan, file.as_ref(), &sightings).is_err() {
        // The column may be one that only the files ruled out have.
        sight_all(scan, others(false), &mut sightings)?;
        check_names(scan, file.as_ref(), &sightings)?;
    }

    let keys = key_fields(listed, &sightings)?;
    let schema = table_schema(scan, &sightings, &keys)?;
    let mut parts = Vec::new();
    let mut group_rows = Vec::new();
    for sighting in sightings.into_iter().filter(|sighting| wanted[sighting.number]) {
        let location = listed.entries[sighting.number].location.clone();
        let constants = constants(listed, &keys, &sighting.stored_keys, sighting.number);
        let part = Part {
            constants: constants.map_err(|error| location.blame(error))?,
            rows: sighting.group_rows.iter().fold(0, |sum, &rows| rows.saturating_add(sum)),
            version: sighting.version,
            row_groups: None,
            location,
        };
        parts.push((part, Mutex::new(sighting.opened)));
        group_rows.push(sighting.group_rows);
    }
    let query = scan.query.clone();
    let opener = listed.opener.clone();
    let tune = scan.tune.clone();
    Ok((Table { schema, parts, query, opener, tune }, group_rows))
}

fn sight(scan: &DatasetScan, number: usize) -> Result<Sighting> {
    let listed = &*scan.dataset.0;
    let opened = listed.entries[number].open(&listed.opener)?;
    let file = &opened.file;
    let (projected, missing_names) = scan.query.project(file, &scan.tune);
    let stored = |key: &Key| {
        let mut fields = file.footer().schema().root().children();
        let Some(field) = fields.find(|field| field.name() == key.field.name()) else {
            return Ok(None);
        };
        let schema = (scan.tune)(file.scan()).leaves(field.column_range()).schema()?;
        Ok(schema.fields().find(field.name()).map(|(_, field)| field.clone()))
    };
    Ok(Sighting {
        number,
        version: opened.version.clone(),
        schema: projected.schema()?,
        group_rows: file.footer().row_groups().iter().map(|group| group.num_rows).collect(),
        missing_names,
        missing_columns: match &scan.query.filter {
            Some(filter) => missing_columns(file, &filter.columns())?,
            None => Vec::new(),
        },
        stored_keys: listed.partitions.0.iter().map(stored).collect::<Result<_>>()?,
        opened: Some(opened),
    })
}

fn sight_all(scan: &DatasetScan, numbers: Vec<usize>, sightings: &mut Vec<Sighting>) -> Result<()> {
    let count = numbers.len();
    let threads = scan.file_threads();
    let scan = scan.clone();
    let mut bytes = 0;
    let mut descriptors = 0;
    for sighting in Ordered::new(count, threads, threads + 32, move |it| sight(&scan, numbers[it]))
    {
        let mut sighting = sighting?;
        sighting.opened = sighting.opened.filter(|opened| {
            // A parsed footer takes about as much again as its bytes.
            bytes += 2 * opened.file.info().opening_range().count() as u64;
            descriptors += usize::from(opened.holds_descriptor);
            bytes < KEPT_BYTES && (descriptors < KEPT_DESCRIPTORS || !opened.holds_descriptor)
        });
        if let Some(last) =
            sightings.last().filter(|it| it.schema.fields() == sighting.schema.fields())
        {
            sighting.schema = last.schema.clone();
        }
        sightings.push(sighting);
    }
    Ok(())
}

/// For each file, whether its folders leave the filter a chance. A key that the `first` file also
/// stores as a column is left to that column's statistics, since the two need not agree.
fn prune(listed: &Listed, filter: Option<&Filter>, first: &Sighting) -> Result<Vec<bool>> {
    let keys: Vec<_> = listed.partitions.0.iter().map(|key| key.field.clone()).collect();
    let mut wanted = Vec::with_capacity(listed.entries.len());
    for folder in listed.entries.chunk_by(|a, b| a.folders == b.folders) {
        let values = constants(listed, &keys, &first.stored_keys, wanted.len())?;
        let rest = filter.map(|filter| filter.with_constants(&values)).transpose()?;
        wanted.resize(wanted.len() + folder.len(), rest.is_none_or(|rest| may_be(&rest, true)));
    }
    Ok(wanted)
}

/// Whether some row could make `filter` come out as `truth`.
fn may_be(filter: &Filter, truth: bool) -> bool {
    match filter {
        Filter::Constant(value) => *value == Some(truth),
        Filter::Test(..) => true,
        Filter::Not(inner) => may_be(inner, !truth),
        Filter::IsTrue(inner) => !truth || may_be(inner, true),
        Filter::And(parts) | Filter::Or(parts) if matches!(filter, Filter::And(_)) == truth => {
            parts.iter().all(|part| may_be(part, truth))
        }
        Filter::And(parts) | Filter::Or(parts) => parts.iter().any(|part| may_be(part, truth)),
    }
}

/// One row of the values that the folders of the file numbered `file` give to keys not `stored`.
fn constants(
    listed: &Listed,
    fields: &[FieldRef],
    stored: &[Option<FieldRef>],
    file: usize,
) -> Result<RecordBatch> {
    let keys = listed.partitions.0.iter().zip(fields).zip(stored).filter(|(_, it)| it.is_none());
    let columns =
        keys.map(|((key, field), _)| Ok((field.clone(), key.value(file, field.data_type())?)));
    let (fields, values): (Vec<_>, _) = columns.collect::<Result<_>>()?;
    let options = RecordBatchOptions::new().with_row_count(Some(1));
    Ok(RecordBatch::try_new_with_options(Schema::new(fields).into(), values, &options)?)
}

/// Fails if a name is no key and in no file, with the `first` file's error and its nearest name.
fn check_names(scan: &DatasetScan, first: Option<&ParquetFile>, seen: &[Sighting]) -> Result<()> {
    let keys: Fields = scan.dataset.0.partitions.0.iter().map(|key| key.field.clone()).collect();
    let Some(first) = first else { return Ok(()) };
    for name in &seen[0].missing_names {
        if keys.find(name).is_none() && seen.iter().all(|it| it.missing_names.contains(name)) {
            first.scan().columns([name]).schema()?;
        }
    }
    for column in &seen[0].missing_columns {
        if column.resolve(&keys).is_err()
            && seen.iter().all(|it| it.missing_columns.contains(column))
        {
            column
                .resolve(&first.arrow_schema()?.fields().iter().chain(&keys).cloned().collect())?;
        }
    }
    Ok(())
}

/// The field of each key: as files store it, if any does, or else as its folders spell it.
fn key_fields(listed: &Listed, sightings: &[Sighting]) -> Result<Vec<FieldRef>> {
    let keys = listed.partitions.0.iter().enumerate().map(|(position, key)| {
        let stored =
            sightings.iter().filter_map(|it| Some((it.number, it.stored_keys[position].clone()?)));
        let stored: Vec<_> =
            stored.map(|(number, field)| (number, Fields::from([field]))).collect();
        let field = unite(listed, &stored)?.first().filter(|it| !it.data_type().is_null()).cloned();
        Ok(field.map_or(key.field.clone(), |it| Field::clone(&it).with_nullable(true).into()))
    });
    keys.collect()
}

fn table_schema(
    scan: &DatasetScan,
    sightings: &[Sighting],
    keys: &[FieldRef],
) -> Result<SchemaRef> {
    let names = scan.query.columns.as_ref();
    let is_chosen = |key: &&FieldRef| names.is_none_or(|names| names.contains(key.name()));
    // A file that does not store a key has it all the same.
    let with_keys = |it: &Sighting| {
        let given = keys.iter().zip(&it.stored_keys).filter(|(_, stored)| stored.is_none());
        let given = given.map(|(key, _)| key).filter(is_chosen);
        (it.number, it.schema.fields().iter().chain(given).cloned().collect())
    };
    let distinct = sightings.chunk_by(|a, b| Arc::ptr_eq(&a.schema, &b.schema));
    let distinct: Vec<_> = distinct.map(|run| with_keys(&run[0])).collect();
    let mut fields = unite(&scan.dataset.0, &distinct)?.to_vec();
    match names {
        Some(names) => in_order_of(names, &mut fields),
        None => fields.sort_by_key(|field| {
            let stored = &sightings[0].stored_keys;
            keys.iter().zip(stored).position(|(key, it)| it.is_none() && key.name() == field.name())
        }),
    }
    Ok(Schema::new_with_metadata(fields, sightings[0].schema.metadata().clone()).into())
}

/// Sorts top-level `fields` by the first of `names` that leads into each.
fn in_order_of(names: &[String], fields: &mut [FieldRef]) {
    let mut ranks = HashMap::new();
    for (rank, name) in names.iter().enumerate() {
        for top in tops(name) {
            ranks.entry(top).or_insert(rank);
        }
    }
    fields.sort_by_key(|field| ranks.get(field.name().as_str()).copied().unwrap_or(usize::MAX));
}

/// The union of the fields of numbered files.
fn unite(listed: &Listed, files: &[(usize, Fields)]) -> Result<Fields> {
    let mut all = files.first().map(|(_, fields)| fields.clone()).unwrap_or_default();
    for (second_file, fields) in files.iter().skip(1) {
        all = union(&all, fields).map_err(|second| {
            let namesakes =
                files.iter().filter_map(|(file, it)| Some((file, it.find(second.name())?.1)));
            let mut rivals = namesakes.filter(|(_, first)| common_field(first, &second).is_none());
            let (first_file, first) = rivals.next().unwrap_or((&files[0].0, &second));
            DatasetError::Clash {
                column: second.name().clone(),
                first_type: first.data_type().clone(),
                first_file: listed.entries[*first_file].location.to_string(),
                second_type: second.data_type().clone(),
                second_file: listed.entries[*second_file].location.to_string(),
            }
        })?;
    }
    Ok(all)
}
