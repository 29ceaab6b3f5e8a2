//! Sets of rows or of bytes.

use std::ops::Range;

/// Ascending ranges, none empty and no two touching. Collecting ranges into one merges them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct RangeSet(Vec<Range<u64>>);

impl RangeSet {
    /// The ranges, in order.
    pub fn ranges(&self) -> &[Range<u64>] {
        &self.0
    }

    /// Whether the set holds nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// How many numbers the set holds.
    pub fn count(&self) -> u64 {
        self.0.iter().map(|range| range.end - range.start).sum()
    }

    /// The parts that lie in `window`.
    pub fn within(&self, window: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let first = self.0.partition_point(|range| range.end <= window.start);
        self.0[first..]
            .iter()
            .map(move |range| range.start.max(window.start)..range.end.min(window.end))
            .take_while(|range| !range.is_empty())
    }

    /// Whether any of `window` is in the set.
    pub fn overlaps(&self, window: Range<u64>) -> bool {
        self.within(window).next().is_some()
    }

    /// The numbers that are in both sets.
    pub fn intersection(&self, other: &Self) -> Self {
        self.0.iter().flat_map(|range| other.within(range.clone())).collect()
    }

    /// A range of at most `len` that starts at the first member from `from` on, and ends at a member.
    pub(crate) fn window(&self, from: u64, len: u64) -> Range<u64> {
        let start = self.within(from..u64::MAX).next().map_or(from, |range| range.start);
        let last = self.within(start..start.saturating_add(len)).last();
        start..last.map_or(start, |range| range.end)
    }

    /// Leaves out the first `skip` members and keeps `take`, and counts both down by what it used.
    pub(crate) fn skip_and_take(&self, skip: &mut u64, take: &mut u64) -> Self {
        let part = |range: &Range<u64>| {
            let skipped = (*skip).min(range.end - range.start);
            let start = range.start + skipped;
            let taken = (*take).min(range.end - start);
            *skip -= skipped;
            *take -= taken;
            start..start + taken
        };
        self.0.iter().map(part).collect()
    }
}

impl FromIterator<Range<u64>> for RangeSet {
    /// The union of ranges in any order.
    fn from_iter<I: IntoIterator<Item = Range<u64>>>(ranges: I) -> Self {
        let mut ranges: Vec<_> = ranges.into_iter().filter(|range| !range.is_empty()).collect();
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
        Self(ranges)
    }
}

impl From<Range<u64>> for RangeSet {
    fn from(range: Range<u64>) -> Self {
        Self(if range.is_empty() { Vec::new() } else { vec![range] })
    }
}
