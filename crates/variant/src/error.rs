/// Why bytes are not a Variant, or a value cannot become one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Error {
    #[error("Variant metadata has version {0}; only version 1 is known")]
    Version(u8),
    #[error("a Variant refers to bytes past its end")]
    Truncated,
    #[error("Variant type {0} is unknown")]
    UnknownType(u8),
    #[error("a Variant holds text that is not UTF-8")]
    Utf8(#[from] std::str::Utf8Error),
    #[error("a Variant decimal has scale {0}; the most is 38")]
    Scale(u8),
    #[error("a Variant uses field name {id}, but its metadata has {count}")]
    NoSuchName { id: usize, count: usize },
    #[error("a Variant object has the field {0:?} twice")]
    DuplicateField(String),
    #[error("the values of a Variant array or object overlap")]
    Overlap,
    #[error("a Variant is nested more than {} deep", crate::MAX_DEPTH)]
    TooDeep,
    #[error("a Variant cannot be larger than 4 GiB")]
    TooLarge,
}
