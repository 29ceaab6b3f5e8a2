//! Lamella's side of each kind of job.

mod filter;
mod floor;
mod read;
mod write;

use bench_protocol::{Job, Measure};

/// Does `job` and times it.
pub fn run(job: &Job) -> anyhow::Result<Measure> {
    match job.kind.as_str() {
        "filter" => filter::run(job),
        "floor" => floor::run(job),
        "read" => read::run(job),
        "write" => write::run(job),
        other => anyhow::bail!("no job is called {other}"),
    }
}
