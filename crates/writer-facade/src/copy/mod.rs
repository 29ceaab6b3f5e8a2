//! Copying another file's row group, without decoding it.

mod chunk;
mod fit;
mod source;
mod statistics;

pub(crate) use chunk::copy_chunk;
pub(crate) use fit::{check_fit, is_stored_alike};
pub(crate) use source::ReadRange;
pub use source::StoredRowGroup;
