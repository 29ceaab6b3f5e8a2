//! CSV and TSV.

mod cells;
mod dialect;
mod layout;
mod sample;

pub use cells::split_columns;
pub use layout::Layout;
