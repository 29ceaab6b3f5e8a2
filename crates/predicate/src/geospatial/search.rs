//! Looking for geometries in a box.

use arrow_schema::Field;

use super::bounding_box::BoundingBox;
use crate::error::Error;

/// A box to look in, and the kind of surface that it lies on.
#[derive(Debug, Clone, Copy)]
pub(crate) struct BoxSearch {
    area: BoundingBox,
    on_globe: bool,
}

impl BoxSearch {
    pub fn new(area: BoundingBox, field: &Field) -> Result<Self, Error> {
        let refusal =
            |reason: &str| Error::Unsupported { text: format!("{area:?}"), reason: reason.into() };
        if !cfg!(feature = "geospatial") {
            return Err(refusal("this build lacks the `geospatial` feature"));
        }
        if !area.is_valid() {
            return Err(refusal("a box is xmin, ymin, xmax, ymax, with ymin <= ymax"));
        }
        // GeoArrow names the edges only of a geography.
        let metadata = field.extension_type_metadata().unwrap_or_default();
        let on_globe = metadata.contains("\"edges\"") && !metadata.contains("\"planar\"");
        Ok(Self { area, on_globe })
    }

    /// Whether nothing inside `extent` meets the box.
    pub fn misses(&self, extent: BoundingBox) -> bool {
        if !self.on_globe {
            return !extent.meets(&self.area);
        }
        // On the globe, longitudes that differ by a whole turn are the same.
        let area = unwrapped(self.area);
        let extent = unwrapped(extent);
        let turned =
            |turn| BoundingBox { xmin: extent.xmin + turn, xmax: extent.xmax + turn, ..extent };
        ![0.0, -360.0, 360.0].into_iter().any(|turn| turned(turn).meets(&area))
    }

    /// Whether the envelope of some part of the geometry meets the box.
    #[cfg(feature = "geospatial")]
    pub fn finds(&self, wkb: &[u8]) -> Result<bool, Error> {
        let geometry =
            wkb::reader::read_wkb(wkb).map_err(|error| Error::Geometry(error.to_string()))?;
        let envelopes = super::envelope::Envelopes {
            on_globe: self.on_globe,
            is_wanted: |extent| !self.misses(extent),
        };
        Ok(envelopes.any_in(&geometry))
    }

    #[cfg(not(feature = "geospatial"))]
    pub fn finds(&self, _: &[u8]) -> Result<bool, Error> {
        unreachable!("a search cannot be made without the feature")
    }
}

/// A box that crosses the antimeridian, as one whose eastern edge is past 180 degrees.
fn unwrapped(area: BoundingBox) -> BoundingBox {
    if area.xmin > area.xmax { BoundingBox { xmax: area.xmax + 360.0, ..area } } else { area }
}
