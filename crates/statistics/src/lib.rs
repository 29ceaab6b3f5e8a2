#![doc = include_str!("../README.md")]

mod doubt;
mod extremes;
mod order;
mod trust;
mod writers;

pub use doubt::Doubt;
pub use extremes::{Extremes, FixedExtremes};
pub use order::SortOrder;
pub use trust::{ColumnTrust, stated_bounds};
