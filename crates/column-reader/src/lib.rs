#![doc = include_str!("../README.md")]

mod arrays;
mod describe;
mod error;
mod leaf;
mod limits;
mod memory;
mod pages;
mod reader;
mod selection;
mod values;
mod workspace;

pub use arrays::least_bytes;
pub use describe::{describe_levels, describe_values};
pub use error::{Error, ErrorKind, Failure};
pub use leaf::{Entries, EntryBuffers, StoredPage, StoredValues, count_levels};
pub use limits::Limits;
pub use memory::{Block, Pool, ensure_room};
pub use pages::{
    Chunk, Decrypt, DecryptError, Fetch, Helpers, Input, Page, PageJob, PageLocation, PageStream,
    Position, Quirks,
};
pub use reader::{Columns, Reader, leaves};
pub use selection::Selection;
pub use values::views::Views;
pub use values::{Keys, Values};
pub use workspace::Workspace;
