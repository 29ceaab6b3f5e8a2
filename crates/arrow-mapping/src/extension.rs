//! Logical types that Arrow knows as extension types.

use std::collections::BTreeMap;

use arrow_schema::DataType;
use lamella_schema::{EdgeInterpolationAlgorithm, Field, LogicalType};
use serde_json::{Value, json};

/// A CRS that many columns refer to is copied into each. Real ones take a few KiB.
const LONGEST_SHARED_CRS: usize = 32 << 10;

/// The name and metadata of the extension type for `field`, if `storage` is one that it allows.
pub(crate) fn of(
    field: Field<'_>,
    storage: &DataType,
    file_metadata: &BTreeMap<String, String>,
) -> Option<(&'static str, String)> {
    let geoarrow = |crs, edges| ("geoarrow.wkb", geoarrow(crs, edges, file_metadata));
    Some(match (field.logical_type()?, storage) {
        (LogicalType::Uuid, DataType::FixedSizeBinary(_)) => ("arrow.uuid", String::new()),
        (LogicalType::Json, _) if storage.is_string() => ("arrow.json", String::new()),
        (LogicalType::Variant(_), DataType::Struct(parts)) => {
            let part = |name| parts.find(name).map(|(_, part)| part.data_type());
            // Without its `value`, a shredded variant would seem to have nulls where it has none.
            let is_whole = parts.len() == field.children().len() && part("metadata").is_some();
            let has_values = part("value").or(part("typed_value")).is_some();
            (is_whole && has_values).then(|| ("arrow.parquet.variant", String::new()))?
        }
        (LogicalType::Timestamp(timestamp), DataType::Decimal128(..)) => {
            ("lamella.timestamp", if timestamp.is_adjusted_to_utc { "UTC" } else { "" }.into())
        }
        (LogicalType::Geometry(geometry), _) if storage.is_binary() => {
            geoarrow(geometry.crs.as_deref(), None)
        }
        (LogicalType::Geography(geography), _) if storage.is_binary() => {
            let edges = geography.algorithm.unwrap_or(EdgeInterpolationAlgorithm::Spherical);
            geoarrow(geography.crs.as_deref(), Some(edges))
        }
        _ => return None,
    })
}

fn geoarrow(
    crs: Option<&str>,
    edges: Option<EdgeInterpolationAlgorithm>,
    file_metadata: &BTreeMap<String, String>,
) -> String {
    let crs = crs.filter(|crs| !crs.is_empty()).unwrap_or("OGC:CRS84");
    let shared = crs.strip_prefix("projjson:").and_then(|key| file_metadata.get(key));
    let definition = shared.filter(|it| it.len() <= LONGEST_SHARED_CRS).map_or(crs, String::as_str);
    let mut metadata = match (serde_json::from_str(definition), crs.strip_prefix("srid:")) {
        (Ok(Value::Object(projjson)), _) => json!({ "crs": projjson, "crs_type": "projjson" }),
        (_, Some(srid)) => json!({ "crs": srid, "crs_type": "srid" }),
        _ if crs == "OGC:CRS84" => json!({ "crs": crs, "crs_type": "authority_code" }),
        _ => json!({ "crs": definition }),
    };
    if let Some(edges) = edges {
        metadata["edges"] = edges.to_string().to_lowercase().into();
    }
    metadata.to_string()
}
