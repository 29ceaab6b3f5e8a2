#![doc = include_str!("../README.md")]

mod block;
mod error;
mod filter;
mod header;

pub use block::{BLOCK_BYTES, block_bits, block_may_contain};
pub use error::Error;
pub use filter::{BloomFilter, MAX_BYTES, hash};
pub use header::{
    BloomFilterAlgorithm, BloomFilterCompression, BloomFilterHash, BloomFilterHeader, Layout,
};
