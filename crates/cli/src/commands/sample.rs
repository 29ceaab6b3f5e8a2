use std::process::ExitCode;

use anyhow::Result;

use crate::input::{Input, Reading};
use crate::output::Output;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lamella sample trips.parquet
  lamella sample trips/ -n 1000 --seed 7 --format csv > sample.csv")]
pub struct Args {
    /// How many rows
    #[arg(long, short = 'n', value_name = "N", default_value_t = 10)]
    limit: u64,
    /// The same number gives the same rows [default: another each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    input: Input,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let scan = args.output.adapt(args.reading.scan(&args.input.dataset()?))?;
    let sample = lamella_table_tools::sample(scan, args.limit, args.seed)?;
    args.output.print(&sample.schema(), sample, 1)?;
    Ok(ExitCode::SUCCESS)
}
