//! Every value of every file in a folder.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use arrow_schema::TimeUnit;
use lamella::{ParquetFile, Scan, StringLayout};

use crate::options::Options;
use crate::report::{Outcome, Report};
use crate::values::Table;
use crate::{answers, features, filters, keys, variants};

/// Checks the files under `folder`, and returns how many there were.
pub fn check(folder: &Path, options: &Options, report: &mut Report) -> Result<usize> {
    let mut count = 0;
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        let name = path.strip_prefix(folder)?.display().to_string();
        count += variants::check(&path, &options.only, report)?;
        let is_parquet =
            [".parquet", ".parq", ".parquet.encrypted"].iter().any(|end| name.ends_with(end));
        if !is_parquet || !path.is_file() || !name.contains(&options.only) {
            continue;
        }
        count += 1;
        let mut sections = keys::open(&path).map(|file| features::of(&file)).unwrap_or_default();
        let outcome = guarded(|| check_file(&path, options));
        sections.insert(("parquet.thrift", "whole files".into()));
        report.add(&name, sections, outcome);
    }
    Ok(count)
}

/// Runs `work`, and turns a panic into an error.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(anyhow!("it panicked")))
}

fn check_file(path: &Path, options: &Options) -> Result<Outcome> {
    let recorded = answers::recorded(path);
    let huge = recorded.is_some_and(|answer| answer.huge);
    if huge && !options.huge {
        return Ok(Outcome::Skipped("it takes gigabytes; pass --huge".into()));
    }
    let scan = |file: &ParquetFile| match recorded {
        Some(answer) if answer.int96_as_millis => file.scan().int96_unit(TimeUnit::Millisecond),
        _ => file.scan(),
    };
    let opened = keys::open(path);
    let outcome = opened.and_then(|file| Ok((read(scan(&file).threads(1))?, file)));
    let (table, file) = match (outcome, recorded.and_then(|answer| answer.refusal.as_ref())) {
        (Ok(read), None) => read,
        (Ok(_), Some(words)) => bail!("it was read, but must be refused with {words:?}"),
        (Err(error), refusal) => {
            return match error.downcast_ref::<lamella::Error>() {
                Some(e) if e.is_unsupported() => Ok(Outcome::NotSupported(e.kind().to_string())),
                Some(e) if refusal.is_some_and(|words| e.kind().to_string().contains(words)) => {
                    Ok(Outcome::Passed)
                }
                _ => Err(error),
            };
        }
    };

    if let Some(answer) = recorded
        && let Some(digest) = &answer.digest
    {
        let found = table.digest();
        let reason = &answer.reason;
        ensure!(found == *digest, "the digest is {found}, not {digest} ({reason})");
    } else if let Some(csv) = answers::published_beside(path) {
        let expected = answers::published(&csv, &*file.arrow_schema()?)?;
        table.compare(&expected).context("against the published answers")?;
    } else {
        let expected = guarded(|| answers::from_parquet_crate(path));
        let expected = expected.context("the parquet crate fails, and no answer is recorded")?;
        table.compare(&expected).context("against the parquet crate")?;
    }
    if !huge {
        other_ways(|| scan(&file), &table)?;
        let rounds = (200_000 / (1 + table.rows * table.columns.len())).clamp(2, 40);
        filters::check(&file, scan(&file), rounds)?;
    }
    Ok(Outcome::Passed)
}

/// Threads, batch sizes, string layouts and skipping must not change a value.
fn other_ways(scan: impl Fn() -> Scan, table: &Table) -> Result<()> {
    let odd_batches = scan().threads(3).batch_rows(table.rows / 7 + 1);
    let as_offsets = odd_batches.strings(StringLayout::Offsets);
    reads_as(as_offsets, table).context("as offsets, on three threads")?;

    let rows = table.rows / 3..table.rows - table.rows / 4;
    let part =
        table.columns.iter().map(|(name, values)| (name.clone(), values[rows.clone()].into()));
    let expected = Table { rows: rows.len(), columns: part.collect() };
    let scan = scan().offset(rows.start as u64).limit(rows.len() as u64);
    let as_dictionaries = scan.strings(StringLayout::Dictionary);
    reads_as(as_dictionaries, &expected).context(format!("as dictionaries, rows {rows:?}"))
}

fn reads_as(scan: Scan, expected: &Table) -> Result<()> {
    read(scan)?.compare(expected)
}

/// Some arrays are built unchecked, so each is validated in full here.
fn read(scan: Scan) -> Result<Table> {
    let batches = scan.batches()?;
    let schema = batches.schema();
    let valid = batches.map(|batch| {
        let batch = batch?;
        ensure!(batch.schema() == schema, "a batch has another schema than its stream");
        for array in batch.columns() {
            array.to_data().validate_full()?;
        }
        Ok(batch)
    });
    Table::new(&schema, valid)
}
