use std::io::{self, BufWriter, Write};
use std::num::NonZeroU64;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use console::Alignment::{Left, Right};
use indicatif::{HumanBytes, HumanCount};
use lamella_writer::Compression;
use lamella_writer::compare::{Comparison, Plan, Recommendation, Trial, compare};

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
    let command = command(&args.input.files[0], &comparison.recommended);

    let mut out = BufWriter::new(io::stdout().lock());
    if args.json {
        let mut json = serde_json::to_value(&comparison)?;
        json["recommended"]["command"] = command.into();
        writeln!(out, "{}", escape_lines(&serde_json::to_string_pretty(&json)?))?;
    } else {
        report(&comparison, &mut out)?;
        writeln!(out, "\n{}\n\n{}", comparison.recommended.reason, escape(&command))?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn report(comparison: &Comparison, out: &mut impl Write) -> io::Result<()> {
    let sampled = HumanCount(comparison.sampled_rows);
    let rows = HumanCount(comparison.rows);
    writeln!(out, "A sample of {sampled} of {rows} rows, on one thread.")?;
    writeln!(out, "Each cell has the size, then the milliseconds to write and to read.")?;
    let codecs = comparison.codecs.len();
    for column in &comparison.columns {
        writeln!(out, "\n{} ({})", escape(&column.name), column.physical_type)?;
        table(&column.trials, codecs, out)?;
    }
    if comparison.columns_left_out > 0 {
        let more = HumanCount(comparison.columns_left_out as u64);
        writeln!(out, "\n{more} more columns were not tried alone: name them with --columns.")?;
    }
    writeln!(out, "\nAll columns")?;
    table(&comparison.codecs, codecs, out)
}

/// A row for each of the `codecs`, and a column for each encoding.
fn table(trials: &[Trial], codecs: usize, out: &mut impl Write) -> io::Result<()> {
    let mut columns = vec![Column::new("codec", Left)];
    trials[..codecs].iter().for_each(|trial| columns[0].push(&trial.codec));
    for trials in trials.chunks(codecs) {
        let mut column = Column::new(&trials[0].encoding.to_lowercase(), Right);
        for Trial { bytes, write_seconds, read_seconds, .. } in trials {
            let write = write_seconds * 1e3;
            let read = read_seconds * 1e3;
            column.push(&format!("{} {write:6.2} {read:5.2}", HumanBytes(*bytes)));
        }
        columns.push(column);
    }
    draw(&columns, None, out).map(drop)
}

/// The `rewrite` command for `advice`, quoted for a shell.
fn command(input: &Path, advice: &Recommendation) -> String {
    let name = input.to_string_lossy();
    let (input, output) = match input.is_file() {
        true => (name.as_ref(), input.with_extension("new.parquet").display().to_string()),
        // A URL may hold a secret, and a pipe has been used up.
        false => ("IN", "OUT".into()),
    };
    let path = |path: &str| if path.starts_with('-') { format!("./{path}") } else { path.into() };
    let mut words = vec![path(input), path(&output), "--codec".into(), advice.codec.clone()];
    for (names, encoding) in &advice.encodings {
        let is_bare =
            |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        let names = names.iter().map(|name| match is_bare(name) {
            true => name.clone(),
            false => format!("\"{}\"", name.replace('"', "\"\"")),
        });
        let column = names.collect::<Vec<_>>().join(".");
        words.extend(["--encoding".into(), format!("{column}={}", encoding.to_lowercase())]);
    }
    let quoted = words.iter().map(|word| {
        match word.chars().all(|c| c.is_alphanumeric() || "_-./:=".contains(c)) {
            true => word.clone(),
            false => format!("'{}'", word.replace('\'', r"'\''")),
        }
    });
    format!("lamella rewrite {}", quoted.collect::<Vec<_>>().join(" "))
}
