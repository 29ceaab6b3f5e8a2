//! Bounds and counts, computed from the values that are written.

mod bounds;
mod geospatial;
mod shorten;

pub(crate) use bounds::{Bounds, BoundsRule, PageStatistics};
pub(crate) use geospatial::Extent;
