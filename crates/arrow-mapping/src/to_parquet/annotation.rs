//! Logical types that an Arrow field carries in its metadata, not in its type.

use arrow_schema::Field;
use lamella_schema::{
    EdgeInterpolationAlgorithm as Edges, GeographyType, GeometryType, LogicalType, PhysicalType,
    SchemaElement, VariantType,
};
use serde_json::Value;

/// The key of Arrow field metadata for an annotation that Arrow has no type for: `ENUM`, `BSON`,
/// `FILE` or `TIME_UTC`. Reading sets it and writing obeys it.
pub const ANNOTATION_KEY: &str = "PARQUET:logical_type";

/// The value of [`ANNOTATION_KEY`] for `logical_type`, if it needs one.
pub(crate) fn label(logical_type: &LogicalType) -> Option<&'static str> {
    Some(match logical_type {
        LogicalType::Enum => "ENUM",
        LogicalType::Bson => "BSON",
        LogicalType::File => "FILE",
        LogicalType::Time(time) if time.is_adjusted_to_utc => "TIME_UTC",
        _ => return None,
    })
}

/// Annotates `element` as the metadata of `field` asks, if its storage is what that needs.
pub(super) fn apply<'a>(field: &Field, element: SchemaElement<'a>) -> SchemaElement<'a> {
    let is_group = element.physical_type.is_none();
    let is_bytes = element.physical_type == Some(PhysicalType::ByteArray);
    let find = |name| match (name, &element.logical_type) {
        ("arrow.uuid", None) if element.type_length == Some(16) => Some(LogicalType::Uuid),
        ("arrow.json", Some(LogicalType::String)) => Some(LogicalType::Json),
        ("arrow.parquet.variant" | "parquet.variant", _) if is_group => {
            Some(LogicalType::Variant(VariantType { specification_version: Some(1) }))
        }
        ("geoarrow.wkb", None) if is_bytes => geospatial(field.extension_type_metadata()),
        ("ENUM", Some(LogicalType::String)) => Some(LogicalType::Enum),
        ("BSON", None) if is_bytes => Some(LogicalType::Bson),
        ("FILE", _) if is_group => Some(LogicalType::File),
        ("TIME_UTC", Some(LogicalType::Time(time))) => Some(LogicalType::time(time.unit, true)),
        _ => None,
    };
    let label = field.metadata().get(ANNOTATION_KEY).map(String::as_str);
    match field.extension_type_name().into_iter().chain(label).find_map(find) {
        Some(logical_type) => element.annotated(logical_type),
        None => element,
    }
}

/// `None` if GeoArrow's `metadata` says something that Parquet cannot.
fn geospatial(metadata: Option<&str>) -> Option<LogicalType> {
    let metadata = metadata.filter(|text| !text.is_empty()).unwrap_or("{}");
    let metadata: Value = serde_json::from_str(metadata).ok()?;
    let crs = match &metadata["crs"] {
        // To GeoArrow no CRS means an unknown one; to Parquet, longitude and latitude.
        Value::Null => Some("srid:0".into()),
        Value::String(crs) if crs == "OGC:CRS84" => None,
        Value::String(srid) if metadata["crs_type"] == "srid" => Some(format!("srid:{srid}")),
        Value::String(crs) => Some(crs.clone()),
        projjson => Some(projjson.to_string()),
    };
    let algorithm = match metadata["edges"].as_str().unwrap_or("planar") {
        "planar" => return Some(LogicalType::Geometry(GeometryType { crs })),
        "spherical" => None,
        "vincenty" => Some(Edges::Vincenty),
        "thomas" => Some(Edges::Thomas),
        "andoyer" => Some(Edges::Andoyer),
        "karney" => Some(Edges::Karney),
        _ => return None,
    };
    Some(LogicalType::Geography(GeographyType { crs, algorithm }))
}
