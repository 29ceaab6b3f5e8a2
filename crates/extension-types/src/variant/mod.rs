//! Variant columns. A scan gives the stored struct; these calls put its values together.

mod column;
mod error;
mod shredded;

pub use column::{EXTENSION_NAME, is_variant, to_json, unshred, unshredded_type};
pub use error::Error;
pub use lamella_variant::{Builder, Error as EncodingError, Metadata, Object, Slot, Variant};
