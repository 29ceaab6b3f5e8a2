#![doc = include_str!("../README.md")]

mod block;
mod error;
mod filter;
mod header;

pub use block::{BLOCK_BYTES, block_bits, block_may_contain};
pub use error::Error;
pub use filter::{BloomFilter, MAX_BYTES};
pub use header::{
    BloomFilterAlgorithm, BloomFilterCompression, BloomFilterHash, BloomFilterHeader, Layout,
};

/// The hash that a filter stores of `value`: xxHash64 with seed 0.
#[inline]
pub fn hash(value: &[u8]) -> u64 {
    xxhash_rust::xxh64::xxh64(value, 0)
}
