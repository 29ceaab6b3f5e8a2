//! A file that can be read more than once.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::sync::Arc;

use lamella::Source;

/// Each read of a remote source is a request, so reads are large.
const SOURCE_READ_BYTES: usize = 4 << 20;

pub(super) trait ReadSeek: Read + Seek + Send {}

impl<T: Read + Seek + Send> ReadSeek for T {}

/// One file to import. Text is decompressed if the name ends in `.gz`.
#[derive(Clone)]
pub struct Input {
    name: String,
    origin: Origin,
}

#[derive(Clone)]
enum Origin {
    Path(PathBuf),
    Source(Arc<dyn Source>),
}

impl Input {
    /// A local file. It is opened only while it is read.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self { name: path.display().to_string(), origin: Origin::Path(path) }
    }

    /// Bytes in memory, in an open file or in a store. Messages call them `name`.
    pub fn source(name: impl Into<String>, source: Arc<dyn Source>) -> Self {
        Self { name: name.into(), origin: Origin::Source(source) }
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn open(&self) -> io::Result<Box<dyn ReadSeek>> {
        Ok(match &self.origin {
            Origin::Path(path) => Box::new(File::open(path)?),
            Origin::Source(source) => {
                let reader = SourceReader { source: source.clone(), position: 0 };
                Box::new(BufReader::with_capacity(SOURCE_READ_BYTES, reader))
            }
        })
    }
}

struct SourceReader {
    source: Arc<dyn Source>,
    position: u64,
}

impl Read for SourceReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.len().saturating_sub(self.position).min(buffer.len() as u64);
        if length == 0 {
            return Ok(0);
        }
        let bytes = self.source.read(self.position..self.position + length)?;
        self.position += length;
        (&bytes[..]).read_exact(&mut buffer[..length as usize])?;
        Ok(length as usize)
    }
}

impl Seek for SourceReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.source.len().checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
