//! One file per command: its `Args`, with the help text, and its `run`.

mod bloom;
mod cat;
mod compare;
mod completions;
mod convert;
mod count;
mod diff;
mod dump;
mod explain;
mod explore;
mod merge;
mod meta;
mod pages;
mod rewrite;
mod salvage;
mod scan;
mod schema;
mod some_rows;
mod stats;
mod verify;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::signals::clean_up_on_signals;

/// Read, write and convert Apache Parquet files.
#[derive(clap::Parser)]
// Building only the chosen command's options shortens every start.
#[command(name = "lamella", version, defer = true)]
#[command(
    override_usage = "lamella <COMMAND>\n       lamella <FILE>...   (the same as `lamella head`)"
)]
#[command(
    after_help = "Examples:\n  lamella trips.parquet\n  lamella convert trips.csv trips.parquet"
)]
#[allow(clippy::large_enum_variant, reason = "there is one, for the life of the process")]
pub enum Command {
    /// Print the rows
    #[command(after_help = "Examples:
  lamella cat trips.parquet --columns fare,rider.name --limit 5
  lamella cat trips.parquet --format csv > trips.csv
  lamella cat 's3://bucket/trips/' --where 'year = 2024'
  lamella cat - < trips.parquet | jq .fare")]
    Cat(cat::Args),
    /// Print the first rows, 10 unless -n says otherwise
    #[command(after_help = "Examples:\n  lamella head trips.parquet\n  lamella head trips/ -n 3")]
    Head(cat::Args),
    /// Print the last rows
    #[command(after_help = "Examples:
  lamella tail trips.parquet
  lamella tail trips/ -n 3 --where 'fare > 100'")]
    Tail(some_rows::Args),
    /// Print rows chosen at random
    #[command(after_help = "Examples:
  lamella sample trips.parquet
  lamella sample trips/ -n 1000 --seed 7 --format csv > sample.csv")]
    Sample(some_rows::SampleArgs),
    /// Print how many rows there are
    Count(count::Args),
    /// Print each column's nulls, least and greatest value, distinct values and size
    Stats(stats::Args),
    /// Print a file's schema, or the one that several add up to
    Schema(schema::Args),
    /// Summarise footers: writers, row groups and columns, and what could be done better
    Meta(meta::Args),
    /// Say where two tables differ, whatever their encodings
    Diff(diff::Args),
    /// Convert CSV, TSV, JSON Lines or Arrow to Parquet, or back
    Convert(convert::Args),
    /// Write rows to a new Parquet file, or to a folder of them
    Rewrite(rewrite::Args),
    /// Join files into one by copying their pages
    Merge(merge::Args),
    /// Try each codec and encoding on a sample of a file, and recommend how to rewrite it
    Compare(compare::Args),
    /// Decode every value as `cat` does, print none, and report the work done
    Scan(scan::Args),
    /// Run a filter, print no rows, and show what was skipped or why it could not be
    Explain(explain::Args),
    /// List every page, with its place, sizes, encoding, checksum and index entry
    Pages(pages::Args),
    /// Show a column's dictionary, levels, runs and values beside their bytes
    Dump(dump::Args),
    /// Ask each row group's Bloom filter whether a column may hold a value
    Bloom(bloom::Args),
    /// Check files against the specification, and their statistics and indexes against their data
    Verify(verify::Args),
    /// Write the rows of a damaged file that can be trusted to a new one, and say which are lost
    Salvage(salvage::Args),
    /// Look inside a file in the browser, from its row groups down to its bits
    Explore(explore::Args),
    /// Print a script that completes commands and options in a shell
    Completions(completions::Args),
}

impl Command {
    /// Exits if the arguments are wrong, or ask for help.
    pub fn from_arguments(mut arguments: Vec<OsString>) -> Self {
        if arguments.get(1).is_some_and(names_input) {
            arguments.insert(1, "head".into());
        }
        Self::parse_from(arguments)
    }

    pub fn run(self) -> Result<ExitCode> {
        if matches!(self, Self::Convert(_) | Self::Merge(_) | Self::Rewrite(_) | Self::Salvage(_)) {
            clean_up_on_signals()?;
        }
        match self {
            Self::Cat(args) => cat::run(args),
            Self::Head(args) => cat::head(args),
            Self::Tail(args) => some_rows::tail(args),
            Self::Sample(args) => some_rows::sample(args),
            Self::Count(args) => count::run(args),
            Self::Stats(args) => stats::run(args),
            Self::Schema(args) => schema::run(args),
            Self::Meta(args) => meta::run(args),
            Self::Diff(args) => diff::run(args),
            Self::Convert(args) => convert::run(args),
            Self::Rewrite(args) => rewrite::run(args),
            Self::Merge(args) => merge::run(args),
            Self::Compare(args) => compare::run(args),
            Self::Scan(args) => scan::run(args),
            Self::Explain(args) => explain::run(args),
            Self::Pages(args) => pages::run(args),
            Self::Dump(args) => dump::run(args),
            Self::Bloom(args) => bloom::run(args),
            Self::Verify(args) => verify::run(args),
            Self::Salvage(args) => salvage::run(args),
            Self::Explore(args) => explore::run(args),
            Self::Completions(args) => completions::run(args, Self::command()),
        }
    }
}

/// Whether the first argument is a file, folder, glob or URL. A misspelt command is none, so that it
/// gets a suggestion.
fn names_input(argument: &OsString) -> bool {
    let text = argument.to_string_lossy();
    let is_option = text.starts_with('-') && text != "-";
    let is_command = text == "help" || Command::has_subcommand(&text);
    let looks_like_path = || text == "-" || text.contains(['/', '\\', '.', '*']);
    !is_option && !is_command && (looks_like_path() || Path::new(argument).exists())
}
