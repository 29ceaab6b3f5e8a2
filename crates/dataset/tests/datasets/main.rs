//! Many files and remote ones, on temporary folders and on servers that the tests start.

#[path = "../../../reader-facade/tests/reading/build.rs"]
#[allow(dead_code)]
mod build;
mod folders;
mod http;
mod merging;
mod mock;
mod object_stores;
mod overwriting;
mod partitions;
mod s3;
mod store_mock;

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use arrow_array::ArrayRef;
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use lamella::schema::Repetition;
use lamella::{Dataset, DatasetScan, Filter, RecordBatch};
use lamella_writer::{Options, Writer};
use tempfile::TempDir;

use build::{File, Page};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../spec-tests/fixtures").join(name)
}

/// A file whose one column, `n`, has these `values`, in row groups of `group_rows`.
fn numbers_in_groups(values: Range<i32>, group_rows: usize) -> Vec<u8> {
    let add = |file: File, group: &[i32]| {
        let pages: Vec<_> = group.chunks(20_000).map(Page::of).collect();
        file.group(group.len() as i64, &[&pages])
    };
    let file = File::new([build::int32(Repetition::Required)]);
    Vec::from_iter(values).chunks(group_rows).fold(file, add).bytes()
}

fn numbers(values: Range<i32>) -> Vec<u8> {
    numbers_in_groups(values, usize::MAX)
}

/// A file whose one column, `s`, has these `values`.
fn words(values: &[&str]) -> Vec<u8> {
    let page =
        Page::v1(values.len() as i32, lamella::page::Encoding::Plain, &[], build::strings(values));
    File::new([build::string()]).group(values.len() as i64, &[&[page]]).bytes()
}

/// A file of one batch, with these entries in its metadata.
fn file_of(columns: Vec<(&str, ArrayRef)>, metadata: &[(&str, &str)]) -> Vec<u8> {
    file_with(RecordBatch::try_from_iter(columns).unwrap(), metadata, &Default::default())
}

fn file_with(batch: RecordBatch, metadata: &[(&str, &str)], options: &Options) -> Vec<u8> {
    let mut writer = Writer::new(Vec::new(), batch.schema(), options).unwrap();
    writer.write(&batch).unwrap();
    for (key, value) in metadata {
        writer.set_key_value(*key, *value);
    }
    writer.into_inner().unwrap()
}

fn folder(files: impl IntoIterator<Item = (impl AsRef<Path>, Vec<u8>)>) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

fn scan(path: impl AsRef<Path>) -> DatasetScan {
    Dataset::open(path.as_ref()).unwrap().scan()
}

fn sql(text: &str) -> Filter {
    text.parse().unwrap()
}

fn text(batches: &[RecordBatch]) -> Vec<String> {
    let options = FormatOptions::new().with_null("null");
    let mut rows = Vec::new();
    for batch in batches {
        batch.columns().iter().for_each(|array| array.to_data().validate_full().unwrap());
        let format = |array| ArrayFormatter::try_new(array, &options).unwrap();
        let columns: Vec<_> = batch.columns().iter().map(|array| format(array)).collect();
        let cells =
            |row| Vec::from_iter(columns.iter().map(|column| column.value(row).to_string()));
        rows.extend((0..batch.num_rows()).map(|row| cells(row).join("|")));
    }
    rows
}

fn rows(scan: DatasetScan) -> Vec<String> {
    text(&scan.collect().unwrap())
}

/// The first column, which holds numbers.
fn values(batches: &[RecordBatch]) -> Vec<i32> {
    use arrow_array::{cast::AsArray, types::Int32Type};
    batches
        .iter()
        .flat_map(|it| it.column(0).as_primitive::<Int32Type>().values())
        .copied()
        .collect()
}

#[track_caller]
fn assert_says<T: std::fmt::Debug>(result: lamella::Result<T>, parts: &[&str]) -> String {
    let message = result.unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
    message
}

/// Databricks' job 2 has replaced the file of job 1, job 3 has appended one, and job 4 has failed.
fn files_with_commit_markers() -> Vec<(&'static str, Vec<u8>)> {
    let overwrite = br#"{"added":["part-0-tid-2-a.parquet"],"removed":["part-0-tid-1-a.parquet"]}"#;
    vec![
        ("t/_committed_2", overwrite.to_vec()),
        ("t/_committed_3", br#"{"added":["part-0-tid-3-a.parquet"],"removed":[]}"#.to_vec()),
        ("t/_started_3", vec![]),
        ("t/_started_4", vec![]),
        ("t/part-0-tid-1-a.parquet", numbers(1..2)),
        ("t/part-0-tid-2-a.parquet", numbers(2..3)),
        ("t/part-0-tid-3-a.parquet", numbers(3..4)),
        ("t/part-0-tid-4-a.parquet", numbers(4..5)),
    ]
}
