#![doc = include_str!("../README.md")]

mod error;
mod extension;
mod flatbuffer;
mod hint;
mod leaf;
mod mapping;
mod node;
mod options;
mod select;
mod stored_hint;
mod to_parquet;
mod tree;

pub use error::Error;
pub use mapping::{
    Int96Units, Mapping, from_footer, from_footer_as, from_footer_with_units,
    int96_columns_of_unknown_unit, to_arrow,
};
pub use node::{Node, Shape};
pub use options::{Options, StringLayout};
pub use select::{select, select_each, unknown_names};
pub use to_parquet::{
    ANNOTATION_KEY, ColumnOrigin, FormatVersion, ParquetLayout, Storage, Unwritable, is_byte_array,
    is_optional, list_element, to_parquet, to_parquet_with, value_type,
};
#[cfg(feature = "write-hint")]
pub use to_parquet::{HintedKeys, from_hint, original_field, stored_field, to_hint};

/// The key of Arrow field metadata that holds a Parquet field id.
pub const FIELD_ID_KEY: &str = "PARQUET:field_id";
