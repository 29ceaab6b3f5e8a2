use std::io::{self, BufWriter, IsTerminal, Write};
use std::process::ExitCode;

use anyhow::Result;
use arrow_ipc::writer::StreamWriter;
use lamella::StringLayout;

use crate::input::{Input, Selection};
use crate::output::{Format, csv, jsonl, lines, table};
use crate::progress::Progress;

/// Print a file's rows
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lamella cat trips.parquet --columns fare,rider.name --limit 5
  lamella cat trips.parquet --format csv > trips.csv
  lamella cat 's3://bucket/trips/' --where 'year = 2024'
  lamella cat - < trips.parquet | jq .fare")]
pub struct Args {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    selection: Selection,
    /// How to print the rows [default: table on a terminal, jsonl otherwise]
    #[arg(long, short, ignore_case = true)]
    format: Option<Format>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let on_terminal = io::stdout().is_terminal();
    let format = args.format.unwrap_or(if on_terminal { Format::Table } else { Format::Jsonl });
    if format == Format::Arrow && on_terminal {
        return Err(super::usage("an Arrow stream is binary; send it to a file or a pipe"));
    }

    let mut scan = args.selection.scan(&args.input.dataset()?)?;
    let first_rows = format == Format::Table && args.selection.limit.is_none();
    if first_rows {
        // One more tells whether any are left out.
        scan = scan.limit(table::FIRST_ROWS as u64 + 1);
    }
    if format == Format::Arrow && !args.selection.strings_as_bytes {
        // Views would carry whole pages into the stream, with rows that were not asked for.
        scan = scan.each_file(|scan| scan.strings(StringLayout::Offsets));
    }
    let mut batches = scan.batches()?;
    let schema = batches.schema();
    let threads = args.selection.threads();
    // On a terminal, the rows themselves show the progress.
    let batches: &mut (dyn Iterator<Item = _> + Send) =
        if on_terminal { &mut batches } else { &mut Progress::along(&mut batches) };
    let batches = batches.map(|batch| Ok(batch?));

    match format {
        Format::Table => table::write(&schema, batches, first_rows)?,
        Format::Jsonl => lines::write(&[], batches, threads, jsonl::rows)?,
        Format::Csv | Format::Spreadsheet => {
            let dialect = csv::Dialect { spreadsheet: format == Format::Spreadsheet };
            let header = dialect.header(&schema);
            lines::write(&header, batches, threads, |batch, out| dialect.rows(batch, out))?;
        }
        Format::Arrow => {
            let mut stream = StreamWriter::try_new(BufWriter::new(io::stdout().lock()), &schema)?;
            for batch in batches {
                stream.write(&batch?)?;
            }
            stream.into_inner()?.flush()?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
