//! Bounding boxes, against statistics and against WKB rows.

#[cfg(feature = "geospatial")]
mod envelope;

use arrow_schema::Field;

use crate::Error;

/// An area between two values of x (longitude) and two of y (latitude), edges included.
///
/// If `xmin > xmax` it crosses the antimeridian, and covers `x >= xmin` and `x <= xmax`.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BoundingBox {
    /// The western edge.
    pub xmin: f64,
    /// The southern edge.
    pub ymin: f64,
    /// The eastern edge.
    pub xmax: f64,
    /// The northern edge.
    pub ymax: f64,
}

impl BoundingBox {
    pub(crate) fn is_valid(&self) -> bool {
        self.ymin <= self.ymax && !self.xmin.is_nan() && !self.xmax.is_nan()
    }

    fn meets(&self, other: &Self) -> bool {
        let reaches_east = self.xmax >= other.xmin;
        let reaches_west = self.xmin <= other.xmax;
        let in_x = match (self.xmin > self.xmax, other.xmin > other.xmax) {
            (false, false) => reaches_east && reaches_west,
            (true, true) => true,
            _ => reaches_east || reaches_west,
        };
        in_x && self.ymin <= other.ymax && other.ymin <= self.ymax
    }
}

/// A box to look in, and the kind of surface that it lies on.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Search {
    area: BoundingBox,
    on_globe: bool,
}

impl Search {
    pub fn new(area: BoundingBox, field: &Field) -> Result<Self, Error> {
        let refuse = |reason| Err(Error::Unsupported { text: format!("{area:?}"), reason });
        if !cfg!(feature = "geospatial") {
            return refuse("this build lacks the `geospatial` feature");
        }
        if !area.is_valid() {
            return refuse("a box is xmin, ymin, xmax, ymax, with ymin <= ymax");
        }
        // GeoArrow names the edges only of a geography.
        let metadata = field.extension_type_metadata().unwrap_or_default();
        Ok(Self {
            area,
            on_globe: metadata.contains("\"edges\"") && !metadata.contains("\"planar\""),
        })
    }

    /// Whether nothing inside `extent` meets the box.
    pub fn misses(&self, extent: BoundingBox) -> bool {
        // On the globe, longitudes that differ by a whole turn are the same.
        let turns: &[f64] = if self.on_globe { &[0.0, -360.0, 360.0] } else { &[0.0] };
        let turned =
            |turn| BoundingBox { xmin: extent.xmin + turn, xmax: extent.xmax + turn, ..extent };
        let unwrapped = |area: BoundingBox| match self.on_globe && area.xmin > area.xmax {
            true => BoundingBox { xmax: area.xmax + 360.0, ..area },
            false => area,
        };
        !turns.iter().any(|turn| unwrapped(turned(turn)).meets(&unwrapped(self.area)))
    }

    #[cfg(not(feature = "geospatial"))]
    pub fn finds(&self, _: &[u8]) -> Result<bool, Error> {
        unreachable!("a search cannot be made without the feature")
    }
}
