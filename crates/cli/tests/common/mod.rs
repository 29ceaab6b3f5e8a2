//! Running the built command.

#![allow(dead_code, reason = "each test file uses its own part")]

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../spec-tests/fixtures")
}

/// `lamella` with these arguments, started in the fixtures' folder.
pub fn lamella(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lamella"));
    command.args(args).current_dir(fixtures());
    command
}

/// The output of a run that must succeed in silence.
pub fn succeed(command: &mut Command) -> Vec<u8> {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success() && stderr.is_empty(), "{command:?}: {}", stderr.escape_ascii());
    stdout
}

pub fn stdout(args: &[&str]) -> String {
    String::from_utf8(succeed(&mut lamella(args))).unwrap()
}

/// The message of a run that must end with `status`.
pub fn stderr(args: &[&str], status: i32) -> String {
    let output = lamella(args).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(status), "{args:?}: {message}");
    message
}
