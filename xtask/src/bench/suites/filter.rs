//! Generated files with a filter: against the peers, and against filtering after a full read.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use bench_protocol::Job;
use serde_json::json;

use super::peers;
use crate::bench::case::{Case, Entry};
use crate::bench::corpus::Corpus;
use crate::bench::program::Program;
use crate::bench::race::Bench;

/// One case, as `filter_cases.py` prints it.
#[derive(serde::Deserialize)]
struct FilterCase {
    name: String,
    file: PathBuf,
    condition: String,
    columns: Vec<String>,
}

pub fn against_peers(bench: &mut Bench) -> Result<()> {
    race(bench, "peers", &[Corpus::Generated], peers::filters)
}

pub fn selectivity(bench: &mut Bench) -> Result<()> {
    race(bench, "selectivity", &[Corpus::Generated, Corpus::Wide], |job| {
        vec![Entry::new("after", Program::LAMELLA, &job.with("afterwards"))]
    })
}

/// Races each of the tables that `filter_cases.py` prints for `suite`.
fn race(
    bench: &mut Bench,
    suite: &str,
    corpora: &[Corpus],
    rivals: fn(&Job) -> Vec<Entry>,
) -> Result<()> {
    let mut script = bench.options.script("filter_cases.py")?;
    script.arg(suite);
    for corpus in corpora {
        script.arg(corpus.folder(bench.options)?);
    }
    let output = script.output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let tables: BTreeMap<String, Vec<FilterCase>> = serde_json::from_slice(&output.stdout)?;

    for (title, filter_cases) in tables {
        let mut cases = Vec::new();
        for FilterCase { name, file, condition, columns } in filter_cases {
            let job = Job {
                kind: "filter".to_owned(),
                files: vec![file],
                columns,
                threads: bench.threads(),
                flags: Vec::new(),
                args: json!({ "where": condition }),
            };
            let ours = Entry::lamella(Program::LAMELLA, &job);
            cases.push(Case { name, ours, others: rivals(&job) });
        }
        bench.race(&title, cases)?;
    }
    Ok(())
}
