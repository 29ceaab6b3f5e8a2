//! Each codec crate alone. The timing loop and its table are in `xtask/codec-bench`.

use std::process::Command;

use anyhow::Result;

use crate::bench::race::Bench;
use crate::bench::worker;
use crate::shell;

pub fn run(bench: &mut Bench) -> Result<()> {
    let options = bench.options;
    if !options.no_build {
        let mut cargo = shell::cargo();
        cargo.args(["build", "--release", "--manifest-path", "xtask/codec-bench/Cargo.toml"]);
        cargo.arg("--target-dir").arg(shell::target());
        shell::run(cargo.env_remove("RUSTFLAGS"))?;
    }
    if options.build_only {
        return Ok(());
    }
    let mut race = Command::new(shell::target().join("release/codec-bench"));
    race.args(&options.only);
    if options.verbose {
        race.arg("--cases");
    }
    shell::run(&mut worker::pinned(&race, 1)?)
}
