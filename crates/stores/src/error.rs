//! Why files cannot be found, opened or removed.

use std::io;

use lamella_scan::ErrorKind;

/// What is wrong with a path, a glob or a URL, or with what is there.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum StoreError {
    #[error("no Parquet files were found")]
    NoFiles,
    #[error("not a valid glob: {0}")]
    Glob(&'static str),
    #[error(
        "{place} a table of {format}, whose log says which of its files count; \
         to read every file regardless, add /**/*.parquet"
    )]
    TableFormat { format: &'static str, place: String },
    #[error("cannot read {scheme}:// URLs: {reason}")]
    Scheme { scheme: String, reason: &'static str },
    #[error("the file has changed since it was first opened")]
    Changed,
    #[error("the folder cannot be overwritten, because {0:?} in it is a link")]
    Link(String),
    #[error("{0:?} is not inside the folder")]
    Outside(String),
}

impl From<StoreError> for ErrorKind {
    fn from(error: StoreError) -> Self {
        Self::Dataset(Box::new(error))
    }
}

/// The error for a setting or a URL that makes no sense.
pub(crate) fn invalid(cause: impl ToString) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, cause.to_string())
}

/// The error for a file that has been replaced or removed since it was opened.
pub(crate) fn changed() -> io::Error {
    io::Error::other(StoreError::Changed)
}
