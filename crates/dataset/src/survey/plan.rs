//! From a dataset and the options of a scan to the plan of a table.

use std::collections::HashSet;
use std::sync::Mutex;

use arrow_array::RecordBatch;
use arrow_schema::{Fields, Schema};
use lamella_arrow_mapping::StringLayout;
use lamella_file_reader::ParquetFile;
use lamella_predicate::Filter;
use lamella_scan::{ColumnChoice, Result, ScanOptions};

use super::int96::make_room_for_far_dates;
use super::prune::{files_that_may_match, one_row};
use super::summary::{FooterSummary, Questions, Summaries};
use super::table_schema::{key_fields, table_fields, unite};
use crate::dataset::{Dataset, FileList};
use crate::file_query::{is_missing, options_for_each_file};
use crate::partition::{PartitionColumn, declared_fields};
use crate::table::{Part, PlannedPart, TablePlan};

/// Reads the footers of the files that count. The offset and the limit are left to the caller.
pub(crate) fn plan_table(dataset: &Dataset, options: &ScanOptions) -> Result<TablePlan> {
    let list = &*dataset.0;
    let threads = dataset.threads(options.threads).for_files;
    let first = list.open(0)?;
    let first_file = first.file.clone();
    let declared = declared_fields(first_file.footer());
    let columns = list.keys.iter().map(|key| list.rules.column(key, &declared));
    let columns: Vec<_> = columns.collect::<Result<_>>()?;

    let mut summaries = Summaries::new(questions(dataset, options), first)?;
    let stored_keys = &summaries.all[0].stored_keys;
    let may_match = files_that_may_match(list, &columns, stored_keys, options.filter.as_ref())?;
    let (matching, ruled_out) = (1..list.files.len()).partition(|&number| may_match[number]);
    summaries.read(matching, threads)?;
    if check_names(&summaries, &first_file, &columns, options).is_err() {
        // The column may be one that only the files ruled out have.
        summaries.read(ruled_out, threads)?;
        check_names(&summaries, &first_file, &columns, options)?;
    }

    let keys = key_fields(&summaries, &columns)?;
    let filter = pinned_filter(&summaries, &keys, options)?;
    let schema = match &options.target_schema {
        Some(target) => target_with_chosen_columns(target, &options.columns)?,
        None => {
            let mut fields = table_fields(&summaries, &keys)?;
            make_room_for_far_dates(&summaries, &mut fields)?;
            let is_whole = options.columns == ColumnChoice::All
                && options.row_numbers.is_none()
                && options.strings != StringLayout::Bytes;
            std::mem::take(&mut summaries.metadata).finish(fields.into(), is_whole)
        }
    };
    let file_options = summaries.questions.options.clone();
    let mut parts = Vec::new();
    for summary in summaries.all.into_iter().filter(|summary| may_match[summary.number]) {
        let location = &list.files[summary.number].location;
        let constants = constants(list, &columns, &keys, &summary);
        let part = constants.and_then(|it| planned_part(list, summary, it, &file_options));
        parts.push(part.map_err(|error| location.blame(error))?);
    }
    let opener = list.opener.clone();
    Ok(TablePlan { schema: schema.into(), parts, options: file_options, filter, opener })
}

fn questions(dataset: &Dataset, options: &ScanOptions) -> Questions {
    let mut file_options = options_for_each_file(options);
    if let (Some(target), ColumnChoice::All) = (&options.target_schema, &options.columns) {
        let names = target.fields().iter().map(|field| field.name().clone());
        file_options.columns = ColumnChoice::Named(names.collect());
    }
    Questions { list: dataset.0.clone(), options: file_options, filter: options.filter.clone() }
}

fn target_with_chosen_columns(target: &Schema, columns: &ColumnChoice) -> Result<Schema> {
    let ColumnChoice::Named(names) = columns else {
        return Ok(target.clone());
    };
    let positions = names.iter().map(|name| target.index_of(name));
    Ok(target.project(&positions.collect::<Result<Vec<_>, _>>()?)?)
}

/// Fails if a name is in no file, no folder and no target schema. The error is that of the `first`
/// file, and so suggests its nearest name.
fn check_names(
    summaries: &Summaries,
    first: &ParquetFile,
    columns: &[PartitionColumn],
    options: &ScanOptions,
) -> Result<()> {
    let targeted = options.target_schema.iter().flat_map(|target| target.fields());
    let known: Fields =
        columns.iter().map(|column| &column.field).chain(targeted).cloned().collect();

    let mut missing = summaries.all[0].missing_names.clone();
    missing.retain(|name| known.find(name).is_none());
    for summary in &summaries.all[1..] {
        if missing.is_empty() {
            break;
        }
        let also_missing: HashSet<_> = summary.missing_names.iter().collect();
        missing.retain(|name| also_missing.contains(name));
    }
    if let Some(name) = missing.first() {
        first.scan().columns([name]).schema()?;
    }

    for column in options.filter.iter().flat_map(Filter::columns) {
        let lacks = |summary: &FooterSummary| is_missing(column, &summary.tested_fields);
        if is_missing(column, &known) && summaries.all.iter().all(lacks) {
            let own = first.arrow_schema()?;
            column.resolve(&own.fields().iter().chain(&known).cloned().collect())?;
        }
    }
    Ok(())
}

/// The filter, with each literal given the meaning that it has for the table's column.
fn pinned_filter(
    summaries: &Summaries,
    keys: &Fields,
    options: &ScanOptions,
) -> Result<Option<Filter>> {
    let Some(filter) = &options.filter else {
        return Ok(None);
    };
    // Columns that make no one type can still be tested file by file, as for nulls.
    let tested = unite(summaries, |summary| &summary.tested_fields).unwrap_or_default();
    let targeted = options.target_schema.iter().flat_map(|target| target.fields());
    let fields: Fields = targeted.chain(&tested).chain(keys).cloned().collect();
    Ok(Some(filter.pinned_to(&Schema::new(fields))?))
}

/// One row of the values that a file's folders give to the `keys` that it does not store.
fn constants(
    list: &FileList,
    columns: &[PartitionColumn],
    keys: &Fields,
    summary: &FooterSummary,
) -> Result<RecordBatch> {
    let mut constants = Vec::new();
    for ((key, column), field) in list.keys.iter().zip(columns).zip(keys) {
        if summary.stored_keys.find(&key.name).is_some() {
            continue;
        }
        let value = if field.data_type() == column.field.data_type() {
            column.values.slice(summary.number, 1)
        } else {
            key.parse(summary.number, field)?
        };
        constants.push((field.clone(), value));
    }
    one_row(constants)
}

fn planned_part(
    list: &FileList,
    summary: FooterSummary,
    constants: RecordBatch,
    options: &ScanOptions,
) -> Result<PlannedPart> {
    let FooterSummary { number, version, opened, row_group_rows, .. } = summary;
    let count = row_group_rows.len();
    let mut rows = 0_u64;
    for row_group in options.row_groups.clone().unwrap_or_else(|| (0..count).collect()) {
        let missing = || lamella_file_metadata::Error::NoSuchRowGroup { row_group, count };
        rows = rows.saturating_add(*row_group_rows.get(row_group).ok_or_else(missing)?);
    }
    let location = list.files[number].location.clone();
    let part = Part { location, version, row_groups: None, rows, constants };
    Ok(PlannedPart { part, row_group_rows, row_ranges: None, opened: Mutex::new(opened) })
}
