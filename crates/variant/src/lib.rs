#![doc = include_str!("../README.md")]

mod builder;
mod container;
mod error;
mod json;
mod metadata;
mod primitive;
mod table;
mod value;

pub use builder::{Builder, Elements, Fields, Slot};
pub use container::{Array, Object};
pub use error::Error;
pub use metadata::Metadata;
pub use value::Variant;

/// How many arrays and objects may enclose a value.
pub const MAX_DEPTH: usize = 500;
