//! Recycled memory.
//!
//! A page or an array that is dropped hands its memory back, and the next one of that size takes
//! it while it is still mapped and in cache. Nothing is zeroed twice, nothing is uninitialised, and
//! the speed does not depend on the program's allocator.

mod block;
mod growing;
mod pool;
mod room;
mod slab;

pub use block::Block;
pub(crate) use growing::Growing;
pub use room::ensure_room;
