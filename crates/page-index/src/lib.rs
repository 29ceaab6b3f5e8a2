#![doc = include_str!("../README.md")]

mod column_index;
mod error;
mod offset_index;

pub use column_index::{BoundaryOrder, ColumnIndex, PageBounds};
pub use error::Error;
pub use lamella_thrift_compact::Thrift;
pub use offset_index::{OffsetIndex, Page, PageLocation};
