//! Trials of codecs and encodings, one column at a time.

use lamella::ParquetFile;
use lamella_writer::compare::{Comparison, Plan, compare};

use crate::error::{Error, Result};

/// Each encoding and codec for `column`, or else each codec for the whole file.
pub(super) fn trials(file: &ParquetFile, column: Option<usize>) -> Result<Comparison> {
    let mut plan = Plan { most_columns: 0, ..Plan::default() };
    if let Some(number) = column {
        let column =
            file.footer().schema().columns().nth(number).ok_or(Error::Missing("column"))?;
        let names =
            column.path().into_iter().map(|name| format!("\"{}\"", name.replace('"', "\"\"")));
        // A map's key and value are only read together, so both may be tried.
        (plan.columns, plan.most_columns) = (vec![names.collect::<Vec<_>>().join(".")], usize::MAX);
    }
    Ok(compare(file, &plan)?)
}
