//! Generated files to Arrow arrays, with every value decoded.

use anyhow::Result;
use bench_protocol::Job;

use super::peers;
use crate::bench::case::{Case, Entry};
use crate::bench::corpus::{Corpus, Input};
use crate::bench::program::Program;
use crate::bench::race::Bench;

/// How the cases of one table are made.
struct ReadSetup {
    lamella: Program,
    columns: Vec<String>,
    flags: Vec<String>,
    others: fn(&Job) -> Vec<Entry>,
}

impl Default for ReadSetup {
    fn default() -> Self {
        Self {
            lamella: Program::LAMELLA,
            columns: Vec::new(),
            flags: Vec::new(),
            others: peers::readers,
        }
    }
}

pub fn whole_files(bench: &mut Bench) -> Result<()> {
    let setup = ReadSetup { others: peers_and_floor, ..ReadSetup::default() };
    race_generated(bench, "Whole files", setup)
}

pub fn other_shapes(bench: &mut Bench) -> Result<()> {
    let setup = ReadSetup { others: peers_and_floor, ..ReadSetup::default() };
    race(bench, "Other shapes of data", Corpus::Wide.inputs(bench.options)?, setup)
}

pub fn three_columns(bench: &mut Bench) -> Result<()> {
    let inputs = Corpus::Generated.inputs_named(bench.options, &["wide"])?;
    let columns = [7, 5000, 9999].map(|number| format!("feature_{number}")).into();
    race(bench, "Three columns of 10,000", inputs, ReadSetup { columns, ..ReadSetup::default() })
}

pub fn kept(bench: &mut Bench) -> Result<()> {
    // ClickHouse is left out, since it is timed with its output thrown away.
    let others = |job: &Job| {
        let mut entries = peers::readers(job);
        entries.retain(|entry| entry.name != "clickhouse");
        entries
    };
    let setup = ReadSetup { flags: vec!["keep".to_owned()], others, ..ReadSetup::default() };
    race_generated(bench, "Whole files, kept in memory", setup)
}

pub fn system_allocator(bench: &mut Bench) -> Result<()> {
    let lamella = Program::Rust { package: "bench-lamella", bin: "bench-lamella-system" };
    let setup = ReadSetup { lamella, ..ReadSetup::default() };
    race_generated(bench, "Lamella on the system allocator", setup)
}

pub fn avx2(bench: &mut Bench) -> Result<()> {
    let setup = ReadSetup { lamella: Program::LamellaAvx2, ..ReadSetup::default() };
    race_generated(bench, "Lamella held to AVX2", setup)
}

pub fn native_peer(bench: &mut Bench) -> Result<()> {
    let others = |job: &Job| {
        let peer = Entry { program: Program::Native("bench-arrow-rs"), ..peers::arrow_rs(job) };
        vec![peer.trying(&["offsets"])]
    };
    let setup = ReadSetup { others, ..ReadSetup::default() };
    race_generated(bench, "arrow-rs with target-cpu=native", setup)
}

/// Each layout against the peers that can give it. Polars and DuckDB hold strings as views.
pub fn string_layouts(bench: &mut Bench) -> Result<()> {
    let names = ["flights", "lineitem.pyarrow.none", "sensors", "weblog.pyarrow.lz4"];
    let others = |job: &Job| {
        if job.has("views") {
            vec![peers::arrow_rs(job), peers::polars(job), peers::duckdb(job)]
        } else {
            vec![peers::arrow_rs(job), peers::pyarrow(job)]
        }
    };
    for layout in ["views", "offsets", "dictionary"] {
        let inputs = Corpus::Generated.inputs_named(bench.options, &names)?;
        let setup = ReadSetup { flags: vec![layout.to_owned()], others, ..ReadSetup::default() };
        race(bench, &format!("Strings as {layout}"), inputs, setup)?;
    }
    Ok(())
}

fn race_generated(bench: &mut Bench, title: &str, setup: ReadSetup) -> Result<()> {
    race(bench, title, Corpus::Generated.inputs(bench.options)?, setup)
}

fn race(bench: &mut Bench, title: &str, inputs: Vec<Input>, setup: ReadSetup) -> Result<()> {
    let mut cases = Vec::new();
    for input in inputs {
        let job = Job {
            columns: setup.columns.clone(),
            flags: setup.flags.clone(),
            ..bench.job("read", &input)
        };
        let ours = Entry::lamella(setup.lamella, &job);
        cases.push(Case { name: input.name, ours, others: (setup.others)(&job) });
    }
    bench.race(title, cases)
}

/// The floor is the time to read and decompress the pages, with nothing decoded.
fn peers_and_floor(job: &Job) -> Vec<Entry> {
    let floor = Job { kind: "floor".to_owned(), ..job.clone() };
    let mut entries = peers::readers(job);
    entries.push(Entry::new("floor", Program::LAMELLA, &floor).for_reference());
    entries
}
