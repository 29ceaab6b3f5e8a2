#![doc = include_str!("../README.md")]

mod diff;
mod rows;
mod stats;
mod type_name;

pub use diff::{CellDifference, Differences, SchemaDifference, diff};
pub use rows::{Sample, sample, tail};
pub use stats::{ColumnStats, TableStats, stats};
pub use type_name::type_name;
