//! What can go wrong with a comparison.

/// Why there is no comparison.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Error {
    #[error(transparent)]
    Read(#[from] lamella::Error),
    #[error(transparent)]
    Write(#[from] crate::error::Error),
    #[error("there is nothing to compare: the file has no values")]
    Empty,
    #[error("a single row of the file is larger than a quick sample may be")]
    HugeRows,
}
