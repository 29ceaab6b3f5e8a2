//! A file on disk as a source of bytes.

use std::fs::{self, File, Metadata};
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bytes::Bytes;
use lamella_column_reader::Block;
use lamella_scan::Source;

/// A file on disk, read by position into recycled memory. If it is written to, reads fail.
#[derive(Debug)]
pub struct FileSource {
    file: File,
    /// The file as it was when it was opened.
    version: Version,
    name: Option<String>,
    path: Option<PathBuf>,
}

/// What changes when a file is written to. Renaming or unlinking it changes neither.
#[derive(Debug, PartialEq)]
struct Version {
    len: u64,
    modified: Option<SystemTime>,
}

impl Version {
    fn of(metadata: &Metadata) -> Self {
        Self { len: metadata.len(), modified: metadata.modified().ok() }
    }
}

impl FileSource {
    /// A source on the file at `path`.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        let source = Self::new(File::open(path)?, Some(path.display().to_string()))?;
        Ok(Self { path: Some(path.to_owned()), ..source })
    }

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
        Ok(Self { file, version: Version::of(&metadata), name, path: None })
    }

    fn check_version(&self, now: &Metadata) -> io::Result<()> {
        if Version::of(now) != self.version {
            return Err(changed("the file has changed since it was opened"));
        }
        Ok(())
    }
}

impl Source for FileSource {
    fn is_local(&self) -> bool {
        true
    }

    fn len(&self) -> u64 {
        self.version.len
    }

    fn read(&self, range: Range<u64>) -> io::Result<Bytes> {
        let len = usize::try_from(range.end.saturating_sub(range.start)).unwrap_or(usize::MAX);
        let mut block =
            Block::new(len).map_err(|error| io::Error::new(io::ErrorKind::OutOfMemory, error))?;
        read_exact_at(&self.file, &mut block, range.start).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => {
                changed("the file has become shorter since it was opened")
            }
            _ => error,
        })?;
        // A write sets the file's time before its bytes, so a check after the read misses none.
        self.check_version(&self.file.metadata()?)?;
        Ok(block.into_bytes())
    }

    fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    fn check_unchanged(&self) -> io::Result<()> {
        self.check_version(&self.file.metadata()?)?;
        match &self.path {
            Some(path) => self.check_version(&fs::metadata(path)?),
            None => Ok(()),
        }
    }
}

/// An error for which [`Error::is_changed`](lamella_scan::Error::is_changed) is true.
fn changed(cause: &str) -> io::Error {
    io::Error::new(io::ErrorKind::StaleNetworkFileHandle, cause)
}

#[cfg(unix)]
fn read_exact_at(file: &File, out: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, out, offset)
}

#[cfg(windows)]
fn read_exact_at(file: &File, mut out: &mut [u8], mut offset: u64) -> io::Result<()> {
    while !out.is_empty() {
        let read = std::os::windows::fs::FileExt::seek_read(file, out, offset)?;
        if read == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        out = &mut out[read..];
        offset += read as u64;
    }
    Ok(())
}
