//! Counting the work of a scan, which all of its tasks share.

use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use lamella_column_reader::Fetch;

use crate::file::FileInfo;
use crate::lock::lock;
use crate::ranges::RangeSet;
use crate::source::Source;

/// A shorter list of reads is not worth merging to save memory.
const LEAST_MERGED: usize = 1024;

/// The work that a scan has done so far.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub struct Metrics {
    /// The rows returned.
    pub rows: u64,
    /// How many of the rows that the plan covers have been gone through, kept or not.
    pub rows_scanned: u64,
    /// The bytes taken from the source, with those that opened the file.
    pub bytes_read: u64,
    /// The dictionary and data pages that were decoded.
    pub pages_decoded: u64,
}

#[derive(Default)]
pub(crate) struct Counters {
    pub(crate) rows: AtomicU64,
    pub(crate) rows_scanned: AtomicU64,
    pub(crate) pages_decoded: AtomicU64,
    bytes_read: AtomicU64,
    reads: Mutex<Vec<Range<u64>>>,
}

impl Counters {
    pub(crate) fn metrics(&self) -> Metrics {
        Metrics {
            rows: self.rows.load(Relaxed),
            rows_scanned: self.rows_scanned.load(Relaxed),
            bytes_read: self.bytes_read.load(Relaxed),
            pages_decoded: self.pages_decoded.load(Relaxed),
        }
    }

    pub(crate) fn count_read(&self, range: Range<u64>) {
        self.bytes_read.fetch_add(range.end - range.start, Relaxed);
        let mut reads = lock(&self.reads);
        if reads.len() >= LEAST_MERGED && reads.len() == reads.capacity() {
            let merged: RangeSet = reads.drain(..).collect();
            reads.extend_from_slice(merged.ranges());
            // Where little could be merged, the next attempt waits until the list has doubled.
            reads.reserve(merged.ranges().len());
        }
        reads.push(range);
    }

    /// How many of the file's bytes have been read at least once.
    pub(crate) fn distinct_bytes_read(&self) -> u64 {
        lock(&self.reads).iter().cloned().collect::<RangeSet>().count()
    }
}

/// A file's bytes as one scan reads them, counted.
pub(crate) struct MeteredSource {
    pub(crate) file: FileInfo,
    pub(crate) source: Arc<dyn Source>,
    pub(crate) counters: Arc<Counters>,
}

impl MeteredSource {
    /// Tells the source of reads to come, but for those that it will never see.
    pub(crate) fn prefetch(&self, ranges: impl IntoIterator<Item = Range<u64>>) {
        let unread: Vec<_> = ranges
            .into_iter()
            // An offset index may put pages beyond the file's end.
            .map(|range| range.start..range.end.min(self.file.size()))
            .filter(|range| !range.is_empty() && !self.file.holds(range))
            .collect();
        if !unread.is_empty() {
            self.source.prefetch(&unread);
        }
    }
}

impl Fetch for MeteredSource {
    fn is_local(&self) -> bool {
        self.source.is_local()
    }

    fn fetch(&self, range: Range<u64>) -> io::Result<Bytes> {
        let bytes = self.file.read_range(&*self.source, range.clone())?;
        if !self.file.holds(&range) {
            self.counters.count_read(range);
        }
        Ok(bytes)
    }
}
