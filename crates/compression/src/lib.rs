#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod codec;
mod compress;
mod decompress;
mod error;
mod fragments;
#[cfg(any(feature = "lz4", feature = "lzo"))]
mod hadoop;
#[cfg(feature = "lzo")]
mod lzo;
#[cfg(feature = "snappy")]
mod snappy;
#[cfg(feature = "zstd")]
mod zstd_blocks;

pub use codec::Codec;
pub use compress::{Compression, Compressor};
pub use decompress::Decompressor;
pub use error::Error;
pub use fragments::{SNAPPY_FRAGMENT, SnappyFragments};
