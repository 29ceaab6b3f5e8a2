//! Where the bytes of a file come from.

use std::fs::File;
use std::io;
use std::ops::Range;

use bytes::Bytes;
use lamella_column_reader::Block;

/// Random access to the bytes of one file. Several threads may read at once.
#[expect(clippy::len_without_is_empty)]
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

/// A file on disk, read by position into recycled memory.
#[derive(Debug)]
pub struct FileSource {
    file: File,
    len: u64,
    name: Option<String>,
}

impl FileSource {
    /// A source on `file`, which errors call `name`.
    pub fn new(file: File, name: Option<String>) -> io::Result<Self> {
        let metadata = file.metadata()?;
        if metadata.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        if !metadata.is_file() {
            let cause = "not a regular file: Parquet is read from the end, so read a pipe into memory first";
            return Err(io::Error::new(io::ErrorKind::NotSeekable, cause));
        }
        Ok(Self { file, len: metadata.len(), name })
    }
}

impl Source for FileSource {
    fn len(&self) -> u64 {
        self.len
    }

    fn read(&self, range: Range<u64>) -> io::Result<Bytes> {
        let len = usize::try_from(range.end.saturating_sub(range.start)).unwrap_or(usize::MAX);
        let mut block =
            Block::new(len).map_err(|error| io::Error::new(io::ErrorKind::OutOfMemory, error))?;
        match read_exact_at(&self.file, &mut block, range.start) {
            Ok(()) => Ok(block.into_bytes()),
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                Err(io::Error::new(error.kind(), "the file has become shorter since it was opened"))
            }
            Err(error) => Err(error),
        }
    }

    fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }
}

#[cfg(unix)]
fn read_exact_at(file: &File, out: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, out, offset)
}

#[cfg(windows)]
fn read_exact_at(file: &File, mut out: &mut [u8], mut offset: u64) -> io::Result<()> {
    while !out.is_empty() {
        match std::os::windows::fs::FileExt::seek_read(file, out, offset)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            read => (out, offset) = (&mut out[read..], offset + read as u64),
        }
    }
    Ok(())
}
