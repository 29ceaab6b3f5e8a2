//! What can go wrong with a file.

use std::io;
use std::path::{Path, PathBuf};

use lamella_arrow_mapping::Unwritable;
use lamella_column_writer::Error as ColumnError;

/// The result of writing.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file was not written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Error {
    #[error("cannot write {}: {cause}", describe(path.as_deref()))]
    Io { path: Option<PathBuf>, cause: io::Error },
    /// A type that Parquet cannot hold.
    #[error(transparent)]
    Schema(#[from] Unwritable),
    /// Data that Parquet, or the file's schema, cannot hold.
    #[error("column {column:?} cannot be written: {cause}")]
    Column { column: String, cause: ColumnError },
    #[error("the batch has the columns {found:?}, but the file has {expected:?}")]
    WrongColumns { expected: Vec<String>, found: Vec<String> },
    #[error("the rows are not in the declared order: column {column:?} breaks it at row {row}")]
    Unsorted { column: String, row: u64 },
    /// An option names a column that the schema lacks.
    #[error(transparent)]
    UnknownColumn(#[from] lamella_arrow_mapping::Error),
    /// An option makes no sense.
    #[error("{0}")]
    Option(String),
    /// Nothing was written, and the writer can go on. The rows can be read and written instead.
    #[error("the row group cannot be copied as it is: {0}")]
    CannotAppend(String),
    #[error("cannot read the row group to copy: {0}")]
    Source(io::Error),
    #[error(transparent)]
    Footer(#[from] lamella_file_metadata::Error),
    #[cfg(feature = "encryption")]
    #[error(transparent)]
    Encryption(#[from] lamella_encryption::Error),
    #[error("there are no batches to take a schema from: create a Writer with one")]
    NoSchema,
    #[error("writing was cancelled")]
    Cancelled,
    #[error("an earlier error left the file unfinished")]
    Failed,
}

impl Error {
    /// An error of a sink that has no path.
    pub(crate) fn of_sink(cause: io::Error) -> Self {
        Self::Io { path: None, cause }
    }

    /// An error of the file at `path`.
    pub fn of_file(path: &Path, cause: io::Error) -> Self {
        Self::Io { path: Some(path.into()), cause }
    }
}

fn describe(path: Option<&Path>) -> String {
    match path {
        Some(path) => path.display().to_string(),
        None => "the output".into(),
    }
}
