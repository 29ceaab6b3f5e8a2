//! Inputs that are not Parquet files: Arrow IPC streams, and pipes.

use std::fs::File;
use std::io::{self, BufReader, Cursor, IsTerminal, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use arrow_array::RecordBatch;
use arrow_ipc::reader::StreamReader;
use arrow_schema::SchemaRef;
use lamella::FileSource;
use lamella_writer::{Options, Writer};

use crate::failure::usage;

/// What every message in an Arrow IPC stream starts with.
const ARROW_CONTINUATION: [u8; 4] = [0xFF; 4];

/// What the first bytes of an input say that it is.
pub enum Sniffed {
    Arrow(ArrowStream),
    /// A pipe, which is taken to be Parquet, copied to a temporary file.
    Pipe(FileSource),
    /// Whatever the other commands read.
    Other,
}

pub struct ArrowStream {
    name: String,
    reader: StreamReader<Watched>,
}

/// Bytes that remember whether someone has tried to read past their end.
struct Watched {
    bytes: BufReader<Box<dyn Read>>,
    has_run_out: bool,
}

impl Read for Watched {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        self.has_run_out |= count == 0 && !buffer.is_empty();
        Ok(count)
    }
}

pub fn sniff(path: &Path) -> Result<Sniffed> {
    let is_stdin = path == "-";
    let name = if is_stdin { "standard input".into() } else { path.display().to_string() };
    let mut bytes: Box<dyn Read> = if is_stdin && io::stdin().is_terminal() {
        return Err(usage("standard input is a terminal; pipe Parquet or Arrow into it"));
    } else if is_stdin {
        Box::new(io::stdin())
    } else if path.is_dir() || !path.exists() {
        return Ok(Sniffed::Other);
    } else {
        Box::new(File::open(path).context(name.clone())?)
    };
    let mut head = Vec::new();
    bytes.by_ref().take(8).read_to_end(&mut head).context(name.clone())?;
    if head.starts_with(b"ARROW1") {
        bail!("{name} is an Arrow IPC file (Feather); `lamella convert` reads those");
    }
    let is_arrow = head.starts_with(&ARROW_CONTINUATION);
    let mut bytes: Box<dyn Read> = Box::new(Cursor::new(head).chain(bytes));
    if is_arrow {
        let bytes = Watched { bytes: BufReader::new(bytes), has_run_out: false };
        let reader = StreamReader::try_new(bytes, None).context(name.clone())?;
        Ok(Sniffed::Arrow(ArrowStream { name, reader }))
    } else if is_stdin || !path.is_file() {
        spool(name, |file| Ok(io::copy(&mut bytes, file).map(drop)?)).map(Sniffed::Pipe)
    } else {
        Ok(Sniffed::Other)
    }
}

/// A temporary file that `fill` has written. It has no name, and so cannot be left behind.
fn spool(name: String, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<FileSource> {
    let mut file = tempfile::tempfile().context("cannot make a file in the temporary folder")?;
    fill(&mut file)?;
    Ok(FileSource::new(file, Some(name))?)
}

impl ArrowStream {
    pub fn schema(&self) -> SchemaRef {
        self.reader.schema()
    }

    /// Its rows as a Parquet file, which can be filtered and merged as any other.
    pub fn into_parquet(self) -> Result<FileSource> {
        spool(self.name.clone(), |file| {
            let options = Options::default().unused_categories(true);
            let mut writer = Writer::new(file, self.schema(), &options)?;
            for batch in self {
                writer.write(&batch?)?;
            }
            writer.finish()?;
            Ok(())
        })
    }
}

impl Iterator for ArrowStream {
    type Item = Result<RecordBatch>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = self.reader.next();
        // A program that dies between two batches leaves a stream that lacks only its end marker.
        if std::mem::take(&mut self.reader.get_mut().has_run_out) {
            let cause = "the Arrow stream is cut off: its writer failed, or did not close it";
            return Some(Err(anyhow!("{}: {cause}", self.name)));
        }
        Some(next?.with_context(|| self.name.clone()))
    }
}
