//! `lamella cat` as a whole process, against DuckDB's `COPY` in a process that is already running.

use anyhow::Result;
use bench_protocol::Job;
use serde_json::json;

use crate::bench::Program;
use crate::bench::{Bench, Case, Corpus, Entry};

pub fn run(bench: &mut Bench) -> Result<()> {
    let names = ["flights", "lineitem.pyarrow.snappy", "nested", "trips", "weblog.pyarrow.zstd"];
    let inputs = bench.inputs_named(Corpus::Main, &names)?;
    let cli = bench.build(Program::CLI)?;
    for format in ["jsonl", "csv"] {
        let cases = inputs.iter().map(|input| {
            let job =
                Job { args: json!({ "cli": cli, "format": format }), ..bench.job("cli", input) };
            let ours = Entry::new("lamella", Program::Python("cat"), &job);
            Case { name: input.name.clone(), entries: vec![ours, Entry::python("duckdb", &job)] }
        });
        bench.race(&format!("cat --format {format}"), cases.collect())?;
    }
    Ok(())
}
