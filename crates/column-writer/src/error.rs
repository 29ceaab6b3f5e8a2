//! What can go wrong with a column.

use arrow_schema::{ArrowError, DataType};

/// Why a column's data cannot be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("the file's schema says {expected}, but the batch has {found}")]
    WrongType { expected: DataType, found: DataType },
    #[error("it has a null, but the file's schema says that it is not nullable")]
    Null,
    #[error("it has the value {value}, but {limit}")]
    Value { value: String, limit: &'static str },
    #[error("it has a list of {found} elements, but the file's schema says that each has {size}")]
    ListSize { size: i64, found: i64 },
    #[error("one row has 2 GiB or more, which no page can hold")]
    RowTooLarge,
    #[error(transparent)]
    Levels(#[from] lamella_levels::Error),
    #[error(transparent)]
    Compression(#[from] lamella_compression::Error),
    #[error(transparent)]
    Arrow(#[from] ArrowError),
}
