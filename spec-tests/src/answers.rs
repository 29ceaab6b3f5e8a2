//! What a file must read as, from sources other than Lamella.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result};
use arrow_array::{ArrayRef, RecordBatchReader, StringArray};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::Schema;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use serde::Deserialize;

use crate::values::{self, Table};

/// An entry of answers.toml, which describes the fields.
#[derive(Deserialize)]
pub struct Recorded {
    file: PathBuf,
    pub digest: Option<String>,
    pub refusal: Option<String>,
    pub published: Option<String>,
    #[serde(default)]
    pub huge: bool,
    #[serde(default)]
    pub int96_as_millis: bool,
    pub reason: String,
}

pub fn recorded(path: &Path) -> Option<&'static Recorded> {
    #[derive(Deserialize)]
    struct Answers {
        answer: Vec<Recorded>,
    }
    static ANSWERS: LazyLock<Answers> =
        LazyLock::new(|| toml::from_str(include_str!("../answers.toml")).expect("answers.toml"));
    ANSWERS.answer.iter().find(|answer| path.ends_with(&answer.file))
}

/// The CSV file of answers that was published beside `path`, if any.
pub fn published_beside(path: &Path) -> Option<PathBuf> {
    let name = match recorded(path).and_then(|answer| answer.published.clone()) {
        Some(name) => name,
        None => format!("{}_expect.csv", path.file_stem()?.display()),
    };
    Some(path.with_file_name(name)).filter(|csv| csv.exists())
}

/// The cells parsed as `schema`'s types, an empty one as null. The headers are not compared, since the
/// published ones differ from their files'.
pub fn published(csv: &Path, schema: &Schema) -> Result<Table> {
    let records = csv::Reader::from_path(csv)?.into_records().collect::<Result<Vec<_>, _>>()?;
    let strict = CastOptions { safe: false, ..CastOptions::default() };
    let mut columns = Vec::new();
    for index in 0..records.first().map_or(0, |record| record.len()) {
        let field = schema.fields().get(index).context("a column is missing")?;
        let cells = records.iter().map(|record| record.get(index).filter(|cell| !cell.is_empty()));
        let cells: ArrayRef = Arc::new(cells.collect::<StringArray>());
        let parsed = cast_with_options(&cells, field.data_type(), &strict)?;
        columns.push((field.name().clone(), values::of(&parsed)?));
    }
    Ok(Table { rows: records.len(), columns })
}

pub fn from_parquet_crate(path: &Path) -> Result<Table> {
    let batches = ParquetRecordBatchReaderBuilder::try_new(File::open(path)?)?.build()?;
    Table::new(&batches.schema(), batches)
}
