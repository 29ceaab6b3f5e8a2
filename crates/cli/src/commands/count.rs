use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;

use crate::input::{Input, Reading};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lamella count trips/
  lamella count trips.parquet --where \"payment = 'cash'\"")]
#[command(mut_arg("columns", |it| it.hide(true)), mut_arg("row_numbers", |it| it.hide(true)))]
pub struct Args {
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    input: Input,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let rows = args.reading.scan(&args.input.dataset()?).count()?;
    writeln!(io::stdout(), "{rows}")?;
    Ok(ExitCode::SUCCESS)
}
