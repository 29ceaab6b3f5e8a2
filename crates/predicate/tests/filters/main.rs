//! Filters against arrays and statistics, with the right rows worked out by hand or by a naive twin.

mod common;
mod datasets;
mod literals;
mod mistakes;
mod properties;
mod statistics;
