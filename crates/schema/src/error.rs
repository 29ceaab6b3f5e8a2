use std::collections::TryReserveError;

use crate::MAX_DEPTH;

/// Why a list of elements is not a schema.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Error {
    #[error(transparent)]
    Thrift(#[from] lamella_thrift_compact::Error),
    #[error("the schema has no root")]
    NoRoot,
    #[error("the schema ends before the last field of group {group:?}")]
    MissingChildren { group: String },
    #[error("field {field:?} lies outside the schema's root")]
    OutsideRoot { field: String },
    #[error("field {field:?} is nested more than {MAX_DEPTH} deep")]
    TooDeep { field: String },
    #[error("field {field:?} has no valid {property}")]
    Invalid { field: String, property: &'static str },
    #[error("the schema is larger than 4 GiB")]
    TooLarge,
}

impl From<TryReserveError> for Error {
    fn from(error: TryReserveError) -> Self {
        Self::Thrift(error.into())
    }
}
