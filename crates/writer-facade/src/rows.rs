//! Rust structs in and out, through serde.
//!
//! ```
//! #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
//! struct Penguin {
//!     name: String,
//!     mass: Option<f32>,
//!     dives: Vec<u16>,
//! }
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("penguins.parquet");
//! let penguins = [Penguin { name: "Pingu".into(), mass: None, dives: vec![12, 40] }];
//! lamella_writer::rows::write(&path, &penguins)?;
//! assert_eq!(lamella_writer::rows::read::<Penguin>(&path)?, penguins);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{FieldRef, Schema, SchemaRef};
use lamella::{ParquetFile, Scan};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_arrow::schema::{SchemaLike, TracingOptions};

use crate::finished::Summary;
use crate::options::Options;
use crate::writer::Writer;

/// How many rows are turned into arrays at a time.
const BATCH_ROWS: usize = 8192;

/// Why rows were not written or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants wrap errors that describe themselves")]
pub enum Error {
    /// The type and the columns do not fit each other.
    #[error(transparent)]
    Serde(#[from] serde_arrow::Error),
    #[error(transparent)]
    Read(#[from] lamella::Error),
    #[error(transparent)]
    Write(#[from] crate::error::Error),
}

/// The schema for rows of `T`. An enum without data is stored as the names of its variants.
pub fn schema<T: DeserializeOwned>() -> Result<SchemaRef, Error> {
    Ok(Arc::new(Schema::new(Vec::<FieldRef>::from_type::<T>(tracing())?)))
}

fn tracing() -> TracingOptions {
    let options = TracingOptions::default().map_as_struct(false).allow_null_fields(true);
    options.enums_without_data_as_strings(true)
}

/// Writes `rows` to `path` with the default options.
pub fn write<T: Serialize + DeserializeOwned>(
    path: impl AsRef<Path>,
    rows: &[T],
) -> Result<Summary, Error> {
    let mut writer = Writer::create(path, schema::<T>()?, &Options::default())?;
    writer.write_rows(rows)?;
    Ok(writer.finish()?)
}

/// Reads every row of the file at `path`.
pub fn read<T: DeserializeOwned>(path: impl AsRef<Path>) -> Result<Vec<T>, Error> {
    stream(ParquetFile::open(path)?.scan())?.collect()
}

/// The rows of `scan`, which may choose columns and filter. One batch is held at a time.
pub fn stream<T: DeserializeOwned>(
    scan: Scan,
) -> Result<impl Iterator<Item = Result<T, Error>>, Error> {
    Ok(scan.batches()?.flat_map(|batch| match deserialize(batch) {
        Ok(rows) => rows.into_iter().map(Ok).collect(),
        Err(error) => vec![Err(error)],
    }))
}

fn deserialize<T: DeserializeOwned>(batch: lamella::Result<RecordBatch>) -> Result<Vec<T>, Error> {
    Ok(serde_arrow::from_record_batch(&batch?)?)
}

impl<W: Write> Writer<W> {
    /// Adds `rows`, whose fields must have the names of the file's columns. See [`schema`].
    pub fn write_rows(&mut self, rows: impl IntoIterator<Item: Serialize>) -> Result<(), Error> {
        let mut rows = rows.into_iter().peekable();
        while rows.peek().is_some() {
            let some: Vec<_> = rows.by_ref().take(BATCH_ROWS).collect();
            self.write(&serde_arrow::to_record_batch(self.schema().fields(), &some)?)?;
        }
        Ok(())
    }
}
