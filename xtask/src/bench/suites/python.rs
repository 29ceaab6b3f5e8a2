//! The Python package on generated files, against the libraries that it would replace.

use anyhow::Result;
use bench_protocol::Job;
use serde_json::json;

use crate::bench::case::{Case, Entry};
use crate::bench::corpus::{Corpus, Input};
use crate::bench::program::{Program, Version};
use crate::bench::race::Bench;
use crate::shell;

const PACKAGE: Program = Program::Package("lamella");

pub fn read_table(bench: &mut Bench) -> Result<()> {
    let inputs = Corpus::Generated.inputs(bench.options)?;
    race(bench, "read_table", "read", inputs, |job| vec![pyarrow_reader(job)])
}

pub fn folder(bench: &mut Bench) -> Result<()> {
    let inputs = Corpus::Wide.inputs_named(bench.options, &["small-files"])?;
    race(bench, "read_table of a folder", "read", inputs, |job| {
        vec![pyarrow_reader(job), Entry::python("polars", job)]
    })
}

pub fn into_polars(bench: &mut Bench) -> Result<()> {
    let inputs = Corpus::Generated.inputs(bench.options)?;
    race(bench, "Into a Polars frame", "polars", inputs, |job| vec![Entry::python("polars", job)])
}

pub fn write_table(bench: &mut Bench) -> Result<()> {
    let mut inputs = Corpus::Generated.inputs(bench.options)?;
    // One file of each table is enough.
    inputs.dedup_by(|a, b| a.table() == b.table());
    race(bench, "write_table", "write", inputs, |job| vec![Entry::python("pyarrow", job)])
}

pub fn dask(bench: &mut Bench) -> Result<()> {
    // A file, the columns to group by and to sum, and the condition.
    let queries = [
        ("lineitem.pyarrow.snappy", ["l_linenumber", "l_partkey"], ("l_suppkey", "<", 3_000)),
        ("lineitem.polars.zstd", ["l_linenumber", "l_suppkey"], ("l_partkey", "<", 2_000)),
        ("trips", ["payment", "tip"], ("distance", ">", 5)),
    ];
    let mut cases = Vec::new();
    for (file, columns, condition) in queries {
        for input in Corpus::Generated.inputs_named(bench.options, &[file])? {
            let job = Job {
                args: json!({ "work": "dask", "filters": [condition], "copies": 4 }),
                columns: columns.map(str::to_owned).into(),
                ..bench.job("package", &input)
            };
            cases.push(Case {
                name: input.name,
                ours: Entry::lamella(PACKAGE, &job),
                others: vec![Entry::python("dask", &job).trying(&["row-groups", "arrow"])],
            });
        }
    }
    bench.race("A filtered aggregate on Dask, a worker for each core", cases)
}

/// Counts requests and bytes, on the files that are sorted and have a page index.
pub fn remote_look_up(bench: &mut Bench) -> Result<()> {
    let names = ["lineitem.arrow-rs", "lineitem.polars"];
    let inputs = Corpus::Generated.inputs_named(bench.options, &names)?;
    let mut script = bench.options.script("remote_lookup.py")?;
    script.env("PYTHONPATH", bench.builder.python_package(Version::Present)?);
    script.args(inputs.iter().flat_map(|input| &input.files));
    if bench.options.build_only {
        return Ok(());
    }
    shell::run(&mut script)
}

fn pyarrow_reader(job: &Job) -> Entry {
    Entry::python("pyarrow", job).trying(&["map", "lazy"])
}

fn race(
    bench: &mut Bench,
    title: &str,
    work: &str,
    inputs: Vec<Input>,
    rivals: fn(&Job) -> Vec<Entry>,
) -> Result<()> {
    let mut cases = Vec::new();
    for input in inputs {
        let job = Job { args: json!({ "work": work }), ..bench.job("package", &input) };
        let ours = Entry::lamella(PACKAGE, &job);
        cases.push(Case { name: input.name, ours, others: rivals(&job) });
    }
    bench.race(title, cases)
}
