//! One file per command: its `Args`, with the help text, and its `run`.

mod bloom;
mod cat;
mod compare;
mod completions;
mod dump;
mod explain;
mod explore;
mod meta;
mod pages;
mod rewrite;
mod salvage;
mod scan;
mod schema;
mod verify;

use std::process::ExitCode;

use anyhow::Result;

/// Read and write Apache Parquet files.
#[derive(clap::Parser)]
#[command(name = "lamella", version, after_help = "Example:\n  lamella cat trips.parquet")]
#[allow(clippy::large_enum_variant, reason = "there is one, for the life of the process")]
pub enum Command {
    Cat(cat::Args),
    Scan(scan::Args),
    Explain(explain::Args),
    Schema(schema::Args),
    Meta(meta::Args),
    Pages(pages::Args),
    Dump(dump::Args),
    Bloom(bloom::Args),
    Verify(verify::Args),
    Salvage(salvage::Args),
    Rewrite(rewrite::Args),
    Compare(compare::Args),
    Explore(explore::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Self::Cat(args) => cat::run(args),
            Self::Scan(args) => scan::run(args),
            Self::Explain(args) => explain::run(args),
            Self::Schema(args) => schema::run(args),
            Self::Meta(args) => meta::run(args),
            Self::Pages(args) => pages::run(args),
            Self::Dump(args) => dump::run(args),
            Self::Bloom(args) => bloom::run(args),
            Self::Verify(args) => verify::run(args),
            Self::Salvage(args) => salvage::run(args),
            Self::Rewrite(args) => rewrite::run(args),
            Self::Compare(args) => compare::run(args),
            Self::Explore(args) => explore::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}

/// An error in how the command was called, which gives exit status 2.
pub fn usage(message: &str) -> anyhow::Error {
    clap::Error::raw(clap::error::ErrorKind::InvalidValue, format!("{message}\n")).into()
}
