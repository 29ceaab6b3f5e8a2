//! Bounding boxes, against statistics and against WKB rows.

mod bounding_box;
#[cfg(feature = "geospatial")]
mod envelope;
mod search;

pub use bounding_box::BoundingBox;
pub(crate) use search::BoxSearch;
