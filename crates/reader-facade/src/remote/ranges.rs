//! Which bytes of a remote file to ask for, and how long to keep them. Nothing here does I/O.
//!
//! A scan announces the ranges that it will read. As much of them as fits a window is asked for at
//! once, with neighbours merged. The rest follows the reads, so memory does not grow with a row
//! group.

use std::collections::BTreeMap;
use std::ops::Range;

/// How far the reads of one announcement are fetched ahead, all told.
const WINDOW: u64 = 16 << 20;
/// A range's share of the window is at least this.
const LEAST_SHARE: u64 = 32 << 10;
/// Larger ranges are cut up, since several connections are faster than one.
const LARGEST_REQUEST: u64 = 4 << 20;
/// Fetching a gap this small costs less than another request.
const GAP: u64 = 32 << 10;
/// The most that is kept of bytes that have been read, for reads that step back.
const SPENT_BYTES: u64 = 16 << 20;

/// `R` is a reply that may still be on its way.
pub(super) struct Ranges<R> {
    /// By their starts. They do not overlap.
    segments: BTreeMap<u64, Segment<R>>,
    /// The announced ranges that were too large to ask for at once, by their starts.
    runs: BTreeMap<u64, Run>,
    /// The most bytes in all segments.
    budget: u64,
    clock: u64,
    /// The bytes asked for since segments were last let go.
    added: u64,
}

struct Segment<R> {
    end: u64,
    reply: R,
    /// The bytes that were wanted and have not been read.
    unread: u64,
    last_used: u64,
}

#[derive(Clone, Copy)]
struct Run {
    end: u64,
    /// Its share of the window.
    ahead: u64,
}

impl<R: Clone> Ranges<R> {
    /// Has room for the windows of so many `readers`.
    pub(super) fn new(readers: usize) -> Self {
        let budget = 2 * WINDOW * readers as u64;
        Self { segments: BTreeMap::new(), runs: BTreeMap::new(), budget, clock: 0, added: 0 }
    }

    /// Notes that `ranges` will be read, and passes what to ask for now to `request`.
    pub(super) fn announce(&mut self, ranges: &[Range<u64>], request: impl FnMut(Range<u64>) -> R) {
        let mut ranges: Vec<_> = ranges.iter().filter(|range| !range.is_empty()).cloned().collect();
        ranges.sort_unstable_by_key(|range| range.start);
        let total: f64 = ranges.iter().map(|range| len(range) as f64).sum();
        let mut room = self.budget / 2;
        for range in &mut ranges {
            let ahead = ((len(range) as f64 * WINDOW as f64 / total) as u64).max(LEAST_SHARE);
            let head = ahead.min(len(range)).min(room);
            if head < len(range) {
                self.runs.insert(range.start, Run { end: range.end, ahead });
            }
            (range.end, room) = (range.start + head, room - head);
        }
        self.ask(&ranges, request);
        self.evict();
    }

    /// The replies that hold `range`, each with its start, after asking for what is missing.
    pub(super) fn read(
        &mut self,
        range: Range<u64>,
        request: impl FnMut(Range<u64>) -> R,
    ) -> Vec<(u64, R)> {
        let run = self.runs.range(..=range.start).next_back().map(|(_, &run)| run);
        let until = |ahead: u64| run.map_or(0, |run| run.end.min(range.end + ahead)).max(range.end);
        let ahead = run.map_or(0, |run| run.ahead);
        // Topping up only when half is gone keeps the requests large.
        if !self.missing(range.start..until(ahead / 2)).is_empty() {
            self.ask(std::slice::from_ref(&(range.start..until(ahead))), request);
        }
        self.clock += 1;
        let mut replies = Vec::new();
        for (&start, segment) in self.segments.range_mut(..range.end).rev() {
            if segment.end <= range.start {
                break;
            }
            let served = segment.end.min(range.end) - start.max(range.start);
            (segment.unread, segment.last_used) =
                (segment.unread.saturating_sub(served), self.clock);
            replies.push((start, segment.reply.clone()));
        }
        replies.reverse();
        self.evict();
        replies
    }

    /// Lets go of the reply at `start`, so that the next read of it asks again.
    pub(super) fn forget(&mut self, start: u64) {
        self.segments.remove(&start);
    }

