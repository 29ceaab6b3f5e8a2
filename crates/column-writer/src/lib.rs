#![doc = include_str!("../README.md")]

mod choose;
mod chunk;
mod dictionary;
mod error;
mod leaves;
mod levels;
mod page;
mod settings;
mod statistics;
mod values;
mod writer;

pub use chunk::{Chunk, ChunkSummary};
pub use error::Error;
pub use leaves::{Leaf, flatten};
pub use page::Workspace;
pub use settings::{PageVersion, Settings, Statistics, encodings};
pub use writer::ColumnWriter;
