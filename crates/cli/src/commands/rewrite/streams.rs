//! Inputs that are not Parquet files: Arrow IPC, and pipes.

use std::fs::File;
use std::io::{self, BufReader, Cursor, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use arrow_array::RecordBatch;
use arrow_ipc::reader::StreamReader;
use arrow_schema::SchemaRef;
use lamella_writer::{Compression, Options, Writer};
use tempfile::{NamedTempFile, TempPath};

use crate::commands::usage;

type Bytes = Box<dyn Read>;

pub enum Opened {
    Arrow(Stream),
    /// It cannot seek, and is taken to be Parquet.
    Pipe(Bytes),
    /// Whatever the other commands read.
    Other,
}

pub struct Stream {
    name: String,
    reader: StreamReader<BufReader<Bytes>>,
}

/// Looks at how `path` starts.
pub fn open(path: &Path) -> Result<Opened> {
    let is_stdin = path == Path::new("-");
    let name = if is_stdin { "standard input".into() } else { path.display().to_string() };
    let mut bytes: Bytes = match is_stdin {
        true if io::stdin().is_terminal() => {
            return Err(usage("standard input is a terminal; pipe Parquet or Arrow into it"));
        }
        true => Box::new(io::stdin()),
        false if path.is_dir() || !path.exists() => return Ok(Opened::Other),
        false => Box::new(File::open(path).context(name.clone())?),
    };
    let mut head = Vec::new();
    bytes.by_ref().take(8).read_to_end(&mut head).context(name.clone())?;
    let is_arrow = head.starts_with(&[0xFF; 4]);
    if head.starts_with(b"ARROW1") {
        anyhow::bail!("{name} is an Arrow IPC file (Feather); only IPC streams can be read");
    }
    let bytes: Bytes = Box::new(Cursor::new(head).chain(bytes));
    Ok(match is_arrow {
        true => {
            let reader = StreamReader::try_new_buffered(bytes, None).context(name.clone())?;
            Opened::Arrow(Stream { name, reader })
        }
        false if is_stdin || !path.is_file() => Opened::Pipe(bytes),
        false => Opened::Other,
    })
}

impl Stream {
    pub fn schema(&self) -> SchemaRef {
        self.reader.schema()
    }
}

impl Iterator for Stream {
    type Item = Result<RecordBatch>;

    fn next(&mut self) -> Option<Self::Item> {
        self.reader.next().map(|batch| batch.with_context(|| self.name.clone()))
    }
}

/// Temporary Parquet files, through which any input can be filtered and merged as files are.
#[derive(Default)]
pub struct Spool(Vec<TempPath>);

impl Spool {
    pub fn parquet(&mut self, mut bytes: Bytes) -> Result<PathBuf> {
        self.keep(|file| Ok(io::copy(&mut bytes, file).map(drop)?))
    }

    pub fn arrow(&mut self, stream: Stream) -> Result<PathBuf> {
        self.keep(|file| {
            let options = Options::default().compression(Compression::SNAPPY);
            let writer = Writer::new(file, stream.schema(), &options)?;
            super::copy(stream, writer).map(drop)
        })
    }

    fn keep(&mut self, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<PathBuf> {
        let mut file = NamedTempFile::with_prefix("lamella-input-")?;
        fill(file.as_file_mut())?;
        let path = file.path().to_owned();
        self.0.push(file.into_temp_path());
        Ok(path)
    }
}
