//! Builds and runs the checks in `spec-tests`.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::shell;

/// Check the spec's byte examples, the fixtures and, if given, every value of a corpus.
#[derive(clap::Args)]
pub struct Options {
    /// A folder of Parquet files, searched to any depth
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    /// Check only the files whose path holds this text
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Also read the files that take gigabytes of memory
    #[arg(long)]
    huge: bool,
}

pub fn run(options: Options) -> Result<()> {
    // With the whole workspace's features, the build shares its work with `cargo test --workspace`.
    shell::run(shell::cargo().args(["build", "--workspace", "--bin", "conformance"]))?;
    let mut check = Command::new(shell::target().join("debug/conformance"));
    if let Some(corpus) = options.corpus {
        check.arg("--corpus").arg(corpus);
    }
    if let Some(text) = options.only {
        check.arg(format!("--only={text}"));
    }
    if options.huge {
        check.arg("--huge");
    }
    shell::run(&mut check)
}
