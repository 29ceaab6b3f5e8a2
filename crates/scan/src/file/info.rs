//! A file's footer, with its ciphers and limits.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::{fmt, io};

use arrow_schema::TimeUnit;
use bytes::Bytes;
use lamella_column_reader::{Fetch, Input, Limits, Quirks};
use lamella_file_metadata::{Footer, TRAILER_LEN};

use super::decrypt::Ciphers;
use crate::error::Error;
use crate::source::{Source, read_exactly};

/// All that a scan needs of a file but its pages. It is cheap to clone and holds no handle, so a
/// host may cache it for as long as the file is unchanged.
#[derive(Clone)]
pub struct FileInfo(pub(super) Arc<Parts>);

pub(super) struct Parts {
    pub(super) name: Option<String>,
    pub(super) tail: Tail,
    pub(super) footer: Footer,
    /// Where the footer starts.
    pub(super) data_end: u64,
    pub(super) ciphers: Ciphers,
    pub(super) limits: Limits,
    /// What the file's writer is known to do to its pages.
    pub(super) quirks: Quirks,
    /// How far a chunk's pages may overrun the size that the footer states.
    pub(super) understated_bytes: u64,
    /// For each INT96 column whose values have been looked at, the unit that holds them all, if any.
    pub(super) int96_units: Mutex<BTreeMap<usize, Option<TimeUnit>>>,
}

/// The last bytes of a file, which are read first and then kept.
pub(super) struct Tail {
    pub(super) start: u64,
    pub(super) bytes: Bytes,
}

impl Tail {
    fn end(&self) -> u64 {
        self.start + self.bytes.len() as u64
    }

    /// The bytes of `range`: from the tail if it holds them, and else from `source`.
    pub(super) fn read_through(&self, source: &dyn Source, range: Range<u64>) -> io::Result<Bytes> {
        if range.start > range.end || range.end > self.end() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        match range.start.checked_sub(self.start) {
            Some(start) => self.bytes.read(start..range.end - self.start),
            None => read_exactly(source, range),
        }
    }
}

impl FileInfo {
    /// The schema, row groups, statistics and key-value metadata.
    pub fn footer(&self) -> &Footer {
        &self.0.footer
    }

    /// What errors call the file.
    pub fn name(&self) -> Option<&str> {
        self.0.name.as_deref()
    }

    /// The size of the file in bytes.
    pub fn size(&self) -> u64 {
        self.0.tail.end()
    }

    /// Where the footer is stored. In an encrypted file these are not [its bytes](Footer::bytes).
    pub fn footer_range(&self) -> Range<u64> {
        self.0.data_end..self.size() - TRAILER_LEN as u64
    }

    /// The bytes at the end of the file that were read to open it.
    pub fn opening_range(&self) -> Range<u64> {
        self.0.data_end.min(self.0.tail.start)..self.size()
    }

    /// The bytes of `range`, from `source` unless they were kept when the file was opened.
    pub fn read_range(&self, source: &dyn Source, range: Range<u64>) -> io::Result<Bytes> {
        self.0.tail.read_through(source, range)
    }

    /// What the file's pages are read through: `bytes`, under the limits that it was opened with.
    pub fn page_input(&self, bytes: Arc<dyn Fetch>) -> Input {
        let mut input = Input::new(bytes);
        input.limits = self.0.limits;
        input
    }

    /// Adds this file and `row_group` to the place of `error`.
    pub fn locate(&self, error: Error, row_group: usize) -> Error {
        error.in_row_group(row_group).in_file(self.name())
    }

    pub(crate) fn limits(&self) -> Limits {
        self.0.limits
    }

    /// Whether `range` was kept when the file was opened.
    pub(crate) fn holds(&self, range: &Range<u64>) -> bool {
        range.start >= self.0.tail.start
    }

    /// The bytes that the footer gives for an index or a Bloom filter, if they are within the file.
    pub(crate) fn stated_range(&self, offset: Option<i64>, len: Option<i32>) -> Option<Range<u64>> {
        let start = u64::try_from(offset?).ok()?;
        let end = start + u64::try_from(len?).ok()?;
        (0 < start && start < end && end <= self.size()).then_some(start..end)
    }
}

impl fmt::Debug for FileInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FileInfo")
            .field("name", &self.name())
            .field("footer", self.footer())
            .finish()
    }
}
