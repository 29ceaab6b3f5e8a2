//! The Python package, built as a wheel, against the libraries that it would replace.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use bench_protocol::Job;
use serde_json::json;

use crate::bench::{Bench, Case, Corpus, Entry, Input};
use crate::shell;

pub fn read_table(bench: &mut Bench) -> Result<()> {
    race(bench, "read_table", "read", bench.inputs(Corpus::Main)?, pyarrow)
}

pub fn folder(bench: &mut Bench) -> Result<()> {
    let inputs = bench.inputs_named(Corpus::Wide, &["small-files"])?;
    race(bench, "read_table of a folder", "read", inputs, |job| {
        [pyarrow(job), polars(job)].into_iter().flatten().collect()
    })
}

pub fn into_polars(bench: &mut Bench) -> Result<()> {
    race(bench, "Into a Polars frame", "polars", bench.inputs(Corpus::Main)?, polars)
}

pub fn write_table(bench: &mut Bench) -> Result<()> {
    let mut inputs = bench.inputs(Corpus::Main)?;
    // One file of each table is enough.
    inputs.dedup_by_key(|input| input.name.split('.').next().map(str::to_owned));
    race(bench, "write_table", "write", inputs, |job| vec![Entry::python("pyarrow", job)])
}

pub fn dask(bench: &mut Bench) -> Result<()> {
    let site = site(bench)?;
    let queries = [
        (
            "lineitem.pyarrow.snappy",
            ["l_linenumber", "l_partkey"],
            json!([["l_suppkey", "<", 3_000]]),
        ),
        ("lineitem.polars.zstd", ["l_linenumber", "l_suppkey"], json!([["l_partkey", "<", 2_000]])),
        ("trips", ["payment", "tip"], json!([["distance", ">", 5]])),
    ];
    let mut cases = Vec::new();
    for (name, columns, filters) in queries {
        for input in bench.inputs_named(Corpus::Main, &[name])? {
            let args = json!({ "site": site, "work": "dask", "filters": filters, "copies": 4 });
            let columns = columns.map(str::to_owned).into();
            let job = Job { args, columns, ..bench.job("package", &input) };
            let peer = Entry::python("dask", &job).trying(&["row-groups", "arrow"]);
            cases.push(Case {
                name: input.name,
                entries: vec![Entry::python("lamella", &job), peer],
            });
        }
    }
    bench.race("A filtered aggregate on Dask, a worker for each core", cases).map(drop)
}

/// Counts requests and bytes, on the files that are sorted and have a page index.
pub fn remote_look_up(bench: &mut Bench) -> Result<()> {
    let inputs = bench.inputs_named(Corpus::Main, &["lineitem.arrow-rs", "lineitem.polars"])?;
    let mut script = bench.options.python.script("xtask/python/remote_lookup.py")?;
    script.arg(site(bench)?).args(inputs.iter().flat_map(|input| &input.files));
    if bench.options.build_only { Ok(()) } else { shell::run(&mut script) }
}

fn pyarrow(job: &Job) -> Vec<Entry> {
    vec![Entry::python("pyarrow", job).trying(&["map", "lazy"])]
}

fn polars(job: &Job) -> Vec<Entry> {
    vec![Entry::python("polars", job)]
}

fn race(
    bench: &mut Bench,
    title: &str,
    work: &str,
    inputs: Vec<Input>,
    rivals: fn(&Job) -> Vec<Entry>,
) -> Result<()> {
    let args = json!({ "site": site(bench)?, "work": work });
    let case = |input: Input| {
        let job = Job { args: args.clone(), ..bench.job("package", &input) };
        let entries = [Entry::python("lamella", &job)].into_iter().chain(rivals(&job)).collect();
        Case { name: input.name, entries }
    };
    bench.race(title, inputs.into_iter().map(case).collect()).map(drop)
}

/// A folder with a release build of the package installed in it.
fn site(bench: &Bench) -> Result<PathBuf> {
    let site = shell::target().join("python");
    let wheels = shell::target().join("wheels");
    if !bench.options.no_build {
        let python = bench.options.python.interpreter()?;
        let mut maturin = Command::new(&python);
        maturin.args(["-m", "maturin", "build", "--quiet", "--release", "--out"]).arg(&wheels);
        shell::run(
            maturin.current_dir(shell::root().join("crates/python")).env_remove("RUSTFLAGS"),
        )?;
        let mut pip = Command::new(python);
        pip.args([
            "-m",
            "pip",
            "install",
            "--quiet",
            "--upgrade",
            "--no-index",
            "lamella",
            "--find-links",
        ]);
        shell::run(pip.arg(wheels).arg("--target").arg(&site))?;
    }
    Ok(site)
}
