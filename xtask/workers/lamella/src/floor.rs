//! Reading and decompressing alone: every page's place is known beforehand, nothing is decoded, and the
//! same two buffers serve throughout.

use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::Path;

use anyhow::Result;
use bench_protocol::{Job, Measure, share, time};
use lamella::ParquetFile;
use lamella_compression::{Codec, Decompressor};

/// Neighbouring pages are read together up to this size, which stays in the cache.
const READ_BYTES: u64 = 256 << 10;

/// One positional read, and the compressed bodies within it.
struct Read {
    file: usize,
    range: Range<u64>,
    bodies: Vec<CompressedBody>,
}

struct CompressedBody {
    codec: Codec,
    /// Where it lies within its read.
    stored: Range<usize>,
    decompressed_len: usize,
}

#[derive(Default)]
struct Scratch {
    open: Option<(usize, File)>,
    stored: Vec<u8>,
    page: Vec<u8>,
    decompressor: Decompressor,
}

pub fn run(job: &Job) -> Result<Measure> {
    let mut reads = Vec::new();
    let mut rows = 0;
    for (file, path) in job.files.iter().enumerate() {
        rows += plan(file, path, &mut reads)?;
    }
    // Starting a thread would cost more than a small file does.
    let threads = if reads.len() > 8 { job.threads } else { 1 };
    time(|| share(&reads, threads, |read, scratch| perform(job, read, scratch)).map(|_| rows))
}

/// Adds the file's reads and returns its rows.
fn plan(file: usize, path: &Path, reads: &mut Vec<Read>) -> Result<u64> {
    let parquet = ParquetFile::open(path)?;
    let footer = parquet.footer();
    for group in 0..footer.row_groups().len() {
        for column in 0..footer.schema().num_columns() {
            let codec = footer.chunk_location(group, column)?.codec;
            for page in parquet.pages(group, column)? {
                let page = page?;
                let start = page.offset();
                let layout = page.layout();
                let end = start + (page.header_bytes().len() + layout.stored_len) as u64;
                let joins = |last: &Read| {
                    let from = last.range.start;
                    last.file == file && (from..from + READ_BYTES).contains(&end) && from <= start
                };
                if !reads.last().is_some_and(joins) {
                    reads.push(Read { file, range: start..end, bodies: Vec::new() });
                }
                let read = reads.last_mut().expect("just pushed");
                read.range.end = read.range.end.max(end);
                if codec != Codec::Uncompressed && layout.is_compressed() {
                    let end = (end - read.range.start) as usize;
                    let bare = layout.bare_len();
                    let stored = end - (layout.stored_len - bare)..end;
                    let decompressed_len = layout.len - bare;
                    read.bodies.push(CompressedBody { codec, stored, decompressed_len });
                }
            }
        }
    }
    Ok(footer.num_rows())
}

fn perform(job: &Job, read: &Read, scratch: &mut Scratch) -> Result<u64> {
    let file = match &scratch.open {
        Some((number, file)) if *number == read.file => file,
        _ => &scratch.open.insert((read.file, File::open(&job.files[read.file])?)).1,
    };
    let stored = room(&mut scratch.stored, (read.range.end - read.range.start) as usize);
    file.read_exact_at(stored, read.range.start)?;
    for body in &read.bodies {
        let page = room(&mut scratch.page, body.decompressed_len);
        scratch.decompressor.decompress(body.codec, &stored[body.stored.clone()], page)?;
    }
    Ok(0)
}

fn room(buffer: &mut Vec<u8>, len: usize) -> &mut [u8] {
    buffer.resize(len.max(buffer.len()), 0);
    &mut buffer[..len]
}
