//! Trials of codecs and encodings, for the whole file or one column at a time.

use std::path::Path;

use lamella::ParquetFile;
use lamella_writer::compare::{Comparison, Plan, compare};
use serde::Serialize;

use crate::error::{Error, Result};

#[derive(Serialize)]
pub(super) struct FileComparison {
    #[serde(flatten)]
    comparison: Comparison,
    /// The `lamella rewrite` line that follows the recommendation.
    command: String,
}

/// Each codec for the whole file.
pub(super) fn codecs(file: &ParquetFile) -> Result<FileComparison> {
    let comparison = compare(file, &Plan { most_columns: 0, ..Plan::default() })?;
    let path = Path::new(file.source().name().unwrap_or("-"));
    Ok(FileComparison { command: comparison.recommended.command(path), comparison })
}

/// Each encoding and codec for one column.
pub(super) fn encodings(file: &ParquetFile, column: usize) -> Result<Comparison> {
    if column >= file.footer().schema().num_columns() {
        return Err(Error::Missing("column"));
    }
    let plan = Plan { leaves: vec![column], whole_file: false, ..Plan::default() };
    Ok(compare(file, &plan)?)
}
