use std::collections::TryReserveError;

use crate::MAX_DEPTH;

/// Why bytes are not the Thrift value they should be. Offsets count from the start of the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Error {
    #[error("the bytes end in the middle of a Thrift value")]
    Truncated,
    #[error("byte {offset} names no Thrift type")]
    WireType { offset: usize },
    #[error("the integer at byte {offset} is too large")]
    Overflow { offset: usize },
    #[error("the text at byte {offset} is not UTF-8")]
    Utf8 { offset: usize },
    #[error("the collection at byte {offset} holds elements of the wrong type")]
    ElementType { offset: usize },
    #[error("values nest more than {MAX_DEPTH} deep at byte {offset}")]
    TooDeep { offset: usize },
    #[error("the required field {0} is missing")]
    MissingField(&'static str),
    #[error("not a message of the compact protocol, version 1")]
    NotAMessage,
    #[error("out of memory")]
    OutOfMemory,
}

impl From<TryReserveError> for Error {
    fn from(_: TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

impl Error {
    /// Whether the same bytes followed by more might parse.
    pub fn is_truncated(&self) -> bool {
        matches!(self, Self::Truncated)
    }
}
