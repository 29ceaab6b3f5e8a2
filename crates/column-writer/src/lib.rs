#![doc = include_str!("../README.md")]

mod choose;
mod chunk_encoding;
mod dictionary;
mod error;
mod leaves;
mod levels;
mod open_chunk;
mod open_page;
mod pages;
mod settings;
mod statistics;
mod strings;
mod summary;
mod values;
mod workspace;
mod writer;

pub use error::Error;
pub use leaves::{Leaf, flatten};
pub use pages::DeferredPage;
pub use settings::{Categories, PageVersion, Settings, Statistics, encodings};
pub use summary::{Chunk, ChunkSummary};
pub use workspace::Workspace;
pub use writer::ColumnWriter;
