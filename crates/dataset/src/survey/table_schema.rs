//! The fields of the table, from those of its files and folders.

use std::collections::HashMap;

use arrow_schema::{Field, FieldRef, Fields};
use lamella_scan::{ColumnChoice, Result};

use super::summary::{FooterSummary, Summaries, are_same};
use crate::error::DatasetError;
use crate::file_query::top_level_names;
use crate::partition::PartitionColumn;
use crate::schema::{Refusal, common_field, union};

/// The field of each key: as files store it, if any does, or else as its folders spell it.
pub(super) fn key_fields(summaries: &Summaries, columns: &[PartitionColumn]) -> Result<Fields> {
    let stored = unite(summaries, |summary| &summary.stored_keys)?;
    let fields = columns.iter().map(|column| match stored.find(column.field.name()) {
        Some((_, field)) if !field.data_type().is_null() => {
            Field::clone(field).with_nullable(true).into()
        }
        _ => column.field.clone(),
    });
    Ok(fields.collect())
}

/// The chosen columns of all the files, and then the chosen `keys`.
pub(super) fn table_fields(summaries: &Summaries, keys: &Fields) -> Result<Vec<FieldRef>> {
    let names = match &summaries.questions.options.columns {
        ColumnChoice::Named(names) => Some(names),
        _ => None,
    };
    let mut fields = unite(summaries, |summary| &summary.fields)?.to_vec();
    for key in keys.iter().filter(|key| names.is_none_or(|names| names.contains(key.name()))) {
        let stores = |summary: &FooterSummary| summary.stored_keys.find(key.name()).is_some();
        let position = fields.iter().position(|field| field.name() == key.name());
        match position {
            Some(_) if summaries.all.iter().all(stores) => {}
            // A key keeps its place among the columns if the first file stores it.
            Some(position) if stores(&summaries.all[0]) => fields[position] = key.clone(),
            _ => {
                fields.retain(|field| field.name() != key.name());
                fields.push(key.clone());
            }
        }
    }
    if let Some(names) = names {
        sort_as_named(&mut fields, names);
    }
    Ok(fields)
}

/// Sorts top-level `fields` by the first of `names` that leads into each.
fn sort_as_named(fields: &mut [FieldRef], names: &[String]) {
    let mut ranks = HashMap::new();
    for (rank, name) in names.iter().enumerate() {
        for top in top_level_names(name) {
            ranks.entry(top).or_insert(rank);
        }
    }
    fields.sort_by_cached_key(|field| {
        ranks.get(field.name().as_str()).copied().unwrap_or(usize::MAX)
    });
}

/// The union of the fields that `pick` takes from each file.
pub(super) fn unite(summaries: &Summaries, pick: fn(&FooterSummary) -> &Fields) -> Result<Fields> {
    let runs = summaries.all.chunk_by(|one, other| are_same(pick(one), pick(other)));
    let mut united = pick(&summaries.all[0]).clone();
    for summary in runs.skip(1).map(|run| &run[0]) {
        united = union(&united, pick(summary))
            .map_err(|(field, refusal)| clash(summaries, pick, summary, &field, refusal))?;
    }
    Ok(united)
}

/// The error for the `field` of `culprit`, which names an earlier file that it does not fit.
fn clash(
    summaries: &Summaries,
    pick: fn(&FooterSummary) -> &Fields,
    culprit: &FooterSummary,
    field: &FieldRef,
    refusal: Refusal,
) -> DatasetError {
    let namesakes =
        summaries.all.iter().filter_map(|it| Some((it, pick(it).find(field.name())?.1)));
    let mut rivals = namesakes.filter(|(_, other)| common_field(other, field).is_err());
    let (rival, rival_field) = rivals.next().unwrap_or((&summaries.all[0], field));
    let name = |it: &FooterSummary| summaries.questions.list.files[it.number].location.to_string();
    let column = field.name().clone();
    match refusal {
        Refusal::Geometry(what) => DatasetError::Geometry {
            column,
            what,
            first_file: name(rival),
            second_file: name(culprit),
        },
        Refusal::Types => DatasetError::Clash {
            column,
            first_type: rival_field.data_type().clone(),
            first_file: name(rival),
            second_type: field.data_type().clone(),
            second_file: name(culprit),
        },
    }
}
