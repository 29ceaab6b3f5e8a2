use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};
use arrow_array::RecordBatch;
use arrow_schema::ArrowError;
use lamella_explorer::{Explorer, Subject};

use crate::input::Input;
use crate::inspection::{one_file, without_footer};
use crate::{terminal, text};

const FILE: &str = "A Parquet file or URL [default: a sample of penguins]";

/// Look inside a file in the browser, from its row groups down to its bits
#[derive(clap::Args)]
#[command(
    mut_arg("files", |file| one_file(file).required(false).help(FILE)),
    after_help = "Examples:
  lamella explore
  lamella explore trips.parquet --port 8080 --no-open"
)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Listen on this port of 127.0.0.1 [default: a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let subject = subject(&args.input)?;
    let port = args.port.unwrap_or(0);
    let explorer = Explorer::bind(subject, cells, port)
        .with_context(|| format!("cannot listen on port {port}"))?;
    writeln!(io::stdout(), "{}", explorer.address())?;
    if !args.no_open && opener::open_browser(explorer.address()).is_err() {
        writeln!(io::stderr(), "No browser could be started. Open this address in one.")?;
    }
    writeln!(io::stderr(), "Press Ctrl+C to stop.")?;
    explorer.run()?;
    Ok(ExitCode::SUCCESS)
}

fn subject(input: &Input) -> Result<Subject> {
    if input.files.is_empty() {
        return Ok(Subject::Parquet(lamella_explorer::penguins()));
    }
    input.open().map(Subject::Parquet).or_else(|error| {
        let Some(source) = without_footer(&error) else { return Err(error) };
        let problem = crate::message(&error);
        writeln!(io::stderr(), "warning: {}", terminal::escape_lines(&problem))?;
        Ok(Subject::Unreadable { source, problem })
    })
}

/// Values read as they do in `lamella cat`.
fn cells(batch: &RecordBatch) -> Result<Vec<Vec<Option<String>>>, ArrowError> {
    let columns = text::options(Default::default()).columns(batch)?;
    let rows = 0..batch.num_rows();
    Ok(columns.iter().map(|column| rows.clone().map(|row| column.text(row)).collect()).collect())
}
