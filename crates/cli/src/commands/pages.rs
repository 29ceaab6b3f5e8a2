use std::process::ExitCode;

use anyhow::Result;
use lamella_inspect::model::{Crc, PageList, PageSummary};
use lamella_inspect::{Inspector, loose_pages};
use serde_json::json;

use crate::input::{Input, split_names};
use crate::inspection::{Report, bounds, cell, one_file, span, without_footer};

/// List every page, with its place, sizes, encoding, checksum and index entry
#[derive(clap::Args)]
#[command(mut_arg("files", one_file))]
#[command(after_help = "A file with no footer has its pages listed as they follow one another.
The exit status is 1 if some of what was asked for cannot be read.

Examples:
  lamella pages trips.parquet
  lamella pages trips.parquet --columns fare --row-groups 0 --json")]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// List only these columns, such as a,b.c
    #[arg(long, short, value_name = "NAMES")]
    columns: Vec<String>,
    /// List only these row groups, counted from 0
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    row_groups: Vec<usize>,
    /// Read the headers alone, and leave the checksums unchecked
    #[arg(long)]
    no_verify_checksums: bool,
    /// Report as one JSON object for each column chunk, a line each
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut out = Report::new();
    let inspector = match args.input.open() {
        Ok(file) => Inspector::new(file),
        Err(error) => {
            if let Some(list) = without_footer(&error).and_then(|source| loose_pages(source).ok()) {
                if args.json {
                    out.json(&list)?
                } else {
                    table(&list, &mut out)?
                }
                out.finish()?;
            }
            return Err(error);
        }
    };
    let footer = inspector.file().footer();
    let columns = match Vec::from_iter(args.columns.iter().flat_map(|list| split_names(list))) {
        names if names.is_empty() => (0..footer.schema().num_columns()).collect(),
        names => inspector.select(&names)?,
    };
    let row_groups = if args.row_groups.is_empty() {
        (0..footer.row_groups().len()).collect()
    } else {
        args.row_groups
    };
    let mut is_whole = true;
    for (at, (row_group, column)) in
        row_groups.iter().flat_map(|&group| columns.iter().map(move |&it| (group, it))).enumerate()
    {
        let name = footer.schema().column(column).path().join(".");
        let list = match inspector.pages(row_group, column, 0..u64::MAX, !args.no_verify_checksums)
        {
            Err(error) if row_group >= footer.row_groups().len() => return Err(error.into()),
            list => list.unwrap_or_else(|error| PageList {
                problems: vec![error.to_string()],
                ..PageList::default()
            }),
        };
        is_whole &=
            list.problems.is_empty() && list.pages.iter().all(|page| page.crc != Crc::Wrong);
        if args.json {
            out.json(&json!({ "row_group": row_group, "column": column, "name": name, "pages": list.pages, "problems": list.problems }))?;
        } else {
            if at > 0 {
                out.line("")?;
            }
            out.line(format_args!("row group {row_group}, column {name}"))?;
            table(&list, &mut out)?;
        }
    }
    out.finish()?;
    Ok(if is_whole { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn table(list: &PageList, out: &mut Report) -> Result<()> {
    let titles = [
        ">page", ">at byte", "type", "encoding", ">header", ">stored", ">size", ">entries",
        ">rows", "CRC", "indexed", ">nulls", "min", "max",
    ];
    out.table(titles, list.pages.iter().map(row))?;
    Ok(list.problems.iter().try_for_each(|problem| out.line(format_args!("problem: {problem}")))?)
}

fn row(page: &PageSummary) -> [String; 14] {
    let statistics =
        page.index.as_ref().and_then(|it| it.statistics.as_ref()).or(page.statistics.as_ref());
    let [min, max] = bounds(statistics);
    [
        page.number.to_string(),
        page.bytes.start.to_string(),
        page.kind.clone(),
        cell(page.encoding.as_ref()),
        (page.body - page.bytes.start).to_string(),
        (page.bytes.end - page.body).to_string(),
        page.size.to_string(),
        page.entries.to_string(),
        cell(page.rows.as_ref().map(span)),
        crc(page.crc).into(),
        cell(page.index.as_ref().map(|entry| if entry.only_nulls { "all null" } else { "yes" })),
        cell(statistics.and_then(|it| it.nulls)),
        min,
        max,
    ]
}

pub fn crc(state: Crc) -> &'static str {
    match state {
        Crc::Absent => "none",
        Crc::Unchecked => "unchecked",
        Crc::Valid => "good",
        Crc::Wrong => "WRONG",
    }
}
