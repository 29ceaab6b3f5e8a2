//! `lamella compare`: what each codec and encoding would do for a file.

use std::io::{self, BufWriter, Write};
use std::num::NonZeroU64;
use std::process::ExitCode;

use anyhow::Result;
use console::Alignment::{Left, Right};
use indicatif::{HumanBytes, HumanCount};
use lamella_writer::Compression;
use lamella_writer::compare::{Comparison, Plan, Trial, compare};

use crate::input::{Input, split_names};
use crate::output::table::{Column, draw};
use crate::terminal::{escape, escape_lines};

/// Try each codec and encoding on a sample of a file, and recommend how to rewrite it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lamella compare trips.parquet
  lamella compare trips.parquet --columns fare,pickup --codecs snappy,zstd:1,zstd:19")]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// The columns to try [default: all together, and the first 100 alone]
    #[arg(long, short, value_name = "NAMES")]
    columns: Vec<String>,
    /// The codecs to try [default: none,snappy,lz4,zstd:1,zstd:9,gzip,brotli]
    #[arg(long, value_name = "CODEC,...", value_delimiter = ',')]
    codecs: Vec<Compression>,
    /// The most rows to sample
    #[arg(long, value_name = "N", default_value = "100000")]
    rows: NonZeroU64,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut plan = Plan { rows: args.rows.get(), ..Plan::default() };
    plan.columns.extend(args.columns.iter().flat_map(|list| split_names(list)).map(Into::into));
    if !plan.columns.is_empty() {
        plan.most_columns = usize::MAX;
    }
    if !args.codecs.is_empty() {
        plan.codecs = args.codecs;
    }
    let comparison = compare(&args.input.open()?, &plan)?;
    let command = comparison.recommended.command(&args.input.files[0]);

    let mut out = BufWriter::new(io::stdout().lock());
    if args.json {
        let mut json = serde_json::to_value(&comparison)?;
        json["recommended"]["command"] = command.into();
        writeln!(out, "{}", escape_lines(&serde_json::to_string_pretty(&json)?))?;
    } else {
        print_trials(&comparison, &mut out)?;
        print_advice(&comparison, &mut out)?;
        writeln!(out, "\n{}", escape(&command))?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn print_trials(comparison: &Comparison, out: &mut impl Write) -> io::Result<()> {
    let sampled = HumanCount(comparison.sampled_rows);
    let rows = HumanCount(comparison.rows);
    writeln!(out, "A sample of {sampled} of {rows} rows, on one thread.")?;
    writeln!(out, "Each cell has the sample's size, then the milliseconds to write and to read.")?;
    let codecs = comparison.codecs.len();
    for column in &comparison.columns {
        writeln!(out, "\n{} ({})", escape(&column.name), column.physical_type)?;
        print_table(&column.trials, codecs, out)?;
    }
    if comparison.columns_left_out > 0 {
        let more = HumanCount(comparison.columns_left_out as u64);
        writeln!(out, "\n{more} more columns were not tried alone: name them with --columns.")?;
    }
    for column in &comparison.skipped {
        writeln!(out, "\n{} was left out: {}", escape(&column.name), escape(&column.reason))?;
    }
    writeln!(out, "\nAll sampled columns")?;
    print_table(&comparison.codecs, codecs, out)
}

/// A row for each of the `codecs`, and a column for each encoding.
fn print_table(trials: &[Trial], codecs: usize, out: &mut impl Write) -> io::Result<()> {
    let mut names = Column::new("codec", Left);
    for trial in &trials[..codecs] {
        names.push(&trial.codec);
    }
    let mut columns = vec![names];
    for trials in trials.chunks(codecs) {
        let mut column = Column::new(&trials[0].encoding.to_lowercase(), Right);
        for Trial { bytes, write_seconds, read_seconds, .. } in trials {
            let write = write_seconds * 1e3;
            let read = read_seconds * 1e3;
            column.push(&format!("{} {write:6.2} {read:5.2}", HumanBytes(*bytes)));
        }
        columns.push(column);
    }
    if trials[0].estimated_file_bytes.is_some() {
        let mut column = Column::new("whole file, about", Right);
        for bytes in trials.iter().filter_map(|trial| trial.estimated_file_bytes) {
            column.push(&HumanBytes(bytes).to_string());
        }
        columns.push(column);
    }
    draw(&columns, None, out)?;
    Ok(())
}

fn print_advice(comparison: &Comparison, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "\n{}", comparison.recommended.reason)?;
    let Some(savings) = comparison.savings else { return Ok(()) };
    let today = HumanBytes(comparison.file_bytes);
    let compatible = HumanBytes(savings.compatible_bytes);
    writeln!(out, "The file has {today}. The command below makes it about {compatible}.")?;

    let percent = 100.0 * (1.0 - savings.smallest_bytes as f64 / savings.compatible_bytes as f64);
    if percent < 1.0 {
        return writeln!(
            out,
            "The smaller encodings of --no-compatible would save under 1% of that."
        );
    }
    writeln!(
        out,
        "Adding --no-compatible would save {percent:.0}% of that and make it about {}, \
         but some readers lack those encodings.",
        HumanBytes(savings.smallest_bytes)
    )
}
