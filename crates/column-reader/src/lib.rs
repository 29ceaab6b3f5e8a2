#![doc = include_str!("../README.md")]

mod arrays;
mod batch;
mod column;
mod describe;
mod error;
mod fetch;
mod int96_unit;
mod leaf;
mod limits;
mod memory;
mod pages;
mod placeholder;
mod position;
mod reader;
mod selection;
mod values;
mod windows;
mod workspace;

pub use arrays::Keys;
pub use describe::{describe_levels, describe_values};
pub use error::{DecryptError, Error, ErrorKind, Failure};
pub use fetch::Fetch;
pub use int96_unit::Int96Range;
pub use leaf::{Entries, EntryBuffers, StoredChunk, StoredPage, StoredValues, count_levels};
pub use limits::Limits;
pub use memory::{Block, Pool, ensure_room};
pub use pages::{Chunk, Decrypt, Input, Page, PageLocation, PageStream, Quirks};
pub use placeholder::least_bytes;
pub use position::Position;
pub use reader::{Columns, Reader, leaves};
pub use selection::Selection;
pub use values::Values;
pub use values::views::Views;
pub use workspace::{Helpers, PageJob, Workspace};
