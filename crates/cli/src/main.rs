//! The `lamella` command.

mod commands;
mod input;
mod inspection;
mod keys;
mod limits;
mod output;
mod progress;
mod terminal;
mod text;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    commands::Command::parse().run().unwrap_or_else(|error| match error.downcast::<clap::Error>() {
        Ok(usage) => usage.exit(),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {}", terminal::escape_lines(&message(&error)));
            ExitCode::FAILURE
        }
    })
}

/// Whether the reader of our output has had enough, as `head` does.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    // Only a write gives this; Lamella's own errors are about input, even over a socket.
    !error.is::<lamella::Error>()
        && (error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>()))
            .any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// The error and its causes, less those that it already quotes.
fn message(error: &anyhow::Error) -> String {
    error.chain().skip(1).map(ToString::to_string).fold(error.to_string(), |text, cause| {
        if text.contains(&cause) { text } else { format!("{text}: {cause}") }
    })
}
