//! The statistics that `lamella-statistics` believes, as keys and as Arrow values.

mod arrays;
mod leaf;
mod storage;
mod summary;

pub use leaf::{ChunkStatistics, Leaf};
pub use summary::Summary;
