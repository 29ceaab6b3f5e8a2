//! Geometry and geography as Well-Known Text.

use geo_traits::*;

/// Appends the text of one Well-Known Binary value.
pub fn write(binary: &[u8], out: &mut Vec<u8>) -> wkb::error::WkbResult<()> {
    geometry(&wkb::reader::read_wkb(binary)?, out);
    Ok(())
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
        GeometryType::Point(shape) => tagged("POINT", &|out| point(shape, out)),
        GeometryType::LineString(shape) => tagged("LINESTRING", &|out| line(shape, out)),
        GeometryType::Polygon(shape) => tagged("POLYGON", &|out| polygon(shape, out)),
        GeometryType::MultiPoint(shape) => {
            tagged("MULTIPOINT", &|out| list(shape.points(), point, out))
        }
        GeometryType::MultiLineString(shape) => {
            tagged("MULTILINESTRING", &|out| list(shape.line_strings(), line, out))
        }
        GeometryType::MultiPolygon(shape) => {
            tagged("MULTIPOLYGON", &|out| list(shape.polygons(), polygon, out))
        }
        GeometryType::GeometryCollection(shape) => {
            tagged("GEOMETRYCOLLECTION", &|out| list(shape.geometries(), geometry, out))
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
        if axis > 0 {
            out.push(b' ');
        }
        let mut digits = zmij::Buffer::new();
        let number = digits.format(position.nth_or_panic(axis));
        out.extend(number.strip_suffix(".0").unwrap_or(number).bytes());
    }
}
