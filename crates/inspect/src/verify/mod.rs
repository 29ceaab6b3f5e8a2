//! Checking a whole file against the specification and against itself.

mod checked;
mod chunk;
mod claims;
mod file;
mod report;
mod row_size;
mod structure;
mod tally;
mod tasks;
mod values;

pub(crate) use checked::{CheckedChunk, CheckedPage};
pub use report::{Finding, Report, Severity};
