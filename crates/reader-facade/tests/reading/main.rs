//! The facade, on the fixtures and on files that are built byte by byte.

mod batches;
mod build;
mod endings;
mod errors;
mod filters;
mod hosts;
mod nesting;
mod pages;
mod penguins;
mod types;

use std::path::PathBuf;

use arrow_cast::display::{ArrayFormatter, FormatOptions};
use lamella::{ParquetFile, RecordBatch, Scan};

fn fixture_folder() -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../../spec-tests/fixtures"].iter().collect()
}

fn fixture(name: &str) -> ParquetFile {
    ParquetFile::open(fixture_folder().join(name)).unwrap()
}

fn fixtures() -> impl Iterator<Item = ParquetFile> {
    let paths = std::fs::read_dir(fixture_folder()).unwrap().map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension().is_some_and(|it| it == "parquet"))
        .map(|path| ParquetFile::open(path).unwrap())
}

/// Each row as text, after a full check of the arrays.
fn text(batches: &[RecordBatch]) -> Vec<String> {
    let options = FormatOptions::new().with_null("null");
    let mut rows = Vec::new();
    for batch in batches {
        batch.columns().iter().for_each(|array| array.to_data().validate_full().unwrap());
        let columns: Vec<_> = batch
            .columns()
            .iter()
            .map(|array| ArrayFormatter::try_new(array, &options).unwrap())
            .collect();
        let row = |row| {
            columns.iter().map(|column| column.value(row).to_string()).collect::<Vec<_>>().join("|")
        };
        rows.extend((0..batch.num_rows()).map(row));
    }
    rows
}

/// The rows of `scan`, which must be the same one at a time and from any offset.
fn rows(scan: Scan) -> Vec<String> {
    let all = text(&scan.clone().collect().unwrap());
    assert_eq!(text(&scan.clone().batch_rows(1).collect().unwrap()), all);
    for offset in 1..all.len().min(20) {
        assert_eq!(
            text(&scan.clone().offset(offset as u64).collect().unwrap()),
            all[offset..],
            "from {offset}"
        );
    }
    all
}

fn failure(scan: Scan) -> String {
    scan.collect().unwrap_err().to_string()
}
