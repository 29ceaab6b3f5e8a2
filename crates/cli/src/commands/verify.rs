use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::process::ExitCode;

use anyhow::Result;
use lamella::ParquetFile;
use lamella_inspect::{Finding, Inspector, Report as Findings};
use serde_json::json;

use crate::input::Input;
use crate::inspection::{Report, counted};

/// Check files against the specification, and their statistics and indexes against their data
#[derive(clap::Args)]
#[command(
    after_help = "The exit status is 1 if any file has an error. Quirks, which readers tolerate, do not count.

Examples:
  lamella verify trips.parquet
  lamella verify warehouse/ --json"
)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// List every quirk, not just the first of each kind
    #[arg(long)]
    all: bool,
    /// Use this many threads [default: one per core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Report as one JSON object for each file, a line each
    #[arg(long)]
    json: bool,
}

pub fn run(mut args: Args) -> Result<ExitCode> {
    let mut is_sound = true;
    let mut output = Ok(());
    // One argument at a time, so that one that cannot be listed does not hide the others.
    for path in std::mem::take(&mut args.input.files) {
        args.input.files = vec![path];
        let dataset = args.input.dataset();
        let mut check = |name: String, file: Result<ParquetFile, &anyhow::Error>| {
            let report = match file {
                Ok(file) => Inspector::new(file).verify(args.threads.map_or(0, NonZeroUsize::get)),
                Err(error) => match error.downcast_ref::<lamella::Error>() {
                    Some(error) => Findings::unopened(error.kind()),
                    None => Findings::unopened(error),
                },
            };
            is_sound &= report.errors == 0;
            if output.is_ok() {
                output = print(&name, &report, &args);
            }
        };
        match dataset {
            Ok(dataset) => {
                dataset.names().zip(dataset.files()).for_each(|(name, file)| match file {
                    Ok(file) => check(name, Ok(file)),
                    Err(error) => check(name, Err(&error.into())),
                })
            }
            Err(error) if error.is::<clap::Error>() => return Err(error),
            Err(error) => {
                let name =
                    error.downcast_ref::<lamella::Error>().and_then(|it| it.place().file.clone());
                check(
                    name.unwrap_or_else(|| args.input.files[0].display().to_string()),
                    Err(&error),
                );
            }
        }
    }
    // An error in a file must show in the status even if nobody reads the report to its end.
    if is_sound { output.map(|()| ExitCode::SUCCESS) } else { Ok(ExitCode::FAILURE) }
}

fn print(name: &str, report: &Findings, args: &Args) -> Result<()> {
    let mut out = Report::new();
    if args.json {
        let Findings { errors, quirks, pages, checksums, findings } = report;
        out.json(&json!({
            "file": name, "errors": errors, "quirks": quirks, "pages": pages, "checksums": checksums, "findings": findings,
        }))?;
        return Ok(out.finish()?);
    }
    let (errors, quirks): (Vec<&Finding>, Vec<_>) =
        report.findings.iter().partition(|it| it.is_error());
    for finding in errors {
        out.line(format_args!("{name}: error: {finding}"))?;
    }
    let mut kinds = HashMap::<_, u64>::new();
    quirks.iter().for_each(|finding| *kinds.entry(finding.code).or_default() += 1);
    for finding in quirks {
        match kinds.remove(finding.code) {
            Some(count @ 2..) if !args.all => {
                out.line(format_args!("{name}: quirk: {finding} (and {} more like it)", count - 1))?
            }
            None if !args.all => {}
            _ => out.line(format_args!("{name}: quirk: {finding}"))?,
        }
    }
    let verdict = if report.errors == 0 {
        "no errors".into()
    } else {
        counted(report.errors as u64, "error")
    };
    let quirks = if report.quirks == 0 {
        String::new()
    } else {
        format!(", {}", counted(report.quirks as u64, "quirk"))
    };
    let pages = match (counted(report.pages, "page"), report.pages - report.checksums) {
        _ if report.pages == 0 => String::new(),
        (pages, 0) => format!("; {pages}, all with a CRC"),
        (pages, _) if report.checksums == 0 => format!("; {pages}, none with a CRC"),
        (pages, bare) => format!("; {pages}, {bare} without a CRC"),
    };
    out.line(format_args!("{name}: {verdict}{quirks}{pages}"))?;
    Ok(out.finish()?)
}
