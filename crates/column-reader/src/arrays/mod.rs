//! From slots and levels to Arrow arrays.

mod bytes;
mod dictionary;
mod fixed_size;
mod leaf;
mod nested;
mod plain;

pub(crate) use dictionary::dictionary_values;
pub use leaf::Keys;
pub(crate) use nested::assemble;
