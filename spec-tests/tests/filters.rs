//! Filters on the fixtures, and on a larger file that has every kind of index.

#[path = "../src/filters.rs"]
mod filters;

use std::ops::Range;
use std::sync::{Arc, Mutex};

use arrow_array::builder::{Int32Builder, ListBuilder};
use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, Float64Array, Int64Array, RecordBatch, StringArray};
use lamella::{Bytes, Filter, ParquetFile, Pruner, Source, col};
use parquet::arrow::ArrowWriter;
use parquet::file::properties::WriterProperties;

#[test]
fn random_filters_give_the_same_rows_of_every_fixture_however_they_prune() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "parquet") {
            let file = ParquetFile::open(&path).unwrap();
            let checked = filters::check(&file, file.scan(), 12);
            checked.unwrap_or_else(|error| panic!("{}: {error:#}", path.display()));
        }
    }
}

#[test]
fn random_filters_give_the_same_rows_of_an_indexed_file() {
    let file = ParquetFile::from_bytes(indexed(3_000, 1_000)).unwrap();
    filters::check(&file, file.scan(), 60).unwrap();
}

fn scrambled(row: i64) -> i64 {
    row.wrapping_mul(0x2545_f491_4f6c_dd1d)
}

/// A sorted key, a random one, and columns whose dictionaries fall back, in pages of 100 rows.
fn indexed(rows: i64, group_rows: usize) -> Bytes {
    let share = |row: i64, of: i64| (scrambled(row) >> 20).rem_euclid(of);
    let score = |row| {
        (row / 250 % 3 > 0).then(|| [f64::NAN, -0.0, row as f64][share(row, 40).min(2) as usize])
    };
    let mut lists = ListBuilder::new(Int32Builder::new());
    lists.extend(
        (0..rows).map(|row| (share(row, 5) > 0).then(|| (0..share(row, 4) as i32).map(Some))),
    );
    let columns: [(&str, ArrayRef); _] = [
        ("key", Arc::new(Int64Array::from_iter_values(0..rows))),
        ("user", Arc::new(Int64Array::from_iter_values((0..rows).map(scrambled)))),
        ("score", Arc::new(Float64Array::from_iter((0..rows).map(score)))),
        (
            "kind",
            Arc::new(StringArray::from_iter_values(
                (0..rows).map(|row| format!("kind {}", row / 700 + 3 * share(row, 2))),
            )),
        ),
        (
            "url",
            Arc::new(StringArray::from_iter_values(
                (0..rows).map(|row| format!("https://{:x}", scrambled(row))),
            )),
        ),
        ("list", Arc::new(lists.finish())),
    ];
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let properties = WriterProperties::builder()
        .set_max_row_group_row_count(Some(group_rows))
        .set_write_batch_size(100)
        .set_data_page_row_count_limit(100)
        .set_dictionary_page_size_limit(2_000)
        .set_bloom_filter_enabled(true)
        .set_bloom_filter_fpp(0.0001);
    let mut writer =
        ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties.build())).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap().into()
}

#[test]
fn a_few_kept_rows_do_not_hold_on_to_their_pages() {
    let file = ParquetFile::from_bytes(indexed(3_000, 1_000)).unwrap();
    let batches = file.scan().columns(["url"]).take([1_500]).collect().unwrap();
    assert!(
        batches[0]
            .column(0)
            .as_string_view()
            .data_buffers()
            .iter()
            .all(|buffer| buffer.len() < 100)
    );
}

/// A source that, like a remote one, makes a round trip whenever it is asked for bytes that it lacks.
struct Remote {
    file: Bytes,
    rounds: Arc<Mutex<Vec<Vec<Range<u64>>>>>,
}

impl Source for Remote {
    fn len(&self) -> u64 {
        self.file.len() as u64
    }

    fn read(&self, range: Range<u64>) -> std::io::Result<Bytes> {
        self.prefetch(std::slice::from_ref(&range));
        self.file.read(range)
    }

    fn prefetch(&self, ranges: &[Range<u64>]) {
        let mut rounds = self.rounds.lock().unwrap();
        let mut round = Vec::new();
        for range in ranges {
            let mut held = rounds.iter().flatten().chain(&round);
            if !held.any(|held: &Range<u64>| held.start <= range.start && range.end <= held.end) {
                round.push(range.clone());
            }
        }
        rounds.extend((!round.is_empty()).then_some(round));
    }
}

#[test]
fn a_look_up_takes_few_round_trips_and_bytes() {
    let file = indexed(100_000, 10_000);
    let look_up = |filter: Filter, pruner| {
        let rounds = Arc::default();
        let remote =
            ParquetFile::new(Remote { file: file.clone(), rounds: Arc::clone(&rounds) }).unwrap();
        let explanation = remote.scan().filter(filter).explain().unwrap();
        let steps = explanation.row_groups.iter().flat_map(|group| &group.steps);
        let skipped: u64 =
            steps.filter(|step| step.pruner == pruner).map(|step| step.rows_skipped).sum();
        let rounds = rounds.lock().unwrap();
        let bytes: u64 = rounds.iter().flatten().map(|range| range.end - range.start).sum();
        assert_eq!(explanation.rows_returned, 1);
        (skipped, rounds.len(), bytes as f64 / file.len() as f64)
    };
    let (skipped, rounds, share) = look_up(col("key").eq(54_321), Pruner::PageIndex);
    assert!(
        skipped == 9_900 && rounds <= 3 && share < 0.02,
        "{skipped} rows, {rounds} rounds, {share}"
    );
    let (skipped, rounds, _) = look_up(col("user").eq(scrambled(54_321)), Pruner::BloomFilter);
    assert!(skipped == 90_000 && rounds <= 4, "{skipped} rows, {rounds} rounds");
}
