use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;

use crate::input::Input;
use crate::terminal;

/// Print a file's schema, or the Arrow schema that several add up to
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lamella schema trips.parquet
  lamella schema trips.parquet --arrow")]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Print the Arrow type that each column is read as
    #[arg(long)]
    arrow: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let dataset = args.input.dataset()?;
    let text = if args.arrow || !dataset.is_one_file() {
        let schema = dataset.scan().schema()?;
        let lines = schema.fields().iter().map(|field| {
            let required = if field.is_nullable() { "" } else { "non-null " };
            format!("{}: {required}{}\n", terminal::escape(field.name()), field.data_type())
        });
        lines.collect()
    } else {
        dataset
            .files()
            .map(|file| Ok(file?.footer().schema().to_string()))
            .collect::<Result<String>>()?
    };
    writeln!(io::stdout(), "{}", terminal::escape_lines(text.trim_end()))?;
    Ok(ExitCode::SUCCESS)
}
