//! Whole files, encrypted or not. A worker of its own spares the others the cipher library's build.

use std::hint::black_box;

use anyhow::Result;
use bench_protocol::{Job, Measure, serve, time};
use lamella::OpenOptions;
use lamella::encryption::{Decryption, Key};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<()> {
    serve(read)
}

fn read(job: &Job) -> Result<Measure> {
    let mut options = OpenOptions::default();
    if let Some(key) = job.args["key"].as_str() {
        options = options.decryption(Decryption::with_key(Key::new(key.as_bytes())?));
    }
    time(|| {
        let batches = options.open(&job.files[0])?.scan().threads(job.threads).batches()?;
        batches.map(|batch| Ok(black_box(batch?).num_rows() as u64)).sum()
    })
}
