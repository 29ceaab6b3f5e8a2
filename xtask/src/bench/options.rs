//! The options that all suites share.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;

use crate::python::{Python, Requirements};

#[derive(clap::Args)]
pub struct Options {
    /// Run only the cases whose name holds one of these
    #[arg(long, value_delimiter = ',', value_name = "TEXT")]
    pub only: Vec<String>,
    /// Leave out the cases whose name holds one of these, such as held-out while tuning
    #[arg(long, value_delimiter = ',', value_name = "TEXT")]
    pub skip: Vec<String>,
    /// Race only these: arrow-rs, polars, duckdb, pyarrow, clickhouse, floor, none [default: all]
    #[arg(long, value_delimiter = ',', value_name = "NAME")]
    pub peers: Vec<String>,
    /// Cores to use; each number gives a table
    #[arg(long, value_delimiter = ',', default_value = "1")]
    pub threads: Vec<NonZeroUsize>,
    /// Timed runs of each, of which the quickest counts
    #[arg(long, default_value = "5")]
    pub rounds: NonZeroUsize,
    /// Holds the folders real, tpch and generated, each written if absent [default: target/data]
    #[arg(long, value_name = "DIR")]
    pub data: Option<PathBuf>,
    /// The generated files, written if absent, as are DIR-wide and DIR-large [default: generated, in --data]
    #[arg(long, value_name = "DIR")]
    pub corpus: Option<PathBuf>,
    /// The seed for generated files that are written
    #[arg(long, default_value = "1")]
    pub seed: u64,
    /// The size of generated files that are written, as a multiple of the usual
    #[arg(long, default_value = "1")]
    pub scale: f64,
    /// Build the programs and write the files, but time nothing
    #[arg(long, conflicts_with = "no_build")]
    pub build_only: bool,
    /// Use the programs as they were last built
    #[arg(long)]
    pub no_build: bool,
    /// Build nothing, and take executables from DIR/bin and the Python package from DIR/python
    #[arg(long, value_name = "DIR")]
    pub prebuilt: Option<PathBuf>,
    /// Also race an older build of Lamella, laid out as for --prebuilt
    #[arg(long, value_name = "DIR")]
    pub older: Option<PathBuf>,
    /// Show the settings that each peer was quickest with
    #[arg(long)]
    pub verbose: bool,
    /// Draw the first table as an SVG file
    #[arg(long, value_name = "FILE")]
    pub chart: Option<PathBuf>,
    #[command(flatten)]
    pub python: Python,
}

impl Options {
    /// Whether `--only` and `--skip` let a case run.
    pub fn wants_case(&self, name: &str) -> bool {
        let is_in_name = |part: &String| name.contains(part);
        let is_chosen = self.only.is_empty() || self.only.iter().any(is_in_name);
        is_chosen && !self.skip.iter().any(is_in_name)
    }

    pub fn wants_peer(&self, name: &str) -> bool {
        self.peers.is_empty() || self.peers.iter().any(|peer| peer == name)
    }

    pub fn interpreter(&self) -> Result<PathBuf> {
        self.python.interpreter(Requirements::Benchmarks)
    }

    /// A command that runs one of the scripts in `xtask/python`.
    pub fn script(&self, name: &str) -> Result<std::process::Command> {
        self.python.script(&format!("xtask/python/{name}"), Requirements::Benchmarks)
    }
}
