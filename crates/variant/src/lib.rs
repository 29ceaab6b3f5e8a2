#![doc = include_str!("../README.md")]

mod builder;
mod decode;
mod error;
mod from_json;
mod metadata;
mod primitive;
mod table;
mod to_json;
mod value;

pub use builder::{Builder, Elements, Fields, Slot};

pub use error::Error;
pub use metadata::Metadata;
pub use value::{Array, Object, Variant};

/// How many arrays and objects may enclose a value.
pub const MAX_DEPTH: usize = 500;
