//! Files to Arrow arrays, with every value decoded.

use anyhow::Result;
use bench_protocol::Job;

use crate::bench::{Bench, Case, Corpus, Entry, Input, Program};

pub fn whole_files(bench: &mut Bench) -> Result<()> {
    race(bench, "Whole files", bench.inputs(Corpus::Main)?, with_floor)
}

pub fn other_shapes(bench: &mut Bench) -> Result<()> {
    race(bench, "Other shapes of data", bench.inputs(Corpus::Wide)?, with_floor)
}

pub fn three_columns(bench: &mut Bench) -> Result<()> {
    race(bench, "Three columns of 10,000", bench.inputs_named(Corpus::Main, &["wide"])?, |job| {
        let columns = [7, 5000, 9999].map(|n| format!("feature_{n}")).into();
        everyone(Program::LAMELLA, &Job { columns, ..job })
    })
}

pub fn kept(bench: &mut Bench) -> Result<()> {
    race(bench, "Whole files, kept in memory", bench.inputs(Corpus::Main)?, |job| {
        everyone(Program::LAMELLA, &job.with("keep"))
    })
}

pub fn system_allocator(bench: &mut Bench) -> Result<()> {
    let lamella = Program::Rust { package: "bench-lamella", bin: "bench-lamella-system" };
    race(bench, "Lamella on the system allocator", bench.inputs(Corpus::Main)?, |job| {
        everyone(lamella, &job)
    })
}

pub fn avx2(bench: &mut Bench) -> Result<()> {
    race(bench, "Lamella held to AVX2", bench.inputs(Corpus::Main)?, |job| {
        everyone(Program::LamellaAvx2, &job)
    })
}

pub fn native_peer(bench: &mut Bench) -> Result<()> {
    race(bench, "arrow-rs with target-cpu=native", bench.inputs(Corpus::Main)?, |job| {
        let peer = Entry { program: Program::Native("bench-arrow-rs"), ..arrow_rs(&job) };
        vec![Entry::new("lamella", Program::LAMELLA, &job), peer.trying(&["offsets"])]
    })
}

/// Each layout against the peers that can give it. Polars and DuckDB hold strings as views.
pub fn string_layouts(bench: &mut Bench) -> Result<()> {
    let names = ["flights", "lineitem.pyarrow.none", "sensors", "weblog.pyarrow.lz4"];
    for layout in ["views", "offsets", "dictionary"] {
        let inputs = bench.inputs_named(Corpus::Main, &names)?;
        race(bench, &format!("Strings as {layout}"), inputs, |job| {
            let job = job.with(layout);
            let mut entries = vec![Entry::new("lamella", Program::LAMELLA, &job), arrow_rs(&job)];
            match layout {
                "views" => entries.extend([polars(&job), duckdb(&job)]),
                _ => entries.push(pyarrow(&job)),
            }
            entries
        })?;
    }
    Ok(())
}

fn race(
    bench: &mut Bench,
    title: &str,
    inputs: Vec<Input>,
    entries: impl Fn(Job) -> Vec<Entry>,
) -> Result<()> {
    let case = |input| Case { entries: entries(bench.job("read", &input)), name: input.name };
    bench.race(title, inputs.into_iter().map(case).collect()).map(drop)
}

fn with_floor(job: Job) -> Vec<Entry> {
    let mut entries = everyone(Program::LAMELLA, &job);
    entries.push(Entry::new("floor", Program::LAMELLA, &Job { kind: "floor".into(), ..job }));
    entries
}

/// Lamella with its defaults, and each peer with whichever string layout suits it.
fn everyone(lamella: Program, job: &Job) -> Vec<Entry> {
    let arrow_rs = arrow_rs(job).trying(&["offsets"]);
    vec![Entry::new("lamella", lamella, job), arrow_rs, polars(job), duckdb(job), pyarrow(job)]
}

fn arrow_rs(job: &Job) -> Entry {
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

fn pyarrow(job: &Job) -> Entry {
    Entry::python("pyarrow", job).trying(&["stream", "map"])
}
