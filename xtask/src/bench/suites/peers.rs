//! The other libraries, each with the settings that might make it quicker.

use bench_protocol::Job;

use crate::bench::case::Entry;
use crate::bench::program::Program;

/// Every peer that reads whole files, with whichever string layout suits it.
pub fn readers(job: &Job) -> Vec<Entry> {
    let arrow_rs = arrow_rs(job).trying(&["offsets"]);
    vec![arrow_rs, polars(job), duckdb(job), pyarrow(job), clickhouse(job)]
}

/// The peers that take a condition in SQL.
pub fn filters(job: &Job) -> Vec<Entry> {
    vec![polars(job), duckdb(job), clickhouse(job)]
}

pub fn writers(job: &Job) -> Vec<Entry> {
    let mut entries =
        vec![Entry::new("arrow-rs", Program::ARROW_RS, job).trying(&["large-batches"])];
    for peer in ["polars", "duckdb", "pyarrow", "clickhouse"] {
        entries.push(Entry::python(peer, job));
    }
    entries
}

pub fn arrow_rs(job: &Job) -> Entry {
    Entry::new("arrow-rs", Program::ARROW_RS, job)
        .trying(if job.threads > 1 { &["by-column"] } else { &[] })
        .trying(&["in-memory", "small-batches", "large-batches", "no-hint"])
}

pub fn polars(job: &Job) -> Entry {
    Entry::python("polars", job).trying(&["stream"])
}

pub fn duckdb(job: &Job) -> Entry {
    Entry::python("duckdb", job).trying(&["profile"])
}

pub fn pyarrow(job: &Job) -> Entry {
    Entry::python("pyarrow", job).trying(&["stream", "map"])
}

fn clickhouse(job: &Job) -> Entry {
    Entry::python("clickhouse", job)
}
