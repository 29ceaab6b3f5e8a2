//! What precedes the blocks in a file.

use std::ops::Range;

use lamella_thrift_compact::{Thrift, thrift_struct, thrift_union};

use crate::{BLOCK_BYTES, Error, block};

thrift_struct! {
    /// The header as it is stored.
    pub struct BloomFilterHeader {
        /// The size of the blocks together.
        1: required num_bytes as "numBytes": i32,
        2: required algorithm: BloomFilterAlgorithm,
        3: required hash: BloomFilterHash,
        4: required compression: BloomFilterCompression,
    }
}

thrift_union! {
    /// How a hash becomes bits.
    pub union BloomFilterAlgorithm {
        /// Split blocks.
        1: Block as "BLOCK",
    }
}

thrift_union! {
    /// How a value becomes a hash.
    pub union BloomFilterHash {
        /// xxHash64.
        1: XxHash as "XXHASH",
    }
}

thrift_union! {
    /// How the blocks are stored.
    pub union BloomFilterCompression {
        /// As they are.
        1: Uncompressed as "UNCOMPRESSED",
    }
}

impl BloomFilterHeader {
    /// The header for `num_bytes` of blocks, of the only kind that the format defines.
    pub fn new(num_bytes: i32) -> Self {
        Self {
            num_bytes,
            algorithm: BloomFilterAlgorithm::Block,
            hash: BloomFilterHash::XxHash,
            compression: BloomFilterCompression::Uncompressed,
        }
    }
}

/// Where the blocks of a stored filter lie, counted from the start of its header.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Layout {
    header: usize,
    blocks: usize,
}

impl Layout {
    /// Reads the header that `input` starts with.
    pub fn parse(input: &[u8]) -> Result<Self, Error> {
        let (header, len) = BloomFilterHeader::parse(input)?;
        if header != BloomFilterHeader::new(header.num_bytes) {
            return Err(Error::Unsupported);
        }
        Ok(Self { header: len, blocks: count_blocks(header.num_bytes.into())? })
    }

    /// The likely layout of a filter of `len` bytes in all, as the usual header is shorter than a
    /// block. A reader can fetch a block together with the header that confirms the guess.
    pub fn guess(len: usize) -> Option<Self> {
        (len > BLOCK_BYTES).then_some(Self { header: len % BLOCK_BYTES, blocks: len / BLOCK_BYTES })
    }

    /// All the blocks.
    pub fn bitset(&self) -> Range<usize> {
        self.header..self.header + self.blocks * BLOCK_BYTES
    }

    /// The one block that answers for `hash`.
    pub fn block(&self, hash: u64) -> Range<usize> {
        let start = self.header + block::choose(hash, self.blocks) * BLOCK_BYTES;
        start..start + BLOCK_BYTES
    }
}

pub(crate) fn count_blocks(bytes: i64) -> Result<usize, Error> {
    let whole = (1..=i32::MAX.into()).contains(&bytes) && bytes % BLOCK_BYTES as i64 == 0;
    if whole { Ok(bytes as usize / BLOCK_BYTES) } else { Err(Error::Size(bytes)) }
}
