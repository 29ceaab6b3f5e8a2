use crate::{Encoding, PageType};

/// What is wrong with a page.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The header does not parse.
    #[error("invalid page header: {0}")]
    Thrift(#[from] lamella_thrift_compact::Error),
    /// A count or a length is negative.
    #[error("invalid page header: {field} is {value}")]
    Negative {
        /// The field's name in the specification.
        field: &'static str,
        /// Its value.
        value: i32,
    },
    /// The header lacks the part that goes with its type.
    #[error("invalid page header: a {0} does not describe its values")]
    NoParticulars(PageType),
    /// The body has changed since it was written.
    #[error("checksum mismatch: the page's CRC is {found:08x}, but its header says {stated:08x}")]
    Checksum {
        /// The CRC in the header.
        stated: u32,
        /// The CRC of the body.
        found: u32,
    },
    /// The levels are longer than the body.
    #[error("the levels run past the end of the page")]
    LevelsOverrun,
    /// The levels are in an encoding that is only for values.
    #[error("levels cannot be encoded as {0}")]
    LevelEncoding(Encoding),
}

impl Error {
    /// Whether the header may only be longer than the bytes given.
    pub fn is_truncated(&self) -> bool {
        matches!(self, Self::Thrift(error) if error.is_truncated())
    }
}
