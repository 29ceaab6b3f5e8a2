//! Where the bytes of a file come from.

use std::io;
use std::ops::Range;

use bytes::Bytes;

/// Random access to the bytes of one file. Several threads may read at once.
#[expect(
    clippy::len_without_is_empty,
    reason = "an empty file is an error, not a case to test for"
)]
pub trait Source: Send + Sync {
    /// The size of the file.
    fn len(&self) -> u64;

    /// Exactly the bytes of `range`, which lies within the file.
    fn read(&self, range: Range<u64>) -> io::Result<Bytes>;

    /// What errors call the file.
    fn name(&self) -> Option<&str> {
        None
    }

    /// Says that reads within `ranges` will follow, so that a slow source can fetch them together.
    fn prefetch(&self, ranges: &[Range<u64>]) {
        let _ = ranges;
    }

    /// Whether reads are cheap and never block, as from a local file. A huge page is then read in
    /// pieces, and never held whole.
    fn is_local(&self) -> bool {
        false
    }

    /// Fails if the file is known to have been changed or replaced since it was opened.
    fn check_unchanged(&self) -> io::Result<()> {
        Ok(())
    }
}

impl Source for Bytes {
    fn len(&self) -> u64 {
        Bytes::len(self) as u64
    }

    fn read(&self, range: Range<u64>) -> io::Result<Bytes> {
        if range.start > range.end || range.end > Source::len(self) {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(self.slice(range.start as usize..range.end as usize))
    }
}

/// Reads `range`, and holds `source` to its promise of exactly those bytes.
pub(crate) fn read_exactly(source: &dyn Source, range: Range<u64>) -> io::Result<Bytes> {
    checked_length(source.read(range.clone())?, &range)
}

/// Fails unless `bytes` are as long as the `range` that they are said to be.
pub(crate) fn checked_length(bytes: Bytes, range: &Range<u64>) -> io::Result<Bytes> {
    let wanted = range.end - range.start;
    if bytes.len() as u64 != wanted {
        let cause = format!("the source gave {} bytes when asked for {wanted}", bytes.len());
        return Err(io::Error::new(io::ErrorKind::UnexpectedEof, cause));
    }
    Ok(bytes)
}
