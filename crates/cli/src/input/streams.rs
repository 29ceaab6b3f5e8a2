//! Input that cannot seek. Parquet's footer comes last, so such input is read to its end first.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use lamella::{Bytes, FileSource, OpenOptions, ParquetFile, Source};
use tempfile::SpooledData;

use crate::failure::usage;

/// More than this goes to a temporary file, which has no name and so cannot be left behind.
const HELD_IN_MEMORY: usize = 32 << 20;

pub fn is_stream(path: &Path) -> bool {
    #[cfg(unix)]
    let is_fifo = std::os::unix::fs::FileTypeExt::is_fifo;
    #[cfg(not(unix))]
    let is_fifo = |_: &std::fs::FileType| false;
    path == "-" || path.metadata().is_ok_and(|metadata| is_fifo(&metadata.file_type()))
}

/// What messages call the input at `path`.
pub fn name(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

fn read_to_end(path: &Path) -> Result<SpooledData> {
    let stream: Box<dyn Read> = if path != "-" {
        Box::new(File::open(path).with_context(|| name(path))?)
    } else if io::stdin().is_terminal() {
        return Err(usage("standard input is a terminal; pipe a file into it"));
    } else {
        Box::new(io::stdin())
    };
    let mut spooled = tempfile::spooled_tempfile(HELD_IN_MEMORY);
    io::copy(&mut io::BufReader::with_capacity(256 << 10, stream), &mut spooled)
        .with_context(|| format!("cannot copy {} to memory or the temporary folder", name(path)))?;
    Ok(spooled.into_inner())
}

/// All of the stream at `path`.
pub fn spool(path: &Path) -> Result<Arc<dyn Source>> {
    Ok(match read_to_end(path)? {
        SpooledData::InMemory(bytes) => Arc::new(Bytes::from(bytes.into_inner())),
        SpooledData::OnDisk(file) => Arc::new(FileSource::new(file, None)?),
    })
}

pub fn open_stream(path: &Path, options: &OpenOptions) -> Result<ParquetFile> {
    let file = match read_to_end(path)? {
        SpooledData::InMemory(bytes) => options.open_source(Bytes::from(bytes.into_inner())),
        SpooledData::OnDisk(file) => options.open_source(FileSource::new(file, None)?),
    };
    file.with_context(|| name(path))
}
