//! Rows and reports on standard output.

mod preview;
mod rows;
pub mod table;

pub use rows::{Format, Output};
