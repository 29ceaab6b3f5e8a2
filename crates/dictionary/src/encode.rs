use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use lamella_rle_hybrid::{self as hybrid, BitWidth};

/// Builds a dictionary: numbers the distinct values in the order of their first appearance.
///
/// Values are compared as bytes, so the two zeros of a float stay apart and a NaN finds itself.
#[derive(Clone, Debug, Default)]
pub struct Interner {
    indexes: HashTable<u32>,
    hasher: RandomState,
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Interner {
    /// The index of `value`, which is added if it is new.
    ///
    /// # Panics
    /// If there would be more than 2³² entries.
    pub fn intern(&mut self, value: &[u8]) -> u32 {
        let Self { indexes, hasher, bytes, ends } = self;
        let same = |&index: &u32| entry(bytes, ends, index as usize) == value;
        let rehash = |&index: &u32| hasher.hash_one(entry(bytes, ends, index as usize));
        let slot = indexes.entry(hasher.hash_one(value), same, rehash);
        let insert = || {
            bytes.extend_from_slice(value);
            ends.push(bytes.len());
            u32::try_from(ends.len() - 1).expect("at most 2^32 entries")
        };
        *slot.or_insert_with(insert).get()
    }

    /// The distinct values, in the order of their indexes.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        (0..self.ends.len()).map(|index| entry(&self.bytes, &self.ends, index))
    }
}

fn entry<'a>(bytes: &'a [u8], ends: &[usize], index: usize) -> &'a [u8] {
    &bytes[index.checked_sub(1).map_or(0, |before| ends[before])..ends[index]]
}

/// Appends `indexes` to `out`, at the least width that holds them.
pub fn encode(indexes: &[u32], out: &mut Vec<u8>) {
    let width = BitWidth::of(lamella_kernels::max(indexes).into());
    out.push(width.get() as u8);
    hybrid::encode(indexes, width, out);
}
