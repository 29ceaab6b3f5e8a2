use std::process::ExitCode;

use anyhow::Result;
use indicatif::{HumanBytes, HumanCount};
use lamella_inspect::Inspector;
use lamella_inspect::model::{Advice, ColumnSummary, Overview, RowGroupSummary, ThriftNode};
use serde_json::json;

use crate::input::Input;
use crate::inspection::{Report, bounds, cell, counted, one_file, short, span, without_footer};

/// The most row groups, and the most names in a finding, that the table shows.
const SHOWN: usize = 12;

/// Summarise a file's footer: its writer, row groups and columns, and what could be done better
#[derive(clap::Args)]
#[command(mut_arg("files", one_file))]
#[command(after_help = "Examples:
  lamella meta trips.parquet
  lamella meta trips.parquet --raw")]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Print every field of the footer, with the byte at which it starts
    #[arg(long)]
    raw: bool,
    /// Report as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let inspector = Inspector::new(args.input.open().map_err(with_what_is_left)?);
    let mut out = Report::new();
    if args.raw {
        let footer = inspector.footer_tree(&[], usize::MAX)?;
        if args.json { out.json(&footer)? } else { tree(&footer, 0, &mut out)? }
    } else {
        let file = inspector.overview();
        let row_groups = inspector.row_groups();
        let findings = inspector.advice();
        let columns = (0..file.columns)
            .map(|it| inspector.column_summary(it))
            .collect::<Result<Vec<_>, _>>()?;
        if args.json {
            out.json(&json!({ "file": file, "row_groups": row_groups, "columns": columns, "findings": findings }))?;
        } else {
            overview(&file, &mut out)?;
            groups(&row_groups, &mut out)?;
            leaves(&columns, &mut out)?;
            advice(&findings, &mut out)?;
        }
    }
    out.finish()?;
    Ok(ExitCode::SUCCESS)
}

fn with_what_is_left(error: anyhow::Error) -> anyhow::Error {
    match without_footer(&error).and_then(|source| lamella_inspect::loose_pages(source).ok()) {
        Some(list) if list.total > 0 => anyhow::anyhow!(
            "{error:#}\nIt still has {}: `lamella pages` lists them, and `lamella salvage --like` recovers their rows.",
            counted(list.total, "page")
        ),
        _ => error,
    }
}

/// Prints `node` and all below it, each after the byte at which it starts.
pub fn tree(node: &ThriftNode, depth: usize, out: &mut Report) -> std::io::Result<()> {
    let start = node.bytes.start;
    let indent = 2 * depth;
    let colon = if node.name.is_empty() { "" } else { ": " };
    out.line(format_args!("{start:>10}  {:indent$}{}{colon}{}", "", node.name, node.value))?;
    node.children.iter().try_for_each(|child| tree(child, depth + 1, out))
}

fn overview(file: &Overview, out: &mut Report) -> Result<()> {
    let footer = HumanBytes(file.footer.end - file.footer.start);
    let lines = [
        ("writer", file.writer.clone().unwrap_or("unknown".into())),
        ("size", format!("{}, of which the footer is {footer}", HumanBytes(file.size))),
        (
            "rows",
            format!(
                "{} in {}",
                HumanCount(file.rows),
                counted(file.row_groups as u64, "row group")
            ),
        ),
        ("columns", HumanCount(file.columns as u64).to_string()),
    ];
    for (name, value) in
        lines.into_iter().chain(file.encrypted.then(|| ("encrypted", "yes".into())))
    {
        out.line(format_args!("{name:<9}  {value}"))?;
    }
    if !file.key_values.is_empty() {
        out.line("")?;
        let entries = file
            .key_values
            .iter()
            .map(|it| [short(&it.key, 50), short(it.value.as_deref().unwrap_or(""), 70)]);
        out.table(["key", "value"], entries)?;
    }
    Ok(())
}

fn groups(groups: &[RowGroupSummary], out: &mut Report) -> Result<()> {
    if groups.len() > 1 {
        out.line("")?;
        let rows = groups.iter().take(SHOWN).map(|group| {
            let count = HumanCount(group.rows.end - group.rows.start);
            let start = group.bytes.as_ref().map(|it| it.start);
            [
                group.number.to_string(),
                span(&group.rows),
                count.to_string(),
                cell(start),
                HumanBytes(group.stored_size).to_string(),
            ]
        });
        out.table([">row group", ">rows", ">count", ">at byte", ">size"], rows)?;
    }
    if groups.len() > SHOWN {
        out.line(format_args!("… and {} more; --json lists all", groups.len() - SHOWN))?;
    }
    Ok(())
}

fn leaves(columns: &[ColumnSummary], out: &mut Report) -> Result<()> {
    let total: f64 = columns.iter().map(|column| column.stored_size as f64).sum();
    let rows = columns.iter().map(|column| {
        let stored = column.stored_size as f64;
        let [min, max] = bounds(Some(&column.statistics));
        [
            column.name.clone(),
            column.logical_type.clone().unwrap_or(column.physical_type.clone()),
            HumanBytes(column.stored_size).to_string(),
            cell((stored > 0.0).then(|| format!("{:.1}%", 100.0 * stored / total))),
            cell((stored > 0.0).then(|| format!("{:.1}×", column.size as f64 / stored))),
            column.codecs.join(","),
            column.encodings.join(","),
            cell(column.statistics.nulls),
            min,
            max,
            cell((column.bloom_filters > 0).then_some("yes")),
        ]
    });
    out.line("")?;
    Ok(out.table(
        [
            "column",
            "type",
            ">size",
            ">share",
            ">ratio",
            "codec",
            "encodings",
            ">nulls",
            "min",
            "max",
            "Bloom",
        ],
        rows,
    )?)
}

fn advice(findings: &[Advice], out: &mut Report) -> Result<()> {
    out.line("")?;
    out.line(if findings.is_empty() { "No findings." } else { "Findings:" })?;
    for Advice { message, columns, .. } in findings {
        out.line(format_args!("- {message}"))?;
        let more =
            columns.len().checked_sub(SHOWN + 1).map(|more| format!(" and {} more", more + 1));
        if !columns.is_empty() {
            out.line(format_args!(
                "  In {}{}.",
                columns[..columns.len().min(SHOWN)].join(", "),
                cell(more)
            ))?;
        }
    }
    Ok(())
}
