#![doc = include_str!("../README.md")]

#[cfg(target_endian = "big")]
compile_error!("Lamella supports little-endian targets only");

#[cfg(feature = "arrow")]
mod arrow;
mod bitmap;
mod bits;
mod compare;
mod copy;
mod extremes;
mod gather;
mod level;
mod prefix_sum;
mod rank;
mod resize;
mod spacing;
mod transpose;

pub use bitmap::Bitmap;
pub use bits::{Bits, POSITIONS_SLACK, Words};
pub use compare::{bits_to_bytes, compare, max, test_each};
pub use extremes::{byte_extremes, extremes, float_extremes};
pub use gather::{OutOfRange, fill, gather};
pub use level::{at_every_level, level};
pub use prefix_sum::PrefixSum;
pub use rank::ranks;
pub use resize::{Endian, resize};
pub use spacing::{SPACING_SLACK, compress, expand};
pub use transpose::{join_streams, split_streams};
