//! The envelopes of the points, lines and polygons in a WKB geometry.
//!
//! Each part has its own, so that Fiji, split at the antimeridian, does not span the world.

use geo_traits::{
    CoordTrait, GeometryCollectionTrait, GeometryTrait, GeometryType, LineStringTrait,
    MultiLineStringTrait, MultiPointTrait, MultiPolygonTrait, PointTrait, PolygonTrait,
};

use super::bounding_box::BoundingBox;

/// x and y, or longitude and latitude.
type Vertex = (f64, f64);

/// A question to ask of each envelope in a geometry.
pub(super) struct Envelopes<F> {
    pub on_globe: bool,
    pub is_wanted: F,
}

impl<F: Fn(BoundingBox) -> bool> Envelopes<F> {
    /// Whether the envelope of some part of `geometry` is wanted.
    pub fn any_in(&self, geometry: &impl GeometryTrait<T = f64>) -> bool {
        match geometry.as_type() {
            GeometryType::Point(point) => self.path(point.coord()),
            GeometryType::LineString(line) => self.path(line.coords()),
            GeometryType::Polygon(polygon) => self.polygon(polygon),
            GeometryType::MultiPoint(parts) => parts.points().any(|point| self.path(point.coord())),
            GeometryType::MultiLineString(parts) => {
                parts.line_strings().any(|line| self.path(line.coords()))
            }
            GeometryType::MultiPolygon(parts) => {
                parts.polygons().any(|polygon| self.polygon(&polygon))
            }
            GeometryType::GeometryCollection(parts) => {
                parts.geometries().any(|part| self.any_in(&part))
            }
            // WKB has none of these.
            GeometryType::Rect(_) | GeometryType::Triangle(_) | GeometryType::Line(_) => false,
        }
    }

    fn polygon(&self, polygon: &impl PolygonTrait<T = f64>) -> bool {
        let Some(mut extent) = polygon.exterior().and_then(|ring| self.envelope(ring.coords()))
        else {
            return false;
        };
        // A ring that goes right round the globe encloses the nearer pole.
        if self.on_globe && extent.xmax - extent.xmin >= 360.0 - 1e-9 {
            if extent.ymin + extent.ymax > 0.0 { extent.ymax = 90.0 } else { extent.ymin = -90.0 }
        }
        (self.is_wanted)(extent)
    }

    fn path(&self, vertices: impl IntoIterator<Item: CoordTrait<T = f64>>) -> bool {
        self.envelope(vertices).is_some_and(&self.is_wanted)
    }

    /// On the globe an edge takes the short way round, so x may leave -180..=180.
    fn envelope(
        &self,
        vertices: impl IntoIterator<Item: CoordTrait<T = f64>>,
    ) -> Option<BoundingBox> {
        let mut vertices =
            vertices.into_iter().map(|at| at.x_y()).filter(|(x, y)| !x.is_nan() && !y.is_nan());
        let mut last = vertices.next()?;
        let mut extent = BoundingBox { xmin: last.0, ymin: last.1, xmax: last.0, ymax: last.1 };
        for (mut x, y) in vertices {
            let mut summit = y;
            if self.on_globe {
                x -= ((x - last.0) / 360.0).round_ties_even() * 360.0;
                summit = summit_between(last, (x, y)).unwrap_or(y);
            }
            extent.xmin = extent.xmin.min(x);
            extent.xmax = extent.xmax.max(x);
            extent.ymin = extent.ymin.min(y).min(summit);
            extent.ymax = extent.ymax.max(y).max(summit);
            last = (x, y);
        }
        Some(extent)
    }
}

/// The latitude at which the great circle from `a` to `b` turns back from a pole, if it does.
fn summit_between(a: Vertex, b: Vertex) -> Option<f64> {
    let (sin_a, cos_a) = a.1.to_radians().sin_cos();
    let (sin_b, cos_b) = b.1.to_radians().sin_cos();
    let (sin_x, cos_x) = (b.0 - a.0).to_radians().sin_cos();
    // The northward part of the heading at each end.
    let leaving = cos_a * sin_b - sin_a * cos_b * cos_x;
    let arriving = cos_a * sin_b * cos_x - sin_a * cos_b;
    // Clairaut: cos(latitude) * sin(heading) is the same all along, and the sine is 1 at the summit.
    let heading = (sin_x * cos_b).atan2(leaving);
    (leaving * arriving < 0.0)
        .then(|| (cos_a * heading.sin()).abs().acos().to_degrees().copysign(leaving))
}
