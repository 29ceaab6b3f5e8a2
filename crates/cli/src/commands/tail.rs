use std::process::ExitCode;

use anyhow::Result;

use crate::input::{Input, Reading};
use crate::output::Output;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lamella tail trips.parquet
  lamella tail trips/ -n 3 --where 'fare > 100'")]
pub struct Args {
    /// How many rows
    #[arg(long, short = 'n', value_name = "N", default_value_t = 10)]
    limit: u64,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    input: Input,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let scan = args.output.adapt(args.reading.scan(&args.input.dataset()?))?;
    let batches = lamella_table_tools::tail(scan, args.limit)?.batches()?;
    args.output.print(&batches.schema(), batches, 1)?;
    Ok(ExitCode::SUCCESS)
}
