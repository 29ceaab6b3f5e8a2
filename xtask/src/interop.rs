//! Other readers on Lamella's files. The checks themselves are in `xtask/python/interop`.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::python::{Python, Requirements};
use crate::shell;

const OLD_SPARK: &str = "spark-3.5";

/// Have other libraries read and filter what Lamella writes. Spark needs Java 17.
#[derive(clap::Args)]
pub struct Options {
    /// The readers to ask
    #[arg(
        long,
        value_name = "NAME,...",
        value_delimiter = ',',
        default_value = "pyarrow,pandas,fastparquet,polars,duckdb,spark,spark-3.5"
    )]
    readers: Vec<String>,
    /// Also rewrite every Parquet file under DIR, and compare it with the original in pyarrow
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    #[command(flatten)]
    python: Python,
}

pub fn run(options: Options) -> Result<()> {
    // With the whole workspace's features, this shares its build with the tests.
    shell::run(shell::cargo().args(["build", "--quiet", "--workspace", "--bin", "lamella"]))?;

    let mut readers = options.readers.clone();
    readers.retain(|reader| reader != OLD_SPARK);
    let mut script = check_script(&options.python, &readers.join(","))?;
    if let Some(corpus) = &options.corpus {
        script.arg("--corpus").arg(corpus);
    }
    shell::run(&mut script)?;

    // One process can import only one version of Spark.
    if options.readers.iter().any(|reader| reader == OLD_SPARK) {
        let mut script = check_script(&options.python, OLD_SPARK)?;
        shell::run(script.env("PYTHONPATH", options.python.spark_3_5()?))?;
    }
    Ok(())
}

fn check_script(python: &Python, readers: &str) -> Result<Command> {
    let mut script = python.script("xtask/python/check_interop.py", Requirements::Checks)?;
    script.arg(shell::target().join("debug/lamella")).args(["--readers", readers]);
    Ok(script)
}
