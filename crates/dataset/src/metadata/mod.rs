//! The key-value metadata of a table, from that of its files.

mod geo;
mod merger;
mod pandas;

pub(crate) use geo::common_geoarrow;
pub(crate) use merger::{DECLARED_TYPES_KEY, MetadataMerger, lists_columns};
