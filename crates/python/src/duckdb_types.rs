//! The types that DuckDB's own reader gives, where it would take a scan's for others or refuse them.

use std::sync::Arc;

use arrow_array::{Array, ArrayRef, make_array};
use arrow_schema::extension::EXTENSION_TYPE_METADATA_KEY;
use arrow_schema::{ArrowError, DECIMAL64_MAX_PRECISION, DataType, Field, TimeUnit};
use lamella::variant::{is_variant, unshred, unshredded_type};

use crate::nested::{children_of, map_children};

/// `field` as DuckDB should get it. The fields inside it are left as they are.
pub fn adapt(mut field: Field) -> Field {
    // DuckDB has no edges but straight ones, and reads a geography as a geometry.
    let has_edges = |metadata: &str| {
        serde_json::from_str(metadata).is_ok_and(|it: serde_json::Value| it["edges"].is_string())
    };
    if field.extension_type_name() == Some("geoarrow.wkb")
        && field.extension_type_metadata().is_some_and(has_edges)
    {
        field.metadata_mut().insert(EXTENSION_TYPE_METADATA_KEY.to_owned(), "{}".to_owned());
    }
    let data_type = match field.data_type() {
        // DuckDB takes these over without a copy.
        &DataType::Decimal128(precision @ ..=DECIMAL64_MAX_PRECISION, scale) => {
            DataType::Decimal64(precision, scale)
        }
        DataType::Float16 => DataType::Float32,
        DataType::Timestamp(TimeUnit::Second | TimeUnit::Millisecond, zone) => {
            DataType::Timestamp(TimeUnit::Microsecond, zone.clone())
        }
        DataType::Struct(parts) if is_variant(&field) && parts.find("typed_value").is_some() => {
            unshredded_type()
        }
        other => other.clone(),
    };
    field.with_data_type(data_type)
}

/// `array` with each Variant put together that is shredded there, and is not in `wanted`.
pub fn unshred_within(array: &ArrayRef, wanted: &Field) -> Result<ArrayRef, ArrowError> {
    if array.data_type() == wanted.data_type() {
        return Ok(array.clone());
    }
    if is_variant(wanted) && *wanted.data_type() == unshredded_type() {
        let whole = unshred(array).map_err(|error| ArrowError::ExternalError(error.into()))?;
        return Ok(Arc::new(whole));
    }
    let wanted_children = children_of(wanted.data_type());
    if wanted_children.is_empty() {
        return Ok(array.clone());
    }
    let data = array.to_data();
    let mut children = Vec::new();
    for (child, wanted) in data.child_data().iter().zip(wanted_children) {
        children.push(unshred_within(&make_array(child.clone()), &wanted)?.into_data());
    }
    let mut types = children.iter().map(|child| child.data_type().clone());
    let data_type = map_children(array.data_type(), |field| {
        let data_type = types.next().expect("each field has an array");
        Field::clone(field).with_data_type(data_type).into()
    });
    if data_type == *array.data_type() {
        return Ok(array.clone());
    }
    Ok(make_array(data.into_builder().data_type(data_type).child_data(children).build()?))
}
