//! The numbers that entries get.

/// The index that no entry has.
pub(super) const VACANT: u32 = u32::MAX;

/// The index of the entry that follows `len` others.
pub(super) fn next_index(len: usize) -> u32 {
    u32::try_from(len).ok().filter(|&index| index != VACANT).expect("fewer than 2^32 entries")
}

/// Appends `len` indexes, and returns them to be filled in.
pub(super) fn append_slots(indexes: &mut Vec<u32>, len: usize) -> &mut [u32] {
    let start = indexes.len();
    indexes.resize(start + len, 0);
    &mut indexes[start..]
}
