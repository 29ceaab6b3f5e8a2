//! An open file: its source and its footer.

mod chunks;
mod open;

use std::fs::File;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

use arrow_schema::SchemaRef;
use bytes::Bytes;
use lamella_column_reader::{Fetch, Limits};
use lamella_file_metadata::{Footer, TRAILER_LEN};

use crate::decrypt::Ciphers;
use crate::{Error, FileSource, Pages, Result, Scan, Source};
use chunks::Faults;
pub use open::OpenOptions;
#[cfg(feature = "remote")]
pub(crate) use open::TAIL;

/// An open Parquet file. Clones share its source and footer.
#[derive(Clone)]
pub struct ParquetFile(Arc<Opened>);

struct Opened {
    source: Box<dyn Source>,
    footer: Footer,
    ciphers: Ciphers,
    /// The last bytes of the file.
    tail: Bytes,
    /// Where the footer starts.
    data_end: u64,
    /// The bytes read to open the file.
    opening_bytes: u64,
    faults: Faults,
    limits: Limits,
}

impl ParquetFile {
    /// Opens the file at `path`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        OpenOptions::default().open(path)
    }

    /// Reads an open file. Its cursor is not used.
    pub fn from_file(file: File) -> Result<Self> {
        Self::new(FileSource::new(file, None)?)
    }

    /// Reads a file that is in memory, or mapped into it.
    pub fn from_bytes(bytes: impl Into<Bytes>) -> Result<Self> {
        Self::new(bytes.into())
    }

    /// Reads the file that `source` holds.
    pub fn new(source: impl Source + 'static) -> Result<Self> {
        OpenOptions::default().open_source(source)
    }

    /// Begins a read of every row and column, which [`Scan`]'s methods narrow down.
    pub fn scan(&self) -> Scan {
        Scan::new(self.clone())
    }

    /// The schema, row groups, statistics and key-value metadata.
    pub fn footer(&self) -> &Footer {
        &self.0.footer
    }

    /// Where the footer is stored. In an encrypted file these are not [its bytes](Footer::bytes).
    pub fn footer_range(&self) -> Range<u64> {
        self.0.data_end..self.source().len() - TRAILER_LEN as u64
    }

    /// The schema of the batches of a default scan.
    pub fn arrow_schema(&self) -> Result<SchemaRef> {
        self.scan().schema()
    }

    /// Where the bytes come from.
    pub fn source(&self) -> &dyn Source {
        &*self.0.source
    }

    /// The pages of the leaf `column` in `row_group`.
    pub fn pages(&self, row_group: usize, column: usize) -> Result<Pages> {
        Pages::new(self.clone(), row_group, column).map_err(|error| self.locate(error, row_group))
    }

    pub(crate) fn limits(&self) -> Limits {
        self.0.limits
    }

    /// Whether `range` was read when the file was opened.
    pub(crate) fn holds(&self, range: &Range<u64>) -> bool {
        range.start >= self.source().len() - self.0.tail.len() as u64
    }

    pub(crate) fn ciphers(&self) -> &Ciphers {
        &self.0.ciphers
    }

    pub(crate) fn opening_bytes(&self) -> u64 {
        self.0.opening_bytes
    }

    /// Adds this file and `row_group` to the place of `error`.
    pub(crate) fn locate(&self, error: Error, row_group: usize) -> Error {
        error.in_row_group(row_group).in_file(self.source().name())
    }
}

impl Fetch for ParquetFile {
    fn fetch(&self, range: Range<u64>) -> io::Result<Bytes> {
        read_through(self.source(), &self.0.tail, range)
    }
}

impl fmt::Debug for ParquetFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ParquetFile")
            .field("name", &self.source().name())
            .field("footer", self.footer())
            .finish()
    }
}

fn read_exactly(source: &dyn Source, range: Range<u64>) -> io::Result<Bytes> {
    let wanted = range.end - range.start;
    let bytes = source.read(range)?;
    if bytes.len() as u64 != wanted {
        let cause = format!("the source gave {} bytes when asked for {wanted}", bytes.len());
        return Err(io::Error::new(io::ErrorKind::UnexpectedEof, cause));
    }
    Ok(bytes)
}

/// Reads from `tail` if it holds `range`.
fn read_through(source: &dyn Source, tail: &Bytes, range: Range<u64>) -> io::Result<Bytes> {
    let tail_start = source.len() - tail.len() as u64;
    match range.start.checked_sub(tail_start) {
        _ if range.start > range.end || range.end > source.len() => {
            Err(io::ErrorKind::UnexpectedEof.into())
        }
        Some(start) => tail.read(start..range.end - tail_start),
        None => read_exactly(source, range),
    }
}
