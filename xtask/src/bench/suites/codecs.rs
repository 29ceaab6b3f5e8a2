//! Each codec crate alone. The timing loop and its table are in `xtask/codec-bench`.

use anyhow::Result;

use crate::bench::{Bench, worker};
use crate::shell;

pub fn run(bench: &mut Bench) -> Result<()> {
    let options = &bench.options;
    if !options.no_build {
        let mut cargo = shell::cargo();
        cargo.args(["build", "--release", "--manifest-path", "xtask/codec-bench/Cargo.toml"]);
        shell::run(cargo.arg("--target-dir").arg(shell::target()).env_remove("RUSTFLAGS"))?;
    }
    if options.build_only {
        return Ok(());
    }
    let mut race = worker::pinned(&shell::target().join("release/codec-bench"), 1)?;
    shell::run(race.args(&options.only).args(options.verbose.then_some("--cases")))
}
