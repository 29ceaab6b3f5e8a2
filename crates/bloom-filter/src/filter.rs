//! A whole filter in memory.

use lamella_thrift_compact::Thrift;

use crate::block::{self, BLOCK_BYTES, block_may_contain};
use crate::error::Error;
use crate::header::{BloomFilterHeader, Layout, count_blocks};

/// The largest filter that is built, and that Arrow C++ reads.
pub const MAX_BYTES: usize = 128 << 20;

/// The hash that a filter stores of `value`: xxHash64 with seed 0.
#[inline]
pub fn hash(value: &[u8]) -> u64 {
    xxhash_rust::xxh64::xxh64(value, 0)
}

/// A filter that owns its blocks, or borrows them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BloomFilter<B = Vec<u8>> {
    bitset: B,
}

impl BloomFilter {
    /// The smallest empty filter that takes `distinct` values within the false positive `rate`.
    ///
    /// Its size is a power of two, since some readers accept no other.
    pub fn new(distinct: u64, rate: f64) -> Self {
        let mut sizes = (BLOCK_BYTES.ilog2()..MAX_BYTES.ilog2()).map(|log| 1 << log);
        let load = |bytes| distinct as f64 / (bytes / BLOCK_BYTES) as f64;
        let bytes = sizes.find(|&bytes| block::false_positive_rate(load(bytes)) <= rate);
        Self { bitset: vec![0; bytes.unwrap_or(MAX_BYTES)] }
    }

    /// Adds a value.
    #[inline]
    pub fn insert(&mut self, value: &[u8]) {
        self.insert_hash(hash(value));
    }

    /// Adds the value that has this [`hash`].
    #[inline]
    pub fn insert_hash(&mut self, hash: u64) {
        let blocks = self.bitset.as_chunks_mut().0;
        block::insert(&mut blocks[block::choose(hash, blocks.len())], hash);
    }

    /// Halves the filter for as long as it stays within the false positive `rate`. This fits a
    /// filter to its values when their number was not known beforehand.
    pub fn shrink_to(&mut self, rate: f64) {
        while self.bitset.len().is_multiple_of(2 * BLOCK_BYTES) {
            let half = self.halved();
            if half.false_positive_rate() > rate {
                break;
            }
            *self = half;
        }
    }

    /// The filter of the same values in half as many blocks. The hashes that chose either of two
    /// neighbouring blocks then choose the same one.
    fn halved(&self) -> Self {
        let mut bitset = Vec::with_capacity(self.bitset.len() / 2);
        for pair in self.bitset.chunks_exact(2 * BLOCK_BYTES) {
            let (first, second) = pair.split_at(BLOCK_BYTES);
            bitset.extend(first.iter().zip(second).map(|(first, second)| first | second));
        }
        Self { bitset }
    }
}

impl<'a> BloomFilter<&'a [u8]> {
    /// Borrows the filter, header and blocks, that `input` starts with.
    pub fn parse(input: &'a [u8]) -> Result<Self, Error> {
        Ok(Self { bitset: input.get(Layout::parse(input)?.bitset()).ok_or(Error::Truncated)? })
    }
}

impl<B: AsRef<[u8]>> BloomFilter<B> {
    /// A filter from its blocks alone.
    pub fn from_bitset(bitset: B) -> Result<Self, Error> {
        count_blocks(bitset.as_ref().len() as i64)?;
        Ok(Self { bitset })
    }

    /// The blocks.
    pub fn bitset(&self) -> &[u8] {
        self.bitset.as_ref()
    }

    /// False only if `value` was never inserted.
    #[inline]
    pub fn may_contain(&self, value: &[u8]) -> bool {
        self.may_contain_hash(hash(value))
    }

    /// False only if no value with this [`hash`] was inserted.
    #[inline]
    pub fn may_contain_hash(&self, hash: u64) -> bool {
        let blocks = self.bitset().as_chunks().0;
        block_may_contain(&blocks[block::choose(hash, blocks.len())], hash)
    }

    /// The chance that an absent value passes, from the bits that are set.
    pub fn false_positive_rate(&self) -> f64 {
        let blocks = self.bitset().as_chunks::<BLOCK_BYTES>().0;

        blocks.iter().map(block::chance_of_passing).sum::<f64>() / blocks.len() as f64
    }

    /// Appends the header and the blocks.
    pub fn write(&self, output: &mut Vec<u8>) {
        BloomFilterHeader::new(self.bitset().len() as i32).write(output);
        output.extend_from_slice(self.bitset());
    }
}
