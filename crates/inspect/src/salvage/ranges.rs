//! Sets of rows, as ranges.

use std::ops::Range;

use lamella::host::RangeSet;

/// The same rows in order, in as few ranges as can be.
pub(super) fn merge(ranges: impl IntoIterator<Item = Range<u64>>) -> Vec<Range<u64>> {
    RangeSet::from_iter(ranges).ranges().to_vec()
}

/// The rows from 0 to `rows` that are in none of `ranges`.
pub(super) fn complement(
    ranges: impl IntoIterator<Item = Range<u64>>,
    rows: u64,
) -> Vec<Range<u64>> {
    let mut gaps = Vec::new();
    let mut start = 0;
    for range in merge(ranges) {
        gaps.push(start..range.start);
        start = range.end;
    }
    gaps.push(start..rows);
    gaps.retain(|gap| !gap.is_empty());
    gaps
}
