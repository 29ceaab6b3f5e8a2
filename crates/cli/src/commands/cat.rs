//! `cat` and `head`.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use anyhow::Result;

use crate::input::{Input, Selection};
use crate::output::{Format, Output};
use crate::progress::Progress;

const HEAD_ROWS: u64 = 10;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    input: Input,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let scan = args.output.adapt(args.selection.scan(&args.input.dataset()?)?)?;
    if args.output.format() == Format::Table && args.selection.limit.is_none() {
        Output::print_first_rows(scan)?;
        return Ok(ExitCode::SUCCESS);
    }
    let batches = scan.batches()?;
    let schema = batches.schema();
    let threads = args.selection.threads_for(args.selection.limit.unwrap_or(u64::MAX));
    // On a terminal, the rows themselves show the progress.
    if io::stdout().is_terminal() {
        args.output.print(&schema, batches, threads)?;
    } else {
        args.output.print(&schema, Progress::along(batches), threads)?;
    }
    Ok(ExitCode::SUCCESS)
}

pub fn head(mut args: Args) -> Result<ExitCode> {
    args.selection.limit.get_or_insert(HEAD_ROWS);
    run(args)
}
