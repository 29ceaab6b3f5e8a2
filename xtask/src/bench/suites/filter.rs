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
    let inputs = bench.inputs(Corpus::Main)?;
    let folder =
        inputs.first().and_then(|input| input.files[0].parent()).context("the corpus is empty")?;
    let output =
        bench.options.python.script("xtask/python/filter_cases.py")?.arg(folder).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn race(
    bench: &mut Bench,
    title: &str,
    queries: Vec<Query>,
    rivals: impl Fn(&Job) -> Vec<Entry>,
) -> Result<()> {
    let case = |Query { name, file, r#where, columns }| {
        let input = bench.inputs_named(Corpus::Main, &[&file])?.pop().context(file)?;
        let job = Job { columns, args: json!({ "where": r#where }), ..bench.job("filter", &input) };
        let ours = Entry::new("lamella", Program::LAMELLA, &job);
        Ok(Case { name, entries: [ours].into_iter().chain(rivals(&job)).collect() })
    };
    let cases = queries.into_iter().map(case).collect::<Result<_>>()?;
    bench.race(title, cases).map(drop)
}
