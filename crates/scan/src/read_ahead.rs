//! Which bytes of a slow file to ask for, and how long to keep them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

/// How far the reads of one announcement are fetched ahead, all told.
const WINDOW: u64 = 16 << 20;
/// The least share of the window that an announced range gets.
const LEAST_SHARE: u64 = 32 << 10;
/// Larger ranges are cut up, since several connections are faster than one.
const LARGEST_REQUEST: u64 = 4 << 20;
/// Fetching a gap this small costs less than another request.
const GAP: u64 = 32 << 10;
/// The most that is kept of bytes that have been read, for reads that step back.
const SPENT_BYTES: u64 = 16 << 20;

/// Turns a scan's many reads into few requests. It makes none itself: `R` is the caller's reply to
/// a request, which may still be on its way.
///
/// A scan announces the ranges that it will read. As much of them as fits a window is asked for at
/// once, with neighbours merged. The rest follows the reads, so memory does not grow with a row group.
pub struct ReadAhead<R> {
    /// What has been asked for, by where it starts. Segments do not overlap.
    segments: BTreeMap<u64, Segment<R>>,
    /// The announced ranges that were too large to ask for at once, by where they start.
    large_ranges: BTreeMap<u64, LargeRange>,
    /// The most bytes in all segments.
    budget: u64,
    /// Counts the calls, to tell which segments were used last.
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

#[derive(Clone, Copy, Default)]
struct LargeRange {
    end: u64,
    /// Its share of the window.
    share: u64,
}

struct Request {
    range: Range<u64>,
    /// How much of the range is wanted, as opposed to gaps.
    wanted: u64,
}

impl<R: Clone> ReadAhead<R> {
    /// Has room for the windows of so many `readers`.
    pub fn new(readers: usize) -> Self {
        Self {
            segments: BTreeMap::new(),
            large_ranges: BTreeMap::new(),
            budget: 2 * WINDOW * readers as u64,
            clock: 0,
            added: 0,
        }
    }

    /// The bytes that have been asked for and are still kept.
    pub fn bytes_held(&self) -> u64 {
        self.segments.iter().map(|(start, segment)| segment.end - start).sum()
    }

    /// Notes that `ranges` will be read, and passes what to ask for now to `request`.
    pub fn announce(&mut self, ranges: &[Range<u64>], request: impl FnMut(Range<u64>) -> R) {
        let mut ranges: Vec<_> = ranges.iter().filter(|range| !range.is_empty()).cloned().collect();
        ranges.sort_unstable_by_key(|range| range.start);
        let total: f64 = ranges.iter().map(|range| len(range) as f64).sum();
        let mut room = self.budget / 2;
        for range in &mut ranges {
            let share = ((len(range) as f64 * WINDOW as f64 / total) as u64).max(LEAST_SHARE);
            let head = share.min(len(range)).min(room);
            if head < len(range) {
                self.large_ranges.insert(range.start, LargeRange { end: range.end, share });
            }
            range.end = range.start + head;
            room -= head;
        }
        self.ask(&ranges, request);
        self.evict();
    }

    /// The replies that hold `range`, each with its start, after asking for what is missing.
    pub fn read(
        &mut self,
        range: Range<u64>,
        request: impl FnMut(Range<u64>) -> R,
    ) -> Vec<(u64, R)> {
        let around = self.large_ranges.range(..=range.start).next_back();
        let around = around.map(|(_, &large)| large).unwrap_or_default();
        let extended = |ahead: u64| range.start..around.end.min(range.end + ahead).max(range.end);
        // Topping up only when half of the share is gone keeps the requests large.
        if !self.missing(extended(around.share / 2)).is_empty() {
            self.ask(&[extended(around.share)], request);
        }
        self.clock += 1;
        let mut replies = Vec::new();
        for (&start, segment) in self.segments.range_mut(..range.end).rev() {
            if segment.end <= range.start {
                break;
            }
            let served = segment.end.min(range.end) - start.max(range.start);
            segment.unread = segment.unread.saturating_sub(served);
            segment.last_used = self.clock;
            replies.push((start, segment.reply.clone()));
        }
        replies.reverse();
        self.evict();
        replies
    }

    /// Lets go of the reply at `start`, so that the next read of it asks again.
    pub fn forget(&mut self, start: u64) {
        self.segments.remove(&start);
    }

    /// Asks for what is missing of the sorted `ranges`.
    fn ask(&mut self, ranges: &[Range<u64>], mut request: impl FnMut(Range<u64>) -> R) {
        self.clock += 1;
        for Request { range, wanted } in self.requests_for(ranges) {
            self.added += len(&range);
            let reply = request(range.clone());
            let segment = Segment { end: range.end, reply, unread: wanted, last_used: self.clock };
            self.segments.insert(range.start, segment);
        }
    }

    /// What is missing of the sorted `ranges`, with near parts joined and long ones cut up.
    fn requests_for(&self, ranges: &[Range<u64>]) -> Vec<Request> {
        let mut requests: Vec<Request> = Vec::new();
        for mut part in ranges.iter().flat_map(|range| self.missing(range.clone())) {
            if let Some(last) = requests.last_mut() {
                part.start = part.start.max(last.range.end);
                if part.is_empty() {
                    continue;
                }
                let gap = last.range.end..part.start;
                let is_near = len(&gap) <= GAP && self.segments.range(gap).next().is_none();
                if is_near && part.end - last.range.start <= LARGEST_REQUEST {
                    last.range.end = part.end;
                    last.wanted += len(&part);
                    continue;
                }
            }
            let count = len(&part).div_ceil(LARGEST_REQUEST);
            let size = len(&part).div_ceil(count);
            for start in part.clone().step_by(size as usize) {
                let range = start..part.end.min(start + size);
                requests.push(Request { wanted: len(&range), range });
            }
        }
        requests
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
        let mut newest_first: Vec<_> = self.segments.keys().copied().collect();
        newest_first.sort_by_cached_key(|start| Reverse(self.segments[start].last_used));
        let mut kept_bytes = 0;
        let mut spent_bytes = 0;
        for start in newest_first {
            let segment = &self.segments[&start];
            let bytes = segment.end - start;
            let is_spent = segment.unread == 0;
            if is_spent {
                spent_bytes += bytes;
            }
            if kept_bytes + bytes > self.budget || (is_spent && spent_bytes > SPENT_BYTES) {
                self.forget(start);
            } else {
                kept_bytes += bytes;
            }
        }
    }
}

fn len(range: &Range<u64>) -> u64 {
    range.end - range.start
}
