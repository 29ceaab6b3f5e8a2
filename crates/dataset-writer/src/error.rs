//! Why a table was not written.

use std::io;
use std::path::Path;

use arrow_schema::ArrowError;

/// The result of anything in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a table was not written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Error {
    /// An input, or the folder's earlier files, could not be read.
    #[error(transparent)]
    Read(#[from] lamella_scan::Error),
    /// A file could not be written.
    #[error(transparent)]
    Write(#[from] lamella_writer::Error),
    /// An option makes no sense.
    #[error("{0}")]
    Option(String),
    #[error("{folder} has Parquet files already, such as {file}")]
    Exists { folder: String, file: String },
}

impl Error {
    /// An error in writing the file or folder at `path`.
    pub(crate) fn of_path(path: impl AsRef<Path>, cause: io::Error) -> Self {
        lamella_writer::Error::Io { path: Some(path.as_ref().into()), cause }.into()
    }

    /// This error, with `path` as its file if it is about an output that has no name.
    pub(crate) fn or_at(self, path: impl AsRef<Path>) -> Self {
        match self {
            Self::Write(lamella_writer::Error::Io { path: None, cause }) => {
                Self::of_path(path, cause)
            }
            other => other,
        }
    }
}

impl From<ArrowError> for Error {
    fn from(error: ArrowError) -> Self {
        Self::Read(error.into())
    }
}
