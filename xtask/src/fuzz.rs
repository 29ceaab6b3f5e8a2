//! The fuzz targets of `xtask/fuzz`, under AddressSanitizer.

use std::process::Command;

use anyhow::Result;
use clap::builder::PossibleValuesParser;

use crate::shell;

const TARGETS: [&str; 5] = ["decoders", "footer", "file", "filter", "salvage"];

/// The targets set low limits, so a larger allocation, or a longer run, is a finding.
const BOUNDS: [&str; 4] =
    ["-max_len=6000", "-malloc_limit_mb=64", "-timeout=60", "-print_final_stats=1"];

/// Fuzz the decoders, the footer, whole files, filtered reads and salvage, one after another.
///
/// Needs a nightly toolchain, a C++ compiler and `cargo install --locked cargo-fuzz`. What the runs
/// have learnt stays in target/fuzz/corpus, and an input that fails goes to xtask/fuzz/artifacts.
#[derive(clap::Args)]
pub struct Options {
    /// The targets to run [default: all]
    #[arg(value_parser = PossibleValuesParser::new(TARGETS))]
    targets: Vec<String>,
    /// How long to run each [default: 300, and 1200 for `file`]
    #[arg(long, value_name = "N")]
    seconds: Option<u32>,
}

pub fn run(options: Options) -> Result<()> {
    let corpus = shell::target().join("fuzz/corpus");
    shell::run(cargo_fuzz("seeds").arg("spec-tests/fixtures").arg(&corpus))?;
    let is_chosen =
        |target: &&str| options.targets.is_empty() || options.targets.iter().any(|it| it == target);
    for target in TARGETS.into_iter().filter(is_chosen) {
        let seconds = options.seconds.unwrap_or(if target == "file" { 1200 } else { 300 });
        let mut fuzzer = cargo_fuzz(target);
        fuzzer.arg(corpus.join(target)).arg("--").args(BOUNDS);
        shell::run(fuzzer.arg(format!("-max_total_time={seconds}")))?;
    }
    Ok(())
}

fn cargo_fuzz(target: &str) -> Command {
    let mut command = Command::new("rustup");
    command.current_dir(shell::root()).args(["run", "nightly", "cargo", "fuzz", "run", target]);
    command.args(["--fuzz-dir=xtask/fuzz", "--sanitizer=address", "--codegen-units=16"]);
    command.arg("--target-dir").arg(shell::target().join("fuzz"));
    // The build is quicker without line tables, and a backtrace still names its functions.
    command.env("RUSTFLAGS", "-Cdebuginfo=0");
    command
}
