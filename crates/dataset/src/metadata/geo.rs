//! The entry `geo` of GeoParquet, and GeoArrow's metadata for one field.

use std::collections::{BTreeMap, BTreeSet};

use arrow_schema::{Fields, Schema};
use lamella_stores::Location;
use serde_json::{Map, Value};

use crate::error::DatasetError;

pub(super) const GEO_KEY: &str = "geo";
/// Longitude and latitude on WGS 84, which is what a column without a `crs` has.
const DEFAULT_CRS: &str = "OGC:CRS84";

type Object = Map<String, Value>;

#[derive(Default)]
pub(super) struct GeoMerger {
    /// The first entry, for its version and its primary column.
    first: Option<Object>,
    /// The text of that entry, as long as there has been no other.
    only_text: Option<String>,
    /// The merged description of each column, and the file that first had it.
    columns: BTreeMap<String, (Object, String)>,
    /// The binary and nested columns that some file has without calling them geometries.
    unclaimed: BTreeSet<String>,
}

impl GeoMerger {
    pub fn add(&mut self, schema: &Schema, location: &Location) -> Result<(), DatasetError> {
        let text = schema.metadata().get(GEO_KEY);
        let entry: Option<Object> = text.and_then(|text| serde_json::from_str(text).ok());
        let described = entry.as_ref().and_then(|entry| entry.get("columns")?.as_object());
        for field in schema.fields() {
            let name = field.name();
            match described.and_then(|columns| columns.get(name)?.as_object()) {
                Some(column) => self.add_column(name, column, location)?,
                None => {
                    let may_be_geometry =
                        field.data_type().is_binary() || field.data_type().is_nested();
                    if may_be_geometry && !self.unclaimed.contains(name) {
                        self.unclaimed.insert(name.clone());
                    }
                }
            }
        }
        if self.first.is_none() {
            self.first = entry;
            self.only_text = text.cloned();
        } else if self.only_text.as_ref() != text {
            self.only_text = None;
        }
        Ok(())
    }

    fn add_column(
        &mut self,
        name: &str,
        column: &Object,
        file: &Location,
    ) -> Result<(), DatasetError> {
        let Some((merged, first_file)) = self.columns.get_mut(name) else {
            self.columns.insert(name.to_owned(), (column.clone(), file.to_string()));
            return Ok(());
        };
        check_same_meaning(merged, column).map_err(|what| DatasetError::Geometry {
            column: name.to_owned(),
            what,
            first_file: first_file.clone(),
            second_file: file.to_string(),
        })?;
        let bounding_box = union_of_boxes(merged, column);
        let geometry_types = union_of_types(merged, column);
        merged.retain(|key, value| key == "crs" || column.get(key) == Some(value));
        merged.extend(bounding_box.map(|corners| ("bbox".to_owned(), corners)));
        merged.insert("geometry_types".to_owned(), geometry_types);
        Ok(())
    }

    /// The entry for a table with these `fields`, unless it has no geometry.
    pub fn finish(&self, fields: &Fields) -> Option<String> {
        let mut columns = Object::new();
        for (name, (column, _)) in &self.columns {
            if fields.find(name).is_none() || self.unclaimed.contains(name) {
                continue;
            }
            let mut column = column.clone();
            // A covering names another column, which holds the box of each row.
            let covering = column.get("covering").and_then(|it| it["bbox"]["xmin"][0].as_str());
            if covering.is_some_and(|name| fields.find(name).is_none()) {
                column.remove("covering");
            }
            columns.insert(name.clone(), column.into());
        }
        let mut entry = self.first.clone()?;
        if self.only_text.is_some() && entry.get("columns")?.as_object() == Some(&columns) {
            return self.only_text.clone();
        }
        let primary = entry.get("primary_column").and_then(Value::as_str);
        if !primary.is_some_and(|primary| columns.contains_key(primary)) {
            entry.insert("primary_column".to_owned(), columns.keys().next()?.as_str().into());
        }
        entry.insert("columns".to_owned(), columns.into());
        Some(Value::Object(entry).to_string())
    }
}

/// Fails with what differs between the extension metadata of two GeoArrow fields.
pub(crate) fn common_geoarrow(first: &str, second: &str) -> Result<(), &'static str> {
    let parse = |text| {
        let mut object: Object = serde_json::from_str(text).unwrap_or_default();
        // Unlike in GeoParquet, a missing coordinate system is an unknown one.
        object.entry("crs").or_insert(Value::Null);
        object
    };
    check_same_meaning(&parse(first), &parse(second))
}

/// Fails with what makes the same bytes mean another place in one column than in the other.
fn check_same_meaning(first: &Object, second: &Object) -> Result<(), &'static str> {
    let edges = |column: &Object| column.get("edges").filter(|edges| *edges != "planar").cloned();
    if crs_identity(first) != crs_identity(second) || first.get("epoch") != second.get("epoch") {
        Err("coordinate system")
    } else if first.get("encoding") != second.get("encoding") {
        Err("encoding")
    } else if edges(first) != edges(second) {
        Err("kind of edge")
    } else {
        Ok(())
    }
}

/// A coordinate system's code, such as `EPSG:3857`, or else all of its definition. Two versions of
/// one library spell one system differently.
fn crs_identity(column: &Object) -> Value {
    let Some(crs) = column.get("crs") else {
        return DEFAULT_CRS.into();
    };
    let code = match (crs.as_str(), crs["id"]["authority"].as_str(), &crs["id"]["code"]) {
        (Some(code), ..) => code.to_owned(),
        (_, Some(authority), Value::String(code)) => format!("{authority}:{code}"),
        (_, Some(authority), Value::Number(code)) => format!("{authority}:{code}"),
        _ => return crs.clone(),
    };
    // These two differ only in the order of their axes, and a file always has longitude first.
    if code == "EPSG:4326" { DEFAULT_CRS.into() } else { code.into() }
}

/// The box around both, if both have one. One that crosses the antimeridian has no simple union.
fn union_of_boxes(first: &Object, second: &Object) -> Option<Value> {
    let first = first.get("bbox")?.as_array()?;
    let second = second.get("bbox")?.as_array()?;
    let dimensions = first.len() / 2;
    let is_plain = |corners: &[Value]| corners[0].as_f64() <= corners[dimensions].as_f64();
    if first.len() != second.len() || dimensions < 2 || !is_plain(first) || !is_plain(second) {
        return None;
    }
    let corners = first.iter().zip(second).enumerate().map(|(position, (one, other))| {
        let is_minimum = position < dimensions;
        let is_less = one.as_f64()? < other.as_f64()?;
        Some(if is_less == is_minimum { one.clone() } else { other.clone() })
    });
    corners.collect()
}

/// An empty list means that the types are unknown.
fn union_of_types(first: &Object, second: &Object) -> Value {
    let mut names = BTreeSet::new();
    for column in [first, second] {
        match column.get("geometry_types").and_then(Value::as_array) {
            Some(types) if !types.is_empty() => {
                names.extend(types.iter().filter_map(Value::as_str))
            }
            _ => return Value::Array(Vec::new()),
        }
    }
    names.into_iter().collect()
}
