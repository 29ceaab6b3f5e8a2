//! Tables that are written to temporary folders, and read back.

mod existing;
mod merging;
mod partitioning;
mod sorting;

use std::path::Path;
use std::sync::Arc;

use arrow_array::{ArrayRef, Int64Array, RecordBatch};
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use lamella_dataset::Dataset;
use lamella_dataset_writer::{DatasetWriter, DatasetWriterOptions, Result, WrittenFile};
use tempfile::TempDir;

fn integers(values: impl IntoIterator<Item = i64>) -> ArrayRef {
    Arc::new(Int64Array::from_iter_values(values))
}

fn batch<const N: usize>(columns: [(&str, ArrayRef); N]) -> RecordBatch {
    RecordBatch::try_from_iter(columns).unwrap()
}

/// A number that looks random, and is the same in every run.
fn scramble(number: i64) -> i64 {
    ((number as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 33) as i64
}

/// The rows of `table`, in batches of `rows`.
fn pieces(table: &RecordBatch, rows: usize) -> impl Iterator<Item = RecordBatch> {
    let starts = (0..table.num_rows()).step_by(rows);
    starts.map(move |start| table.slice(start, rows.min(table.num_rows() - start)))
}

fn write(
    folder: impl AsRef<Path>,
    table: &RecordBatch,
    options: &DatasetWriterOptions,
) -> Result<Vec<WrittenFile>> {
    let mut writer = DatasetWriter::create(folder.as_ref(), table.schema(), options)?;
    for piece in pieces(table, 1_000) {
        writer.write(&piece)?;
    }
    writer.finish()
}

fn read(folder: impl AsRef<Path>) -> Vec<RecordBatch> {
    Dataset::open(folder.as_ref()).unwrap().scan().collect().unwrap()
}

/// Each row, with bars between its values.
fn text(batches: &[RecordBatch]) -> Vec<String> {
    let options = FormatOptions::new().with_null("<null>");
    let mut rows = Vec::new();
    for batch in batches {
        let format = |array| ArrayFormatter::try_new(array, &options).unwrap();
        let columns: Vec<_> = batch.columns().iter().map(|array| format(array)).collect();
        for row in 0..batch.num_rows() {
            let cells: Vec<_> =
                columns.iter().map(|column| column.value(row).to_string()).collect();
            rows.push(cells.join("|"));
        }
    }
    rows
}

fn names_in(folder: impl AsRef<Path>) -> Vec<String> {
    let entries = std::fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}
