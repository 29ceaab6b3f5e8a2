use std::sync::Arc;

use arrow_array::{ArrayRef, Int64Array, RecordBatch};
use bytes::Bytes;
use lamella_inspect::{Error, Result, Salvage, SalvageOptions, loose_pages};
use parquet::file::properties::WriterProperties;

use crate::damage::{check, flipped, open, rows, with_arrow_rs, written_by};
use crate::{fixture, inspect};

fn rebuild(cut: &[u8], like: &[u8], row_group_rows: Option<u64>) -> Result<Salvage> {
    let options = SalvageOptions { row_group_rows, threads: 1, ..SalvageOptions::default() };
    Salvage::without_footer(Arc::new(Bytes::copy_from_slice(cut)), &open(like), &options)
}

/// Cuts the file evenly throughout, and on either side of the end of each chunk.
fn recovers_every_whole_row_group(writer: &str) {
    let bytes = written_by(writer);
    let inspector = inspect(&bytes);
    let truth = rows(&bytes);
    let groups = inspector.row_groups();
    let footer = inspector.overview().footer.start;
    let ends = crate::chunks(&inspector)
        .map(|(group, it)| inspector.chunk(group, it).unwrap().bytes.unwrap().end);
    let even = (4..bytes.len() as u64).step_by(bytes.len() / 40);
    for cut in even.chain(ends.flat_map(|end| [end - 1, end, end + 3])) {
        let recovery = check(&rebuild(&bytes[..cut as usize], &bytes, None).unwrap(), &truth);
        let whole = groups.iter().rfind(|group| group.bytes.as_ref().unwrap().end <= cut);
        assert_eq!(
            recovery.rows,
            whole.map_or(0, |group| group.rows.end),
            "cut at {cut}: {recovery:?}"
        );
        // DuckDB has no page index to show that its pages end with their rows.
        assert!(
            recovery.rows - recovery.recovered <= u64::from(writer == "duckdb"),
            "cut at {cut}"
        );
        assert!(recovery.is_complete() || cut < footer + 20, "cut at {cut}: {recovery:?}");
    }
}

#[test]
fn pyarrow() {
    recovers_every_whole_row_group("pyarrow");
}

#[test]
fn polars() {
    recovers_every_whole_row_group("polars");
}

#[test]
fn duckdb() {
    recovers_every_whole_row_group("duckdb");
}

#[test]
fn arrow_rs() {
    recovers_every_whole_row_group("arrow-rs");
}

#[test]
fn lamella() {
    recovers_every_whole_row_group("lamella");
}

#[test]
fn columns_that_cannot_be_told_apart_are_not_guessed_at() {
    let column =
        |first: i64| Arc::new(Int64Array::from_iter_values(first..first + 1200)) as ArrayRef;
    let batch = RecordBatch::try_from_iter([("a", column(0)), ("b", column(5000))]).unwrap();
    let properties = WriterProperties::builder()
        .set_dictionary_enabled(false)
        .set_max_row_group_row_count(Some(400))
        .set_write_batch_size(200)
        .set_data_page_row_count_limit(200);
    let bytes = with_arrow_rs(&[batch], properties.build());
    let cut = &bytes[..bytes.len() * 3 / 4];
    let truth = rows(&bytes);

    let unsure = check(&rebuild(cut, &bytes, None).unwrap(), &truth);
    let tail = unsure.tail.unwrap();
    assert!(unsure.rows == 0 && tail.ambiguous, "{tail:?}");
    assert!(tail.cause.ends_with("could have 200, 400, 600, 800 or more rows"), "{tail:?}");
    assert_eq!(check(&rebuild(cut, &bytes, Some(400)).unwrap(), &truth).recovered, 800);
}

#[test]
fn a_damaged_page_costs_only_its_rows() {
    let bytes = written_by("pyarrow");
    let page = inspect(&bytes).pages(0, 1, 2..3, false).unwrap().pages.remove(0);
    let damaged = flipped(&bytes[..bytes.len() - 9], page.body, 0);
    let recovery = check(&rebuild(&damaged, &bytes, None).unwrap(), &rows(&bytes));
    assert_eq!((recovery.dropped.len(), &recovery.dropped[0]), (1, &(512..1024)));
}

#[test]
fn zeros_from_a_torn_write_are_not_taken_for_values() {
    let bytes = fixture("penguins");
    let end = inspect(&bytes).row_groups()[1].bytes.clone().unwrap().end as usize;
    let mut torn = bytes.clone();
    torn[end - 40..].fill(0);
    assert_eq!(check(&rebuild(&torn, &bytes, None).unwrap(), &rows(&bytes)).recovered, 172);
}

#[test]
fn a_file_of_another_schema_is_refused() {
    let bytes = written_by("pyarrow");
    let result = rebuild(&bytes[..bytes.len() - 9], &fixture("snappy.pyarrow.v1"), None);
    assert!(matches!(result, Err(Error::Misfit { .. })));
}

#[test]
fn pages_are_listed_without_a_footer() {
    let bytes = written_by("polars");
    let list = loose_pages(Arc::new(Bytes::copy_from_slice(&bytes[..bytes.len() - 9]))).unwrap();
    assert_eq!(list.total, inspect(&bytes).verify(1).pages);
}
