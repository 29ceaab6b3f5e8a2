//! What the user is told on standard error, and with which exit status.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use crate::terminal::{escape, escape_lines};

/// An error in how the command was called, which gives exit status 2.
pub fn usage(message: &str) -> anyhow::Error {
    clap::Error::raw(clap::error::ErrorKind::InvalidValue, format!("{message}\n")).into()
}

/// Tells of something that is no error.
pub fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "note: {}", escape(&text.to_string()));
}

/// Prints `error`, and gives the status to exit with, which is `status` for an ordinary error.
pub fn report(error: anyhow::Error, status: ExitCode) -> ExitCode {
    match error.downcast::<clap::Error>() {
        Ok(usage) => usage.exit(),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {}", escape_lines(&message(&error)));
            status
        }
    }
}

/// The error and its causes, less those that it already quotes.
pub fn message(error: &anyhow::Error) -> String {
    let mut text = error.to_string();
    for cause in error.chain().skip(1).map(ToString::to_string) {
        if !text.contains(&cause) {
            text = format!("{text}: {cause}");
        }
    }
    if read_error(error).is_some_and(lamella::Error::needs_key) && !text.contains("--key-file") {
        text.push_str("; give the keys with --key-file");
    }
    text
}

/// Whether the reader of our output has had enough, as `head` does.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let is_broken_pipe = |cause: &io::Error| cause.kind() == io::ErrorKind::BrokenPipe;
    if let Some(lamella_convert::Error::Io(cause)) = error.downcast_ref() {
        return is_broken_pipe(cause);
    }
    // Only a write gives this; the reader's errors are about input, even over a socket.
    read_error(error).is_none()
        && error.chain().filter_map(|it| it.downcast_ref()).any(is_broken_pipe)
}

fn read_error(error: &anyhow::Error) -> Option<&lamella::Error> {
    match error.downcast_ref() {
        Some(lamella_convert::Error::Read(cause)) => Some(cause),
        _ => error.chain().find_map(|cause| cause.downcast_ref()),
    }
}
