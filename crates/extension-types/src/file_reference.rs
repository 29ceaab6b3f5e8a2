//! FILE columns. A scan gives the stored struct; [`resolve`] says which bytes a row stands for.

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{Array, StructArray};
use arrow_schema::Field;
use lamella_variant::Variant;

use crate::accessors;

/// The bytes that a value stands for. Nothing here follows a URI.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Content<'a> {
    /// These.
    Inline(&'a [u8]),
    /// A part of another file.
    External {
        /// Absolute or relative.
        uri: &'a str,
        /// Where the part starts.
        offset: u64,
        /// Its length, or `None` for the whole file.
        size: Option<u64>,
    },
}

/// Why a value stands for no bytes.
#[derive(Clone, Copy, Debug, Eq, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("a FILE value has neither inline bytes nor a uri")]
    Nothing,
    #[error("a FILE value has an offset but no size")]
    NoSize,
    #[error("the {0} of a FILE value is negative, or of another type")]
    Field(&'static str),
}

/// What `row` of a FILE column stands for; `None` if it is null.
pub fn resolve(column: &StructArray, row: usize) -> Result<Option<Content<'_>>, Error> {
    if column.is_null(row) {
        return Ok(None);
    }
    let part = |name| column.column_by_name(name).filter(|part| part.is_valid(row));
    let bytes = |name| {
        let unannotated = Field::new("", arrow_schema::DataType::Null, true);
        part(name).and_then(|part| accessors::primitive(&unannotated, part)?(row))
    };
    let number = |name| {
        let of =
            |part: &dyn Array| part.as_primitive_opt::<Int64Type>()?.value(row).try_into().ok();
        part(name).map(|part| of(part).ok_or(Error::Field(name))).transpose()
    };
    match (bytes("inline"), bytes("uri")) {
        (Some(Variant::Binary(inline)), _) => Ok(Some(Content::Inline(inline))),
        (Some(_), _) => Err(Error::Field("inline")),
        (None, None | Some(Variant::String(""))) => Err(Error::Nothing),
        (None, Some(Variant::String(uri))) => match (number("offset")?, number("size")?) {
            (Some(_), None) => Err(Error::NoSize),
            (offset, size) => {
                Ok(Some(Content::External { uri, offset: offset.unwrap_or(0), size }))
            }
        },
        (None, Some(_)) => Err(Error::Field("uri")),
    }
}
