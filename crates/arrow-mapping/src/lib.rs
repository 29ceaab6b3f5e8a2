#![doc = include_str!("../README.md")]

mod error;
mod extension;
mod hint;
mod leaf;
mod mapping;
mod options;
mod select;
mod to_parquet;
mod tree;

pub use error::Error;
pub use mapping::{Mapping, Node, Shape, from_footer, to_arrow};
pub use options::{Options, StringLayout};
pub use select::select;
pub use to_parquet::{
    ANNOTATION_KEY, Unwritable, is_byte_array, is_optional, list_element, to_hint, to_parquet,
    value_type,
};

/// The key of Arrow field metadata that holds a Parquet field id.
pub const FIELD_ID_KEY: &str = "PARQUET:field_id";
