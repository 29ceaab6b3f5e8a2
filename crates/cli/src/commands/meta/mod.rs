mod file;
mod totals;

use std::process::ExitCode;

use anyhow::Result;
use lamella::{Dataset, ParquetFile};
use lamella_inspect::Inspector;
use serde_json::json;

use self::file::FileSummary;
pub use self::file::tree;
use self::totals::Totals;
use crate::input::Input;
use crate::inspection::{Report, counted, without_footer};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lamella meta trips.parquet
  lamella meta trips/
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
    let dataset = args.input.dataset().map_err(with_what_is_left)?;
    let mut out = Report::new();
    if args.raw {
        raw_footers(&dataset, args.json, &mut out)?;
    } else if dataset.names().len() == 1 {
        for inspector in inspectors(&dataset) {
            let inspector = inspector?;
            let mut summary = FileSummary::new(&inspector)?;
            // The estimate would fetch megabytes, where all else takes one request.
            if !dataset.is_remote() {
                summary.estimate_savings(&inspector);
            }
            if args.json { out.json(&summary)? } else { summary.print(&mut out)? }
        }
    } else {
        several_files(&dataset, args.json, &mut out)?;
    }
    out.finish()?;
    Ok(ExitCode::SUCCESS)
}

fn inspectors(dataset: &Dataset) -> impl Iterator<Item = Result<Inspector>> {
    let inspect = |file: lamella::Result<ParquetFile>| {
        file.map(Inspector::new).map_err(|error| with_what_is_left(error.into()))
    };
    dataset.files().map(inspect)
}

fn raw_footers(dataset: &Dataset, as_json: bool, out: &mut Report) -> Result<()> {
    let has_several = dataset.names().len() > 1;
    for (name, inspector) in dataset.names().zip(inspectors(dataset)) {
        let footer = inspector?.footer_tree(&[], usize::MAX)?;
        match (as_json, has_several) {
            (true, false) => out.json(&footer)?,
            (true, true) => out.json(&json!({ "name": name, "footer": footer }))?,
            (false, _) => {
                if has_several {
                    out.line(name)?;
                }
                tree(&footer, 0, out)?;
            }
        }
    }
    Ok(())
}

fn several_files(dataset: &Dataset, as_json: bool, out: &mut Report) -> Result<()> {
    let mut totals = Totals::default();
    for (name, inspector) in dataset.names().zip(inspectors(dataset)) {
        totals.add(name, FileSummary::new(&inspector?)?);
    }
    if as_json { out.json(&totals) } else { totals.print(out) }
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
