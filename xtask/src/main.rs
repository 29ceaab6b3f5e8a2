//! The project's chores. This crate stays light: what needs Arrow is a package that it builds and runs.

mod arm;
mod bench;
mod conformance;
mod fuzz;
mod interop;
mod python;
mod shell;

use clap::Parser;

use crate::python::{Python, Requirements};

/// The project's chores.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    Arm(arm::Options),
    Bench(Box<bench::Arguments>),
    Conformance(conformance::Options),
    /// Write spec-tests/fixtures afresh with pyarrow, Polars and DuckDB.
    Fixtures(Python),
    Fuzz(fuzz::Options),
    Interop(interop::Options),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Arm(options) => arm::run(options),
        Task::Bench(arguments) => bench::run(*arguments),
        Task::Conformance(options) => conformance::run(options),
        Task::Fixtures(python) => {
            shell::run(&mut python.script("spec-tests/make_fixtures.py", Requirements::Checks)?)
        }
        Task::Fuzz(options) => fuzz::run(options),
        Task::Interop(options) => interop::run(options),
    }
}
