//! Recycled memory.
//!
//! A page or an array that is dropped hands its memory back to its [`Pool`], and the next one of
//! that size takes it while it is still mapped and in cache. Nothing is zeroed twice, nothing is
//! uninitialised, and the speed does not depend on the program's allocator.

mod allocation;
mod block;
mod growing;
mod idle;
mod pool;
mod room;
mod scratch;
mod slab;

pub use block::Block;
pub(crate) use growing::Growing;
pub use pool::Pool;
pub use room::ensure_room;
pub(crate) use scratch::Scratch;
