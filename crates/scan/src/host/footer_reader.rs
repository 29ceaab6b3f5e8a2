use std::ops::Range;

use bytes::Bytes;

use super::supplied::SuppliedSource;
use crate::error::{Error, Result};
use crate::file::{FileInfo, FooterOptions};
use crate::source::Source;

/// Reads a file's footer from bytes that its host fetches. Most files take one round, and those
/// with a footer of over 64 KiB take two.
pub struct FooterReader {
    bytes: SuppliedSource,
    options: FooterOptions,
}

/// What a [`FooterReader`] has for its host.
#[derive(Debug)]
pub enum FooterStep {
    /// Each of these ranges of the file must be [supplied](FooterReader::supply).
    Need(Vec<Range<u64>>),
    /// The footer has been read.
    Done(FileInfo),
}

impl FooterReader {
    /// A reader for a file of `size` bytes, which errors call `name`.
    pub fn new(size: u64, name: Option<&str>, options: FooterOptions) -> Self {
        Self { bytes: SuppliedSource::new(size, name), options }
    }

    /// Goes as far as the bytes at hand allow.
    #[expect(clippy::should_implement_trait, reason = "the host has to act between the calls")]
    pub fn next(&mut self) -> Result<FooterStep> {
        match FileInfo::read(&self.bytes, &self.options) {
            Ok(file) => Ok(FooterStep::Done(file)),
            Err(error) if error.would_block() => Ok(FooterStep::Need(self.bytes.needed())),
            Err(error) => Err(error),
        }
    }

    /// Hands over the `bytes` of a `range` that was asked for.
    pub fn supply(&mut self, range: Range<u64>, bytes: Bytes) -> Result<()> {
        let supplied = self.bytes.supply(range, bytes);
        supplied.map_err(|error| Error::from(error).in_file(self.bytes.name()))
    }
}
