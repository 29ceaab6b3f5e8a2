//! The other direction: the Parquet schema that stores an Arrow one.

mod annotation;
#[cfg(feature = "write-hint")]
mod hint;
mod leaf;
mod storage;
mod tree;
mod types;

pub use annotation::ANNOTATION_KEY;
pub(crate) use annotation::label;
#[cfg(feature = "write-hint")]
pub use hint::{HintedKeys, from_hint, original_field, stored_field, to_hint};
pub use storage::{FormatVersion, Storage};
pub use tree::{ColumnOrigin, ParquetLayout, Unwritable, to_parquet, to_parquet_with};
pub use types::{is_byte_array, is_optional, list_element, value_type};
