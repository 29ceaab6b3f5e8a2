//! The types that DuckDB's own reader gives, where it would take a scan's for others or refuse them.

use arrow_schema::extension::EXTENSION_TYPE_METADATA_KEY;
use arrow_schema::{DECIMAL64_MAX_PRECISION, DataType, Field, TimeUnit};
use lamella::variant::{is_variant, unshredded_type};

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
        other => other.clone(),
    };
    field.with_data_type(data_type)
}

/// The top-level `field` without its shredded columns, if it is a Variant that has some.
pub fn unshredded(field: Field) -> Field {
    match field.data_type() {
        DataType::Struct(parts) if is_variant(&field) && parts.find("typed_value").is_some() => {
            field.with_data_type(unshredded_type())
        }
        _ => field,
    }
}
