use std::io;
use std::path::PathBuf;

use lamella_arrow_mapping::Unwritable;

use crate::ColumnError;

/// The result of writing.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file was not written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("cannot write {}: {cause}", path.as_ref().map_or("the output".into(), |path| path.display().to_string()))]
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
    #[error(transparent)]
    Footer(#[from] lamella_file_metadata::Error),
    #[cfg(feature = "encryption")]
    #[error(transparent)]
    Encryption(#[from] lamella_encryption::Error),
    #[error("there are no batches to take a schema from: create a Writer with one")]
    NoSchema,
    #[error("an earlier error left the file unfinished")]
    Failed,
}
