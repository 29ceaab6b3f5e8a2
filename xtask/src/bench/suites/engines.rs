//! Whole queries in DuckDB and Polars: through Lamella, and through the engine's own reader.

use anyhow::Result;
use bench_protocol::Job;
use serde_json::json;

use super::real_queries;
use crate::bench::case::{Case, Entry};
use crate::bench::corpus::Corpus;
use crate::bench::program::Program;
use crate::bench::race::Bench;

const ENGINES: [&str; 2] = ["duckdb", "polars"];

/// The queries of TPC-H, in order, each ended by a semicolon.
const TPCH_QUERIES: &str = include_str!("tpch.sql");

/// For each file, an aggregate over all rows and a selective query.
pub fn real_tables(bench: &mut Bench) -> Result<()> {
    let inputs = Corpus::Real.inputs(bench.options)?;
    for engine in chosen_engines(bench) {
        let mut cases = Vec::new();
        for input in &inputs {
            let queries = real_queries::of_table(input.table())?;
            let selective = format!("SELECT * FROM t WHERE {}", queries.filters[0].condition);
            for (kind, sql) in [("aggregate", queries.aggregate), ("selective", &selective)] {
                let tables = json!({ "t": input.files[0] });
                cases.push(case(bench, format!("{}, {kind}", input.name), engine, sql, &tables));
            }
        }
        bench.race(&format!("Queries on real tables in {engine}"), cases)?;
    }
    Ok(())
}

pub fn tpch(bench: &mut Bench) -> Result<()> {
    let inputs = Corpus::Tpch.inputs(bench.options)?;
    for engine in chosen_engines(bench) {
        let mut cases = Vec::new();
        for (index, sql) in TPCH_QUERIES.trim_end().split_terminator(';').enumerate() {
            let words: Vec<_> = sql.split([' ', ',', '\n', ')']).collect();
            let used = inputs.iter().filter(|input| words.contains(&input.table()));
            let tables = used.map(|input| (input.table(), json!(input.files[0]))).collect();
            cases.push(case(bench, format!("Q{:02}", index + 1), engine, sql, &tables));
        }
        bench.race(&format!("TPC-H at scale 1 in {engine}"), cases)?;
    }
    Ok(())
}

fn chosen_engines(bench: &Bench) -> Vec<&'static str> {
    ENGINES.into_iter().filter(|engine| bench.options.wants_peer(engine)).collect()
}

/// `tables` gives the path for each name in `sql`.
fn case(
    bench: &Bench,
    name: String,
    engine: &'static str,
    sql: &str,
    tables: &serde_json::Value,
) -> Case {
    let job = Job {
        kind: "query".to_owned(),
        threads: bench.threads(),
        args: json!({ "engine": engine, "sql": sql, "tables": tables }),
        ..Job::default()
    };
    let ours = Entry::lamella(Program::Package("lamella"), &job);
    Case { name, ours, others: vec![Entry::python(engine, &job)] }
}
