use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use indicatif::HumanCount;
use lamella_table_tools::{Differences, SchemaDifference};

use crate::failure::{is_closed_pipe, report};
use crate::input::{Input, Reading};
use crate::inspection::{Report, counted, short};
use crate::keys::Keys;
use crate::limits::Limits;

/// Status 1 says that the tables differ, so an error needs another, as in diff(1).
const TROUBLE: u8 = 2;
/// The characters of a value that are shown, and how many of them come before its first difference.
const SHOWN_CHARACTERS: usize = 60;
const CONTEXT_CHARACTERS: usize = 30;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lamella diff old.parquet new.parquet
  lamella diff parts/ all.parquet --columns id,fare

The exit status is 0 if the tables are equal, 1 if they differ, and 2 on an error.")]
pub struct Args {
    /// A file, folder, glob or URL, or - for standard input
    #[arg(value_hint = clap::ValueHint::AnyPath)]
    a: PathBuf,
    /// The table to compare it with
    #[arg(value_hint = clap::ValueHint::AnyPath)]
    b: PathBuf,
    /// Show this many of the values that differ
    #[arg(long, short = 'n', value_name = "N", default_value_t = 10)]
    limit: usize,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    keys: Keys,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: Args) -> Result<ExitCode> {
    Ok(compare(&args).unwrap_or_else(|error| report(error, TROUBLE.into())))
}

fn compare(args: &Args) -> Result<ExitCode> {
    let options = args.reading.options();
    let scan = |path: &Path| -> Result<_> {
        let files = vec![path.into()];
        let input = Input { files, keys: args.keys.clone(), limits: args.limits.clone() };
        Ok(input.dataset()?.scan().options(options.clone()))
    };
    let differences = lamella_table_tools::diff(scan(&args.a)?, scan(&args.b)?, args.limit)?;
    if differences.is_empty() {
        return Ok(ExitCode::SUCCESS);
    }
    match print(&differences) {
        Err(error) if !is_closed_pipe(&error) => Err(error),
        _ => Ok(ExitCode::FAILURE),
    }
}

fn print(differences: &Differences) -> Result<()> {
    let mut out = Report::new();
    for difference in &differences.schema {
        out.line(match difference {
            SchemaDifference::OnlyLeft(column) => format!("column {column:?} is only in A"),
            SchemaDifference::OnlyRight(column) => format!("column {column:?} is only in B"),
            SchemaDifference::Type { column, left, right } => {
                format!("column {column:?} is {left} in A, but {right} in B")
            }
            _ => "the columns are in another order".into(),
        })?;
    }
    let Differences { left_rows, right_rows, differing_rows, .. } = *differences;
    if left_rows != right_rows {
        out.line(format_args!(
            "A has {}, but B has {}",
            counted(left_rows, "row"),
            HumanCount(right_rows)
        ))?;
    }
    let compared = counted(left_rows.min(right_rows), "row");
    if differing_rows == 0 {
        out.line(format_args!(
            "no value differs in the columns and the {compared} that both have"
        ))?;
        return Ok(out.finish()?);
    }
    out.line(format_args!("values differ in {} of {compared}", HumanCount(differing_rows)))?;
    for (column, rows) in &differences.differing_columns {
        out.line(format_args!("  {column}: {}", counted(*rows, "row")))?;
    }
    if !differences.cells.is_empty() {
        out.line("")?;
        let rows = differences.cells.iter().map(|cell| {
            let [left, right] = around_first_difference(&cell.left, &cell.right);
            [cell.row.to_string(), cell.column.clone(), left, right]
        });
        out.table([">row", "column", "A", "B"], rows)?;
    }
    Ok(out.finish()?)
}

fn around_first_difference(left: &str, right: &str) -> [String; 2] {
    let shared =
        left.chars().zip(right.chars()).take_while(|(ours, theirs)| ours == theirs).count();
    let is_short = left.len().max(right.len()) <= SHOWN_CHARACTERS;
    let skipped = if is_short { 0 } else { shared.saturating_sub(CONTEXT_CHARACTERS) };
    [left, right].map(|text| {
        let part: String = text.chars().skip(skipped).take(SHOWN_CHARACTERS + 1).collect();
        let mark = if skipped > 0 { "…" } else { "" };
        format!("{mark}{}", short(&part, SHOWN_CHARACTERS))
    })
}
