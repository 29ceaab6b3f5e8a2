use std::collections::{BTreeMap, HashMap, HashSet};
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use lamella_inspect::{Inspector, Report as Findings, Severity};
use serde_json::json;

use crate::input::Input;
use crate::inspection::{Report, cell, counted};

/// Check files against the specification, and their statistics and indexes against their data
#[derive(clap::Args)]
#[command(
    after_help = "The exit status is 1 if any file has an error, or cannot be checked in full for want of a key.
Quirks, which readers tolerate, do not count.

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
    let threads = args.threads.map_or(0, NonZeroUsize::get);
    let mut outcome = Outcome { is_sound: true, printed: Ok(()) };
    // One argument at a time, so that one that cannot be listed does not hide the others.
    for path in std::mem::take(&mut args.input.files) {
        args.input.files = vec![path.clone()];
        let dataset = match args.input.dataset() {
            Ok(dataset) => dataset,
            Err(error) if error.is::<clap::Error>() => return Err(error),
            Err(error) => {
                outcome.add(&failed_file(&error, &path), &unopened(&error), &args);
                continue;
            }
        };
        for (name, file) in dataset.names().zip(dataset.files()) {
            let report = match file {
                Ok(file) => Inspector::new(file).verify(threads),
                Err(error) => unopened(&error.into()),
            };
            outcome.add(&name, &report, &args);
        }
    }
    // An error in a file must show in the status even if nobody reads the report to its end.
    if !outcome.is_sound {
        return Ok(ExitCode::FAILURE);
    }
    outcome.printed?;
    Ok(ExitCode::SUCCESS)
}

/// How the files so far have turned out.
struct Outcome {
    is_sound: bool,
    /// Printing stops at its first failure, and checking goes on.
    printed: Result<()>,
}

impl Outcome {
    fn add(&mut self, name: &str, report: &Findings, args: &Args) {
        self.is_sound &= report.is_sound();
        if self.printed.is_ok() {
            self.printed = print(name, report, args);
        }
    }
}

/// The name of the file that `error` is about, which may lie within the folder `argument`.
fn failed_file(error: &anyhow::Error, argument: &Path) -> String {
    let name = error.downcast_ref::<lamella::Error>().and_then(|error| error.place().file.clone());
    name.unwrap_or_else(|| argument.display().to_string())
}

fn unopened(error: &anyhow::Error) -> Findings {
    match error.downcast_ref::<lamella::Error>() {
        Some(error) if error.needs_key() => Findings::without_key(error.kind()),
        Some(error) => Findings::unopened(error.kind()),
        None => Findings::unopened(error),
    }
}

fn print(name: &str, report: &Findings, args: &Args) -> Result<()> {
    let mut out = Report::new();
    if args.json {
        let mut json = json!({ "file": name });
        for (key, value) in serde_json::to_value(report)?.as_object().into_iter().flatten() {
            json[key] = value.clone();
        }
        out.json(&json)?;
        return Ok(out.finish()?);
    }
    for finding in report.findings.iter().filter(|finding| finding.is_error()) {
        out.line(format_args!("{name}: error: {finding}"))?;
    }
    print_unchecked(name, report, &mut out)?;
    print_quirks(name, report, args.all, &mut out)?;
    out.line(format_args!("{name}: {}", summary(report)))?;
    Ok(out.finish()?)
}

/// A line for each column that needs its key, however many row groups it has.
fn print_unchecked(name: &str, report: &Findings, out: &mut Report) -> Result<()> {
    let unchecked = report.findings.iter().filter(|it| it.severity == Severity::Unchecked);
    let by_column: BTreeMap<_, _> = unchecked.map(|finding| (finding.column, finding)).collect();
    for finding in by_column.values() {
        let place = cell(finding.name.as_ref().map(|path| format!("column {path:?}: ")));
        out.line(format_args!("{name}: not checked: {place}{}; pass --key-file", finding.message))?;
    }
    Ok(())
}

/// Unless `all` are wanted, only the first of each kind.
fn print_quirks(name: &str, report: &Findings, all: bool, out: &mut Report) -> Result<()> {
    let quirks = report.findings.iter().filter(|finding| finding.severity == Severity::Quirk);
    let mut counts = HashMap::<_, u64>::new();
    for quirk in quirks.clone() {
        *counts.entry(quirk.code).or_default() += 1;
    }
    let mut printed = HashSet::new();
    for quirk in quirks.filter(|quirk| all || printed.insert(quirk.code)) {
        let others = counts[quirk.code] - 1;
        let more = cell((!all && others > 0).then(|| format!(" (and {others} more like it)")));
        out.line(format_args!("{name}: quirk: {quirk}{more}"))?;
    }
    Ok(())
}

/// Such as `no errors, 2 quirks; 12 pages, all with a CRC`.
fn summary(report: &Findings) -> String {
    let mut text = match (report.errors, report.unchecked) {
        (0, 0) => "no errors".into(),
        (0, _) if report.pages == 0 => "needs its key".into(),
        (0, _) => "no errors in what could be checked".into(),
        (errors, _) => counted(errors as u64, "error"),
    };
    if report.quirks > 0 {
        text += &format!(", {}", counted(report.quirks as u64, "quirk"));
    }
    if report.pages > 0 {
        let coverage = match report.pages - report.checksums {
            0 => "all with a CRC".into(),
            _ if report.checksums == 0 => "none with a CRC".into(),
            without => format!("{without} without a CRC"),
        };
        text += &format!("; {}, {coverage}", counted(report.pages, "page"));
    }
    text
}
