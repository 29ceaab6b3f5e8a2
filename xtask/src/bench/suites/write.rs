//! Tables in memory to files: the time and the size.

use anyhow::Result;
use bench_protocol::Job;
use serde_json::json;

use crate::bench::table::Row;
use crate::bench::{Bench, Case, Corpus, Entry, Input, Program};
use crate::shell;

/// One file of each table.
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
    let out = shell::target().join("bench-write.parquet");
    for codec in ["zstd:1", "snappy", "none"] {
        let case = |input: Input| {
            let job =
                Job { args: json!({ "codec": codec, "out": out }), ..bench.job("write", &input) };
            let mut entries = vec![
                Entry::new("lamella", Program::LAMELLA, &job),
                Entry::new("arrow-rs", Program::ARROW_RS, &job).trying(&["large-batches"]),
            ];
            entries.extend(["polars", "duckdb", "pyarrow"].map(|peer| Entry::python(peer, &job)));
            let table = input.name.split('.').next().unwrap_or_default();
            Case { name: format!("{table} {codec}"), entries }
        };
        let cases = bench.inputs_named(Corpus::Main, &TABLES)?.into_iter().map(case).collect();
        print_sizes(&bench.race(&format!("Writing with {codec}"), cases)?);
    }
    Ok(())
}

fn print_sizes(rows: &[Row]) {
    let Some(first) = rows.first() else { return };
    let titles: String = first.measures.iter().map(|(name, _)| format!(" {name} |")).collect();
    println!("\n| kB |{titles} of smallest |\n|---|{}", "--:|".repeat(first.measures.len() + 1));
    let mut logs = Vec::new();
    for Row { name, measures } in rows {
        let sizes: Vec<_> =
            measures.iter().map(|(_, measure)| measure.and_then(|it| it.bytes)).collect();
        let cell = |size: &Option<u64>| {
            size.map_or("-".into(), |bytes| format!("{:.1}", bytes as f64 / 1e3))
        };
        let ratio = sizes[0]
            .zip(sizes[1..].iter().flatten().min())
            .map(|(ours, &least)| ours as f64 / least as f64);
        let cells = sizes.iter().map(cell).collect::<Vec<_>>().join(" | ");
        println!(
            "| {name} | {cells} | {} |",
            ratio.map_or("-".into(), |ratio| format!("{ratio:.2}"))
        );
        logs.extend(ratio.map(f64::ln));
    }
    if logs.len() > 1 {
        let mean = (logs.iter().sum::<f64>() / logs.len() as f64).exp();
        println!("\nSize against the smallest peer's: {mean:.2} geometric mean.");
    }
}
