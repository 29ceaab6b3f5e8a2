//! Sets of rows.

use std::ops::Range;

/// Ascending ranges of rows, none empty and no two touching.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct RowRanges(Vec<Range<u64>>);

impl RowRanges {
    pub fn ranges(&self) -> &[Range<u64>] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn count(&self) -> u64 {
        self.0.iter().map(|range| range.end - range.start).sum()
    }

    /// The parts that lie in `window`.
    pub fn within(&self, window: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let first = self.0.partition_point(|range| range.end <= window.start);
        let clipped =
            self.0[first..].iter().map(move |r| r.start.max(window.start)..r.end.min(window.end));
        clipped.take_while(|range| !range.is_empty())
    }

    /// From the first row at or after `from` to the last of those within `len` rows of it.
    pub fn window(&self, from: u64, len: u64) -> Range<u64> {
        let start = self.within(from..u64::MAX).next().map_or(from, |range| range.start);
        start..self.within(start..start.saturating_add(len)).last().map_or(start, |range| range.end)
    }

    /// Leaves out the first `skip` rows and keeps `take`, and counts both down by what it used.
    pub fn page(&self, skip: &mut u64, take: &mut u64) -> Self {
        let part = |range: &Range<u64>| {
            let start = range.start + (*skip).min(range.end - range.start);
            let len = (*take).min(range.end - start);
            (*skip, *take) = (*skip - (start - range.start), *take - len);
            start..start + len
        };
        self.0.iter().map(part).collect()
    }

    pub fn intersection(&self, other: &Self) -> Self {
        self.0.iter().flat_map(|range| other.within(range.clone())).collect()
    }
}

impl FromIterator<Range<u64>> for RowRanges {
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

impl From<Range<u64>> for RowRanges {
    fn from(range: Range<u64>) -> Self {
        std::iter::once(range).collect()
    }
}
