//! Whole files to Arrow batches, from opening the path to dropping the last batch.

use std::hint::black_box;
use std::path::Path;

use anyhow::Result;
use bench_protocol::{Job, Measure, share, time};
use lamella::{ParquetFile, RecordBatch, StringLayout};

pub fn run(job: &Job) -> Result<Measure> {
    let threads = if job.files.len() > 1 { 1 } else { job.threads };
    time(|| share(&job.files, job.threads, |path, kept| read(job, path, threads, kept)))
}

fn read(job: &Job, path: &Path, threads: usize, kept: &mut Vec<RecordBatch>) -> Result<u64> {
    let mut scan = ParquetFile::open(path)?.scan().threads(threads);
    if !job.columns.is_empty() {
        scan = scan.columns(&job.columns);
    }
    for (flag, layout) in [
        ("views", StringLayout::View),
        ("offsets", StringLayout::Offsets),
        ("dictionary", StringLayout::Dictionary),
    ] {
        if job.has(flag) {
            scan = scan.strings(layout);
        }
    }
    let mut rows = 0;
    for batch in scan.batches()? {
        let batch = black_box(batch?);
        rows += batch.num_rows() as u64;
        if job.has("keep") {
            kept.push(batch);
        }
    }
    Ok(rows)
}
