//! Geometry and geography as Well-Known Text.

use geo_traits::*;

/// Appends the text of one Well-Known Binary value.
pub fn write(binary: &[u8], out: &mut Vec<u8>) -> wkb::error::WkbResult<()> {
    wkb::reader::read_wkb(binary).map(|value| geometry(&value, out))
}

/// The `wkt` crate panics on an empty part of a multi-geometry, which is valid and does occur.
fn geometry(value: &impl GeometryTrait<T = f64>, out: &mut Vec<u8>) {
    let dimensions = match value.dim() {
        Dimensions::Xyz => " Z ",
        Dimensions::Xym => " M ",
        Dimensions::Xyzm => " ZM ",
        _ => " ",
    };
    let mut tagged = |name: &str, body: &dyn Fn(&mut Vec<u8>)| {
        out.extend(name.bytes().chain(dimensions.bytes()));
        body(out);
    };
    match value.as_type() {
        GeometryType::Point(it) => tagged("POINT", &|out| point(it, out)),
        GeometryType::LineString(it) => tagged("LINESTRING", &|out| line(it, out)),
        GeometryType::Polygon(it) => tagged("POLYGON", &|out| polygon(it, out)),
        GeometryType::MultiPoint(it) => tagged("MULTIPOINT", &|out| list(it.points(), point, out)),
        GeometryType::MultiLineString(it) => {
            tagged("MULTILINESTRING", &|out| list(it.line_strings(), line, out))
        }
        GeometryType::MultiPolygon(it) => {
            tagged("MULTIPOLYGON", &|out| list(it.polygons(), polygon, out))
        }
        GeometryType::GeometryCollection(it) => {
            tagged("GEOMETRYCOLLECTION", &|out| list(it.geometries(), geometry, out))
        }
        GeometryType::Rect(_) | GeometryType::Triangle(_) | GeometryType::Line(_) => {
            unreachable!("WKB has no such type")
        }
    }
}

fn list<T>(parts: impl IntoIterator<Item = T>, write: fn(&T, &mut Vec<u8>), out: &mut Vec<u8>) {
    let start = out.len();
    for part in parts {
        out.extend(if out.len() == start { "(" } else { ", " }.bytes());
        write(&part, out);
    }
    out.extend(if out.len() == start { "EMPTY" } else { ")" }.bytes());
}

fn polygon(polygon: &impl PolygonTrait<T = f64>, out: &mut Vec<u8>) {
    list(polygon.exterior().into_iter().chain(polygon.interiors()), line, out);
}

fn line(line: &impl LineStringTrait<T = f64>, out: &mut Vec<u8>) {
    list(line.coords(), coordinates, out);
}

fn point(point: &impl PointTrait<T = f64>, out: &mut Vec<u8>) {
    list(point.coord(), coordinates, out);
}

fn coordinates(position: &impl CoordTrait<T = f64>, out: &mut Vec<u8>) {
    for axis in 0..position.dim().size() {
        out.extend((axis > 0).then_some(b' '));
        let mut digits = zmij::Buffer::new();
        let number = digits.format(position.nth_or_panic(axis));
        out.extend(number.strip_suffix(".0").unwrap_or(number).bytes());
    }
}
