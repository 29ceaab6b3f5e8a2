use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use anyhow::Result;
use indicatif::{HumanBytes, HumanCount};
use lamella::{Explanation, GroupReport, Pruner};

use crate::failure::usage;
use crate::input::{Input, Selection};
use crate::terminal::{escape, escape_lines};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lamella explain penguins.parquet --where \"species = 'Gentoo'\"
  lamella explain trips.parquet --where 'fare > 100' --columns zone --json")]
pub struct Args {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    selection: Selection,
    /// Report as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let dataset = args.input.dataset()?;
    let is_one_file = dataset.is_one_file();
    if !is_one_file && args.selection.limit.or(args.selection.offset).is_some() {
        return Err(usage("--offset and --limit can be explained only for one file"));
    }
    let scans = args.selection.scan(&dataset)?.scans()?;
    let files = dataset.names().len();
    let skipped = files - scans.len();
    let mut out = BufWriter::new(io::stdout().lock());
    let mut reports = Vec::new();
    for (name, scan) in scans {
        let explanation = scan?.explain()?;
        if args.json {
            let mut report = serde_json::to_value(&explanation)?;
            report["file"] = name.into();
            reports.push(report);
        } else if is_one_file {
            write_file(&explanation, &mut out)?;
        } else {
            writeln!(out, "{}\n", escape(&name))?;
            write_file(&explanation, &mut out)?;
            writeln!(out)?;
        }
    }
    if args.json {
        let report = match reports.pop_if(|_| is_one_file) {
            Some(only) => only,
            None => serde_json::json!({ "files_skipped": skipped, "files": reports }),
        };
        writeln!(out, "{}", escape_lines(&report.to_string()))?;
    } else if !is_one_file {
        writeln!(out, "folders        skipped {skipped} of {files} files")?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn write_file(explanation: &Explanation, out: &mut impl Write) -> io::Result<()> {
    for group in &explanation.row_groups {
        write_group(group, out)?;
    }
    write_totals(explanation, out)
}

fn write_group(group: &GroupReport, out: &mut impl Write) -> io::Result<()> {
    let number = group.row_group;
    let rows = HumanCount(group.rows);
    match group.rows_skipped() {
        all if all == group.rows => writeln!(out, "row group {number}: all {rows} rows skipped")?,
        some => {
            let skipped = HumanCount(some);
            let matched = HumanCount(group.rows_matched);
            writeln!(out, "row group {number}: {rows} rows, {skipped} skipped, {matched} matched")?;
        }
    }
    for step in &group.steps {
        for finding in &step.findings {
            let line = format!("{:12}  {}: {}", step.pruner, finding.column, finding.outcome);
            writeln!(out, "  {}", escape(&line))?;
        }
    }
    writeln!(out)
}

fn write_totals(explanation: &Explanation, out: &mut impl Write) -> io::Result<()> {
    let Explanation { file_rows, rows_returned, file_bytes, bytes_read, pages_decoded, .. } =
        *explanation;
    if let Some(filter) = &explanation.filter {
        writeln!(out, "filter         {}", escape(filter))?;
        for pruner in Pruner::ALL {
            let mut rows = 0;
            let mut groups = 0;
            for group in &explanation.row_groups {
                let skipped = group
                    .steps
                    .iter()
                    .find(|step| step.pruner == pruner)
                    .map_or(0, |step| step.rows_skipped);
                rows += skipped;
                groups += u64::from(skipped > 0);
            }
            let all = explanation.row_groups.len();
            writeln!(
                out,
                "{pruner:14} skipped {} rows in {groups} of {all} row groups",
                HumanCount(rows)
            )?;
        }
    }
    let share = 100.0 * bytes_read as f64 / file_bytes as f64;
    writeln!(out, "rows returned  {} of {}", HumanCount(rows_returned), HumanCount(file_rows))?;
    writeln!(
        out,
        "bytes read     {} of {} ({share:.1}%)",
        HumanBytes(bytes_read),
        HumanBytes(file_bytes)
    )?;
    writeln!(out, "pages decoded  {}", HumanCount(pages_decoded))
}
