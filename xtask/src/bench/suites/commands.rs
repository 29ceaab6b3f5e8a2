//! The `lamella` command as a whole process, against libraries in a process that is already running.

use anyhow::{Result, anyhow};
use bench_protocol::Job;
use serde_json::json;

use super::real_queries;
use crate::bench::case::{Case, Entry};
use crate::bench::corpus::Corpus;
use crate::bench::program::Program;
use crate::bench::race::Bench;
use crate::shell;

/// The jobs that `xtask/python/jobs/everyday.py` knows.
const EVERYDAY_JOBS: [&str; 12] = [
    "head",
    "tail",
    "sample",
    "count",
    "count-where",
    "stats",
    "diff",
    "merge",
    "partition",
    "sort",
    "to-csv",
    "from-csv",
];

struct EverydayTable {
    file: &'static str,
    partition_by: &'static str,
    sort_by: &'static str,
}

/// A small, a middling and a large table.
const EVERYDAY_TABLES: [EverydayTable; 3] = [
    EverydayTable {
        file: "large-cities.pyarrow",
        partition_by: "countrycode",
        sort_by: "population",
    },
    EverydayTable { file: "flights.pyarrow", partition_by: "carrier", sort_by: "dest" },
    EverydayTable { file: "lines.pyarrow", partition_by: "crate", sort_by: "line" },
];

pub fn everyday_jobs(bench: &mut Bench) -> Result<()> {
    let mut cases = Vec::new();
    for table in EVERYDAY_TABLES {
        for input in Corpus::Real.inputs_named(bench.options, &[table.file])? {
            let job_for = |work: &str| -> Result<Job> {
                let args = json!({
                    "work": work,
                    "where": real_queries::of_table(input.table())?.filters[0].condition,
                    "partition_by": table.partition_by,
                    "sort_by": table.sort_by,
                    "scratch": shell::target().join("bench-commands").join(input.table()),
                });
                Ok(Job { args, ..bench.job("everyday", &input) })
            };
            for work in EVERYDAY_JOBS {
                let job = job_for(work)?;
                let tweaks: &[_] = if work == "from-csv" { &["infer-from-all"] } else { &[] };
                let polars = Entry::python("polars", &job).trying(tweaks);
                cases.push(Case {
                    name: format!("{} {work}", input.table()),
                    ours: Entry::lamella(Program::Command("lamella"), &job),
                    others: vec![Entry::python("duckdb", &job), polars],
                });
            }
            let preparation = Entry::python("prepare", &job_for("prepare")?);
            bench.ask(&preparation)?.map_err(|reason| anyhow!(reason))?;
        }
    }
    bench.race_with_bytes("Everyday commands", "Peak memory", cases)
}

/// `lamella cat` against DuckDB's `COPY`.
pub fn cat(bench: &mut Bench) -> Result<()> {
    let names = ["flights", "lineitem.pyarrow.snappy", "nested", "trips", "weblog.pyarrow.zstd"];
    let inputs = Corpus::Generated.inputs_named(bench.options, &names)?;
    for format in ["jsonl", "csv"] {
        let mut cases = Vec::new();
        for input in &inputs {
            let job = Job { args: json!({ "format": format }), ..bench.job("cli", input) };
            cases.push(Case {
                name: input.name.clone(),
                ours: Entry::lamella(Program::Command("cat"), &job),
                others: vec![Entry::python("duckdb", &job)],
            });
        }
        bench.race(&format!("cat --format {format}"), cases)?;
    }
    Ok(())
}

/// `lamella verify` against `lamella scan`. A speed-up of 0.5 means that it takes twice a scan's time.
pub fn verify(bench: &mut Bench) -> Result<()> {
    let mut cases = Vec::new();
    for input in Corpus::Generated.inputs(bench.options)? {
        let job = bench.job("cli", &input);
        cases.push(Case {
            name: input.name,
            ours: Entry::lamella(Program::Command("verify"), &job),
            others: vec![Entry::new("scan", Program::Command("scan"), &job)],
        });
    }
    bench.race("verify", cases)
}
