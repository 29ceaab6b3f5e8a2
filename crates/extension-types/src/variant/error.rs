use arrow_schema::DataType;
use lamella_variant::Error as EncodingError;

/// Why a column's parts do not make Variant values.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Error {
    #[error(transparent)]
    Encoding(#[from] EncodingError),
    #[error("a Variant is a struct of binary metadata and a value or typed_value, not {0}")]
    Layout(DataType),
    #[error("a Variant cannot be shredded as {0}")]
    TypedValue(DataType),
    #[error("a shredded Variant has both a value and a typed_value")]
    Conflict,
    #[error("a Variant has shredded fields, but its value is not an object")]
    NotAnObject,
}
