//! Taking a nested array apart into its columns.

mod flatten;
mod leaf;
mod lists;

pub use flatten::flatten;
pub use leaf::Leaf;
