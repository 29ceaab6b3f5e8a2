//! From the bytes of a column chunk to its decompressed pages.

mod ahead;
mod chunk;
mod input;
mod page;
mod sealed;
mod stream;

pub(crate) use ahead::Ahead;
pub use chunk::{Chunk, PageLocation, Quirks};
pub use input::Input;
pub use page::Page;
pub use sealed::Decrypt;
pub use stream::PageStream;
