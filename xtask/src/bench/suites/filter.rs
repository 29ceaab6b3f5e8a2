//! Reads with a filter: against Polars and DuckDB, and against filtering after a full read.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use bench_protocol::Job;
use serde_json::json;

use crate::bench::{Bench, Case, Corpus, Entry, Program};

/// What `filter_cases.py` prints.
#[derive(serde::Deserialize)]
struct Tables {
    peers: BTreeMap<String, Vec<Query>>,
    selectivity: Vec<Query>,
}

#[derive(serde::Deserialize)]
struct Query {
    name: String,
    file: String,
    r#where: String,
    columns: Vec<String>,
}

pub fn against_peers(bench: &mut Bench) -> Result<()> {
    tables(bench)?.peers.into_iter().try_for_each(|(title, queries)| {
        race(bench, &title, queries, |job| vec![super::read::polars(job), super::read::duckdb(job)])
    })
}

pub fn selectivity(bench: &mut Bench) -> Result<()> {
    let queries = tables(bench)?.selectivity;
    race(bench, "Filtering while reading, and afterwards", queries, |job| {
        vec![Entry::new("after", Program::LAMELLA, &job.with("afterwards"))]
    })
}

fn tables(bench: &Bench) -> Result<Tables> {
    let mut script = bench.options.python.script("xtask/python/filter_cases.py")?;
    let output =
        script.args([bench.folder(Corpus::Main)?, bench.folder(Corpus::Wide)?]).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn race(
    bench: &mut Bench,
    title: &str,
    queries: Vec<Query>,
    rivals: impl Fn(&Job) -> Vec<Entry>,
) -> Result<()> {
    let inputs = [bench.inputs(Corpus::Main)?, bench.inputs(Corpus::Wide)?];
    let case = |Query { name, file, r#where, columns }| {
        let input = inputs.iter().flatten().find(|input| input.name == file).context(file)?;
        let job = Job { columns, args: json!({ "where": r#where }), ..bench.job("filter", input) };
        let ours = Entry::new("lamella", Program::LAMELLA, &job);
        Ok(Case { name, entries: [ours].into_iter().chain(rivals(&job)).collect() })
    };
    let cases = queries.into_iter().map(case).collect::<Result<_>>()?;
    bench.race(title, cases).map(drop)
}
