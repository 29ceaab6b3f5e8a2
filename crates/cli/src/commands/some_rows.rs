//! `tail` and `sample`.

use std::process::ExitCode;

use anyhow::Result;
use lamella::DatasetScan;

use crate::input::{Input, Reading};
use crate::output::Output;

#[derive(clap::Args)]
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

#[derive(clap::Args)]
pub struct SampleArgs {
    /// The same number gives the same rows [default: another each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    rows: Args,
}

impl Args {
    fn scan(&self) -> Result<DatasetScan> {
        self.output.adapt(self.reading.scan(&self.input.dataset()?))
    }
}

pub fn tail(args: Args) -> Result<ExitCode> {
    let batches = lamella_table_tools::tail(args.scan()?, args.limit)?.batches()?;
    args.output.print(&batches.schema(), batches, args.reading.threads_for(args.limit))?;
    Ok(ExitCode::SUCCESS)
}

pub fn sample(SampleArgs { seed, rows: args }: SampleArgs) -> Result<ExitCode> {
    let sample = lamella_table_tools::sample(args.scan()?, args.limit, seed)?;
    args.output.print(&sample.schema(), sample, args.reading.threads_for(args.limit))?;
    Ok(ExitCode::SUCCESS)
}
