//! A file that takes its name only once it is whole.

mod access;
mod file;
#[cfg(target_os = "linux")]
mod linux;
mod named;
mod target;

pub use file::{OutputFile, OutputOptions};
pub use named::remove_unfinished_files;
