//! One leaf column of one row group: rows in, levels and slots out.
//!
//! A level *entry* is a value, a null or an empty list. Entries are decoded in *steps*.

mod context;
mod cursor;
mod data_page;
mod decode;
mod flat;
mod jump;
mod levels;
mod lookahead;
mod marks;
mod output;
mod reader;
mod repeated;
mod stored;
mod stored_chunk;
mod stored_values;

pub(crate) use context::Context;
pub(crate) use reader::LeafReader;
pub use stored::{EntryBuffers, StoredPage, count_levels};
pub use stored_chunk::StoredChunk;
pub use stored_values::{Entries, StoredValues};