    /// Asks for what is missing of the sorted `ranges`.
    fn ask(&mut self, ranges: &[Range<u64>], mut request: impl FnMut(Range<u64>) -> R) {
        // Each with how much of it is wanted, as opposed to gaps.
        let mut merged: Vec<(Range<u64>, u64)> = Vec::new();
        for mut piece in ranges.iter().flat_map(|range| self.missing(range.clone())) {
            if let Some((last, wanted)) = merged.last_mut() {
                piece.start = piece.start.max(last.end);
                let is_near = piece.start - last.end <= GAP
                    && self.segments.range(last.end..piece.start).next().is_none();
                if piece.is_empty() {
                    continue;
                } else if is_near && piece.end - last.start <= LARGEST_REQUEST {
                    (last.end, *wanted) = (piece.end, *wanted + len(&piece));
                    continue;
                }
            }
            let step = len(&piece).div_ceil(len(&piece).div_ceil(LARGEST_REQUEST));
            let parts = piece.clone().step_by(step as usize).map(|at| at..piece.end.min(at + step));
            merged.extend(parts.map(|part| (part.clone(), len(&part))));
        }
        self.clock += 1;
        for (range, unread) in merged {
            self.added += len(&range);
            let start = range.start;
            let end = range.end;
            let last_used = self.clock;
            self.segments.insert(start, Segment { end, reply: request(range), unread, last_used });
        }
    }

    /// The parts of `range` that are in no segment, in order.
    fn missing(&self, mut range: Range<u64>) -> Vec<Range<u64>> {
        let mut parts = Vec::new();
        for (&start, segment) in self.segments.range(..range.end).rev() {
            if segment.end <= range.start {
                break;
            }
            parts.push(segment.end..range.end);
            range.end = start;
        }
        parts.push(range);
        parts.into_iter().rev().filter(|part| !part.is_empty()).collect()
    }

    /// Keeps the most recently used segments that fit the budgets.
    fn evict(&mut self) {
        if self.added < LARGEST_REQUEST {
            return;
        }
        self.added = 0;
        let mut newest: Vec<_> = self
            .segments
            .iter()
            .map(|(&start, it)| (it.last_used, start..it.end, it.unread))
            .collect();
        newest.sort_unstable_by_key(|(last_used, ..)| std::cmp::Reverse(*last_used));
        let mut all = 0;
        let mut spent = 0;
        for (_, range, unread) in newest {
            spent += if unread == 0 { len(&range) } else { 0 };
            if all + len(&range) > self.budget || unread == 0 && spent > SPENT_BYTES {
                self.forget(range.start);
            } else {
                all += len(&range);
            }
        }
    }
}

fn len(range: &Range<u64>) -> u64 {
    range.end - range.start
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_share_a_request() {
        let mut ranges = Ranges::new(8);
        let mut asked = Vec::new();
        let wanted = [900_000..900_100, 4..100, 100..5_000, 4_000..6_000, 9_000..9_500];
        ranges.announce(&wanted, |range| asked.push(range));
        wanted.into_iter().for_each(|range| _ = ranges.read(range, |range| asked.push(range)));
        assert_eq!(asked, [4..9_500, 900_000..900_100]);
    }

    #[test]
    fn a_huge_row_group_is_fetched_once_in_bounded_memory() {
        for (columns, chunk, page) in
            [(1, 8 << 30, 1 << 20), (16, 256 << 20, 1 << 20), (2_000, 1 << 20, 64 << 10)]
        {
            let chunks: Vec<_> = (0..columns).map(|it: u64| it * chunk..(it + 1) * chunk).collect();
            let mut ranges = Ranges::new(8);
            let mut fetched = 0;
            let mut request = |range: Range<u64>| {
                fetched += len(&range);
                range
            };
            ranges.announce(&chunks, &mut request);
            for offset in (0..chunk).step_by(page) {
                for chunk in &chunks {
                    let read = chunk.start + offset..chunk.start + offset + page as u64;
                    let replies = ranges.read(read.clone(), &mut request);
                    assert!(
                        replies[0].1.start <= read.start
                            && replies[replies.len() - 1].1.end >= read.end
                    );
                    assert!(replies.is_sorted_by(|a, b| a.1.end == b.1.start));
                }
                let held: u64 = ranges.segments.values().map(|it| len(&it.reply)).sum();
                // Each column holds the reply that its next page starts in, of about a page.
                assert!(held <= 3 * WINDOW + columns * page as u64, "{held} for {columns}");
            }
            assert_eq!(fetched, columns * chunk);
        }
    }
}
