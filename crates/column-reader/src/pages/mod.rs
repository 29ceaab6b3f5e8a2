//! From the bytes of a column chunk to its decompressed pages.

mod chunk;
mod input;
mod page;
mod stream;

pub use chunk::{Chunk, PageLocation, Quirks};
pub use input::{Fetch, Input};
pub use page::{Page, Position};
pub use stream::PageStream;
