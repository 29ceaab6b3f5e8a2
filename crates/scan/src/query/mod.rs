//! A scan's options, resolved against one file's schema.

mod bound_filter;
mod int96;
mod output;
mod resolved;
mod types;

pub(crate) use bound_filter::{BoundFilter, FilterColumn, HostTest, cheapest_to_test};
pub use int96::find_int96_units;
pub(crate) use output::Origin;
pub use output::output_schema;
pub(crate) use resolved::Query;
