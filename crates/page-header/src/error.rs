/// What is wrong with a page.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The header does not parse.
    #[error("invalid page header: {0}")]
    Thrift(#[from] lamella_thrift_compact::Error),
}

impl Error {
    /// Whether the header may only be longer than the bytes given.
    pub fn is_truncated(&self) -> bool {
        matches!(self, Self::Thrift(error) if error.is_truncated())
    }
}
