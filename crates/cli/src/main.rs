//! The `lamella` command.

mod arguments;
mod commands;
mod failure;
mod input;
mod inspection;
mod keys;
mod limits;
mod output;
mod progress;
mod signals;
mod terminal;

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let command = commands::Command::from_arguments(std::env::args_os().collect());
    command.run().unwrap_or_else(|error| failure::report(error, ExitCode::FAILURE))
}
