//! Real tables, through Lamella's Python package. These give the headline figures.

use anyhow::Result;
use bench_protocol::Job;
use serde_json::json;

use super::{peers, real_queries, write};
use crate::bench::case::{Case, Entry};
use crate::bench::corpus::Corpus;
use crate::bench::program::Program;
use crate::bench::race::Bench;

const PACKAGE: Program = Program::Package("lamella");

pub fn whole_files(bench: &mut Bench) -> Result<()> {
    let mut cases = Vec::new();
    for input in Corpus::Real.inputs(bench.options)? {
        let job = bench.job("read", &input);
        let ours = Entry::lamella(PACKAGE, &job);
        cases.push(Case { name: input.name, ours, others: peers::readers(&job) });
    }
    bench.race("Real tables, whole files", cases)
}

pub fn filters(bench: &mut Bench) -> Result<()> {
    let mut cases = Vec::new();
    for input in Corpus::Real.inputs(bench.options)? {
        for read in &real_queries::of_table(input.table())?.filters {
            let job = Job {
                columns: read.columns.iter().map(ToString::to_string).collect(),
                args: json!({ "where": read.condition }),
                ..bench.job("filter", &input)
            };
            cases.push(Case {
                name: format!("{}, {}", input.name, read.name),
                ours: Entry::lamella(PACKAGE, &job),
                others: peers::filters(&job),
            });
        }
    }
    bench.race("Real tables, filtered", cases)
}

/// Lamella's time includes waiting for the disk to hold the file. The peers do not wait.
pub fn writes(bench: &mut Bench) -> Result<()> {
    let mut inputs = Corpus::Real.inputs(bench.options)?;
    // One file of each table is enough.
    inputs.retain(|input| input.name.contains(".pyarrow."));
    write::race(bench, "Real tables, written", &inputs, "zstd:1", PACKAGE)
}
