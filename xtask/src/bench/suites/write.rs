//! Tables in memory to files: the time and the size.

use anyhow::Result;
use bench_protocol::Job;
use serde_json::json;

use super::peers;
use crate::bench::case::{Case, Entry};
use crate::bench::corpus::{Corpus, Input};
use crate::bench::program::Program;
use crate::bench::race::Bench;
use crate::shell;

/// One file of each generated table.
const TABLES: [&str; 9] = [
    "embeddings",
    "flights",
    "lineitem.pyarrow.snappy",
    "nested",
    "sensors",
    "tiny",
    "trips",
    "weblog.pyarrow.lz4",
    "wide",
];

pub fn tables(bench: &mut Bench) -> Result<()> {
    let inputs = Corpus::Generated.inputs_named(bench.options, &TABLES)?;
    for codec in ["zstd:1", "snappy", "none"] {
        race(bench, "Writing", &inputs, codec, Program::LAMELLA)?;
    }
    Ok(())
}

pub fn race(
    bench: &mut Bench,
    title: &str,
    inputs: &[Input],
    codec: &str,
    lamella: Program,
) -> Result<()> {
    let out = shell::target().join("bench-write.parquet");
    let mut cases = Vec::new();
    for input in inputs {
        let job = Job { args: json!({ "codec": codec, "out": out }), ..bench.job("write", input) };
        let without_writer = input.name.split('.').next().unwrap_or_default();
        cases.push(Case {
            name: format!("{without_writer} {codec}"),
            ours: Entry::lamella(lamella, &job),
            others: peers::writers(&job),
        });
    }
    bench.race_with_bytes(&format!("{title} with {codec}"), "File size", cases)
}
