//! Other readers on Lamella's files. The checks themselves are in `xtask/python/interop`.

use std::path::PathBuf;

use anyhow::Result;

use crate::python::Python;
use crate::shell::{cargo, run as execute, target};

/// Have pyarrow, Polars, DuckDB and Spark read and filter what Lamella writes. Spark needs Java 17.
#[derive(clap::Args)]
pub struct Options {
    /// The readers to ask
    #[arg(long, value_name = "NAME,...", default_value = "pyarrow,polars,duckdb,spark")]
    readers: String,
    /// Also rewrite every Parquet file under DIR, and compare it with the original in pyarrow
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    #[command(flatten)]
    python: Python,
}

pub fn run(options: Options) -> Result<()> {
    // With the whole workspace's features, this shares its build with the tests.
    execute(cargo().args(["build", "--quiet", "--workspace", "--bin", "lamella"]))?;
    let mut script = options.python.script("xtask/python/check_interop.py")?;
    script.arg(target().join("debug/lamella")).args(["--readers", &options.readers]);
    if let Some(corpus) = options.corpus {
        script.arg("--corpus").arg(corpus);
    }
    execute(&mut script)
}
