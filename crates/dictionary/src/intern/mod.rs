//! Building a dictionary: numbering distinct values in the order of their first appearance.
//!
//! Values are compared as bits, so the two zeros of a float stay apart and a NaN finds itself.

mod bytes;
mod numbers;
mod table;

pub use bytes::Interner;
pub use numbers::NumberInterner;

/// The index that no entry has.
const VACANT: u32 = u32::MAX;

/// The index of the entry that follows `len` others.
fn next_index(len: usize) -> u32 {
    u32::try_from(len).ok().filter(|&index| index != VACANT).expect("fewer than 2^32 entries")
}

/// Appends `len` indexes to be filled in.
fn grow(indexes: &mut Vec<u32>, len: usize) -> &mut [u32] {
    let start = indexes.len();
    indexes.resize(start + len, 0);
    &mut indexes[start..]
}
