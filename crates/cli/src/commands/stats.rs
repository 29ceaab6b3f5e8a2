use std::process::ExitCode;

use anyhow::Result;
use arrow_array::ArrayRef;
use indicatif::{HumanBytes, HumanCount};
use lamella_table_tools::{ColumnStats, TableStats, type_name};
use lamella_value_text::print::{Options, Style};
use serde::Serialize;
use serde_json::value::RawValue;

use crate::input::{Input, Reading};
use crate::inspection::{Report, cell, counted, short};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lamella stats trips.parquet
  lamella stats trips/ --columns fare,rider --where 'year = 2024' --json")]
pub struct Args {
    /// Report as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    input: Input,
}

#[derive(Serialize)]
struct TableJson {
    rows: u64,
    columns: Vec<ColumnJson>,
}

/// The bounds are raw JSON, since a parsed number would lose a long decimal's digits.
#[derive(Serialize)]
struct ColumnJson {
    name: String,
    r#type: String,
    values: u64,
    nulls: u64,
    nans: u64,
    min: Option<Box<RawValue>>,
    max: Option<Box<RawValue>>,
    distinct_estimate: Option<u64>,
    stored_bytes: u64,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let stats = lamella_table_tools::stats(args.reading.scan(&args.input.dataset()?))?;
    let mut out = Report::new();
    if args.json {
        let columns = stats.columns.iter().map(column_json).collect::<Result<_>>()?;
        out.json(&TableJson { rows: stats.rows, columns })?;
    } else {
        table(&stats, &mut out)?;
    }
    out.finish()?;
    Ok(ExitCode::SUCCESS)
}

fn bound(column: &ColumnStats, value: &Option<ArrayRef>, style: Style) -> Result<Option<String>> {
    let Some(value) = value else { return Ok(None) };
    Ok(Options::new(style).printer(&column.field, value)?.text(0))
}

fn column_json(column: &ColumnStats) -> Result<ColumnJson> {
    let raw = |value| -> Result<_> {
        Ok(bound(column, value, Style::Json)?.map(RawValue::from_string).transpose()?)
    };
    Ok(ColumnJson {
        name: column.name(),
        r#type: type_name(&column.field),
        values: column.values,
        nulls: column.nulls,
        nans: column.nans,
        min: raw(&column.min)?,
        max: raw(&column.max)?,
        distinct_estimate: column.distinct,
        stored_bytes: column.stored_bytes,
    })
}

fn table(stats: &TableStats, out: &mut Report) -> Result<()> {
    let mut rows = Vec::new();
    for column in &stats.columns {
        let shown = |value| -> Result<_> {
            Ok(match bound(column, value, Style::Plain)? {
                Some(text) if text.is_empty() => "\"\"".into(),
                text => cell(text.map(|text| short(&text[..text.floor_char_boundary(400)], 36))),
            })
        };
        rows.push([
            column.name(),
            short(&type_name(&column.field), 36),
            HumanCount(column.nulls).to_string(),
            cell((column.nans > 0).then_some(HumanCount(column.nans))),
            shown(&column.min)?,
            shown(&column.max)?,
            cell(column.distinct.map(|count| format!("~{}", HumanCount(count)))),
            HumanBytes(column.stored_bytes).to_string(),
        ]);
    }
    out.table(["column", "type", ">nulls", ">NaNs", "min", "max", ">distinct", ">size"], rows)?;
    out.line("")?;
    Ok(out.line(format_args!("{}; ~ marks an estimate", counted(stats.rows, "row")))?)
}
