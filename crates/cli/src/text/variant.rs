//! Variant values as the JSON that they stand for.

use arrow_array::Array;
use arrow_schema::{ArrowError, Field};
use lamella::variant;

use super::{Result, Values, each};

pub fn values<'a>(field: &Field, array: &dyn Array) -> Result<Values<'a>> {
    let invalid = |error| ArrowError::ParseError(format!("column {:?}: {error}", field.name()));
    let texts = variant::to_json(array).map_err(invalid)?;
    Ok(each(move |index, out| out.extend_from_slice(texts.value(index).as_bytes())))
}
