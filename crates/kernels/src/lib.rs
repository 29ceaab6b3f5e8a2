//! Vector kernels for columnar decoders.

mod level;

pub use level::{at_every_level, level};
