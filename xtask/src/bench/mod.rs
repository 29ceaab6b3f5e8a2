//! Lamella beside its peers. A suite lists [`Case`]s; [`Bench::race`] times them and prints the table.

mod chart;
mod corpus;
mod race;
mod suites;
mod table;
mod worker;

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::Result;
use bench_protocol::{Job, Reply};
use clap::builder::PossibleValuesParser;

use self::corpus::{Corpus, Input};
use self::race::{Case, Entry};
use self::worker::{Program, Worker};
use crate::python::Python;

/// Time Lamella beside its peers, alternating on the same pinned cores (Linux).
#[derive(clap::Args)]
pub struct Options {
    /// The suites to run
    #[arg(default_value = "read", value_parser = PossibleValuesParser::new(suites::names()))]
    suites: Vec<String>,
    /// Run only the cases whose name holds one of these
    #[arg(long, value_delimiter = ',', value_name = "TEXT")]
    only: Vec<String>,
    /// Race only these: arrow-rs, polars, duckdb, pyarrow, floor, none [default: all]
    #[arg(long, value_delimiter = ',', value_name = "NAME")]
    peers: Vec<String>,
    /// Cores to use; each number gives a table
    #[arg(long, value_delimiter = ',', default_value = "1")]
    threads: Vec<std::num::NonZeroUsize>,
    /// Timed runs of each, of which the quickest counts
    #[arg(long, default_value = "5")]
    rounds: std::num::NonZeroUsize,
    /// The benchmark files, written if absent, as are DIR-wide and DIR-large [default: target/corpus]
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    /// The seed for files that are written
    #[arg(long, default_value = "1")]
    seed: u64,
    /// Build the workers and write the files, but time nothing
    #[arg(long, conflicts_with = "no_build")]
    build_only: bool,
    /// Use the workers as they were last built
    #[arg(long)]
    no_build: bool,
    /// Show the settings that each peer was quickest with
    #[arg(long)]
    verbose: bool,
    /// Draw the first table as an SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    #[command(flatten)]
    python: Python,
}

/// What a suite works with.
pub struct Bench {
    options: Options,
    /// The cores that the current tables use.
    threads: usize,
    built: HashMap<Program, PathBuf>,
    workers: HashMap<Program, Worker>,
}

pub fn run(options: Options) -> Result<()> {
    let mut bench = Bench { options, threads: 1, built: HashMap::new(), workers: HashMap::new() };
    for threads in bench.options.threads.clone() {
        bench.threads = threads.get();
        bench.workers.clear();
        for suite in suites::named(&bench.options.suites) {
            suite(&mut bench)?;
        }
    }
    Ok(())
}

impl Bench {
    /// A job of this kind on `input`, with the current number of threads.
    fn job(&self, kind: &str, input: &Input) -> Job {
        let files = input.files.clone();
        Job { kind: kind.to_owned(), files, threads: self.threads, ..Job::default() }
    }

    /// Whether `--only` lets a case run.
    fn wants(&self, case: &str) -> bool {
        let only = &self.options.only;
        only.is_empty() || only.iter().any(|part| case.contains(part))
    }

    /// The path of `program`'s executable, built once.
    fn build(&mut self, program: Program) -> Result<PathBuf> {
        if !self.built.contains_key(&program) {
            self.built.insert(program, program.build(&self.options)?);
        }
        Ok(self.built[&program].clone())
    }

    /// Has `program` do `job` once.
    fn ask(&mut self, program: Program, job: &Job) -> Result<Reply> {
        if !self.workers.contains_key(&program) {
            let worker = Worker::start(program, &self.build(program)?, self.threads)?;
            self.workers.insert(program, worker);
        }
        self.workers.get_mut(&program).expect("just started").ask(job)
    }
}
