//! The least and the greatest of many values.

mod bytes;
mod numbers;

pub use bytes::byte_extremes;
pub use numbers::{extremes, float_extremes};
