//! One unit for INT96 timestamps that files give in different units.
//!
//! A file's INT96 column comes in microseconds if Spark wrote it, or if it has dates beyond the
//! years 1677 to 2262. The finer unit of other files does for it in the first case, and only the
//! values tell whether the second is true too.

use arrow_schema::{FieldRef, TimeUnit};
use lamella_file_reader::ParquetFile;
use lamella_scan::{ErrorKind, Result};
use lamella_schema::PhysicalType;

use super::summary::Summaries;
use crate::schema::{timestamp_units, with_unit_at_most};

/// Gives each of the table's `fields` a coarser unit if an INT96 value of some file needs that.
pub(super) fn make_room_for_far_dates(
    summaries: &Summaries,
    fields: &mut [FieldRef],
) -> Result<()> {
    for summary in summaries.all.iter().filter(|summary| summary.has_int96) {
        for own in &summary.fields {
            let Some(own_unit) = timestamp_units(own).into_iter().min() else {
                continue;
            };
            let Some(field) = fields.iter_mut().find(|field| field.name() == own.name()) else {
                continue;
            };
            let table_unit = timestamp_units(field).into_iter().max().unwrap_or(own_unit);
            if own_unit >= table_unit || field.data_type() == own.data_type() {
                continue;
            }
            let opened = match &summary.opened {
                Some(opened) => opened.clone(),
                None => summaries.questions.list.open(summary.number)?,
            };
            if !fits(&opened.file, own.name(), table_unit)? {
                *field = with_unit_at_most(field, own_unit);
            }
        }
    }
    Ok(())
}

/// Whether `unit` holds all the INT96 values in the top-level field `name`.
fn fits(file: &ParquetFile, name: &str, unit: TimeUnit) -> Result<bool> {
    let schema = file.footer().schema();
    let fields = schema.root().children().filter(|field| field.name() == name);
    let leaves = fields.flat_map(|field| field.column_range());
    let int96 = leaves.filter(|&leaf| schema.column(leaf).physical_type() == PhysicalType::Int96);
    for batch in file.scan().leaves(int96).int96_unit(unit).batches()? {
        match batch {
            Ok(_) => {}
            // If the cause is a damaged page, the read itself will say so.
            Err(error) if matches!(error.kind(), ErrorKind::Column(_)) => return Ok(false),
            Err(error) => return Err(error),
        }
    }
    Ok(true)
}
