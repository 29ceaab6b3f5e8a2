/// Why a file's statistics or Bloom filters for a column are of no use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Doubt {
    #[error("the file has none")]
    Absent,
    #[error("this writer is known to get them wrong")]
    Writer,
    #[error("the type has no order")]
    Unordered,
    #[error("the file does not say in which order its bounds are")]
    UnknownOrder,
    #[error("the bounds are of the old kind, in the wrong order for this type")]
    Deprecated,
    #[error("the bounds cannot be right")]
    Impossible,
    #[error("they answer only = and IN")]
    NotEquality,
    #[error("a value sought can be stored in several ways")]
    ManyForms,
    #[error("too many values are sought")]
    TooManyValues,
}
