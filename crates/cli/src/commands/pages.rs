use std::process::ExitCode;

use anyhow::Result;
use lamella_inspect::model::{Crc, PageList, PageSummary};
use lamella_inspect::{Inspector, loose_pages};
use serde_json::json;

use crate::input::{Input, split_names};
use crate::inspection::{Report, bounds, cell, crc, one_file, span, without_footer};

/// List every page, with its place, sizes, encoding, checksum and index entry
#[derive(clap::Args)]
#[command(mut_arg("files", one_file))]
#[command(after_help = "A file with no footer has its pages listed as they follow one another.
The exit status is 1 if a page that was asked for is damaged or cannot be read.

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
    let inspector = match args.input.open() {
        Ok(file) => Inspector::new(file),
        Err(error) => {
            list_loose_pages(&error, args.json)?;
            return Err(error);
        }
    };
    let footer = inspector.file().footer();
    let names: Vec<_> = args.columns.iter().flat_map(|list| split_names(list)).collect();
    let columns = match names[..] {
        [] => (0..footer.schema().num_columns()).collect(),
        _ => inspector.select(&names)?,
    };
    let row_groups = match args.row_groups[..] {
        [] => (0..footer.row_groups().len()).collect(),
        _ => args.row_groups.clone(),
    };

    let mut out = Report::new();
    let mut is_sound = true;
    let mut is_first = true;
    for row_group in row_groups {
        for &column in &columns {
            let name = footer.schema().column(column).path().join(".");
            let list = chunk_pages(&inspector, row_group, column, !args.no_verify_checksums)?;
            is_sound &= list.problems.is_empty();
            is_sound &= list.pages.iter().all(|page| page.crc != Crc::Wrong);
            if args.json {
                out.json(&json!({
                    "row_group": row_group,
                    "column": column,
                    "name": name,
                    "pages": list.pages,
                    "problems": list.problems,
                    "unusable_index": list.unusable_index,
                }))?;
                continue;
            }
            if !is_first {
                out.line("")?;
            }
            is_first = false;
            out.line(format_args!("row group {row_group}, column {name}"))?;
            table(&list, &mut out)?;
        }
    }
    out.finish()?;
    Ok(if is_sound { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// A chunk that cannot be read has the reason as its problem, so that the others are still listed.
fn chunk_pages(
    inspector: &Inspector,
    row_group: usize,
    column: usize,
    check_crcs: bool,
) -> Result<PageList> {
    let exists = row_group < inspector.file().footer().row_groups().len();
    let problem = match inspector.pages(row_group, column, 0..u64::MAX, check_crcs) {
        Ok(list) => return Ok(list),
        Err(error) if !exists => return Err(error.into()),
        Err(error) if error.needs_key() => "the column needs its key: pass --key-file".into(),
        Err(error) => error.to_string(),
    };
    Ok(PageList { problems: vec![problem], ..PageList::default() })
}

/// Lists the pages of a file that `error` says has no footer.
fn list_loose_pages(error: &anyhow::Error, as_json: bool) -> Result<()> {
    let Some(Ok(list)) = without_footer(error).map(loose_pages) else { return Ok(()) };
    let mut out = Report::new();
    if as_json {
        out.json(&list)?;
    } else {
        table(&list, &mut out)?;
    }
    Ok(out.finish()?)
}

fn table(list: &PageList, out: &mut Report) -> Result<()> {
    let titles = [
        ">page", ">at byte", "type", "encoding", ">header", ">stored", ">size", ">entries",
        ">rows", "CRC", "indexed", ">nulls", "min", "max",
    ];
    out.table(titles, list.pages.iter().map(row))?;
    for problem in &list.problems {
        out.line(format_args!("problem: {problem}"))?;
    }
    if let Some(cause) = &list.unusable_index {
        out.line(format_args!("quirk: {cause}; readers do without it"))?;
    }
    Ok(())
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
