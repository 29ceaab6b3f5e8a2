use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytes::Bytes;
use lamella_column_reader::Fetch;

use crate::ParquetFile;

/// A file's bytes, and a count of the work that one scan has done on them.
pub(crate) struct Meter {
    file: ParquetFile,
    pub(crate) bytes_read: AtomicU64,
    pub(crate) pages_decoded: AtomicU64,
    pub(crate) rows_scanned: AtomicU64,
}

impl Meter {
    pub(crate) fn new(file: ParquetFile) -> Self {
        Self {
            bytes_read: file.opening_bytes().into(),
            pages_decoded: 0.into(),
            rows_scanned: 0.into(),
            file,
        }
    }

    /// Tells the source of reads to come, but for those that it will never see.
    pub(crate) fn announce(&self, ranges: impl IntoIterator<Item = Range<u64>>) {
        // An offset index may put pages beyond the file's end.
        let ranges = ranges.into_iter().map(|it| it.start..it.end.min(self.file.source().len()));
        let unread = ranges.filter(|range| !range.is_empty() && !self.file.holds(range));
        let ranges = Vec::from_iter(unread);
        if !ranges.is_empty() {
            self.file.source().prefetch(&ranges);
        }
    }
}

impl Fetch for Meter {
    fn fetch(&self, range: Range<u64>) -> io::Result<Bytes> {
        if !self.file.holds(&range) {
            self.bytes_read.fetch_add(range.end.saturating_sub(range.start), Relaxed);
        }
        self.file.fetch(range)
    }
}
