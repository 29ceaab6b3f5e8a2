//! Trials on a sample, and what they predict of the whole file.

use std::sync::Arc;

use arrow_array::builder::{Int64Builder, MapBuilder, StringBuilder};
use arrow_array::*;
use lamella::ParquetFile;
use lamella_exam::Random;
use lamella_writer::compare::{Comparison, Error, Plan, compare, smaller_encodings};
use lamella_writer::{Compression, Options};

use crate::{column, try_write, write};

fn plan() -> Plan {
    Plan { rows: 4000, codecs: vec![Compression::NONE, Compression::ZSTD], ..Plan::default() }
}

fn compared(batch: &RecordBatch) -> Result<Comparison, Error> {
    compare(&write(batch, &Options::default()), &plan())
}

/// A counter, which deltas shrink, and ids whose dictionary pays off only over many rows.
fn table() -> RecordBatch {
    let mut random = Random::new(1);
    let times = (0..60_000).map(|row| 1000 * row + random.below(50) as i64);
    let times = Int64Array::from_iter_values(times);
    let users = (0..60_000).map(|_| random.below(3000) as i64 * 0x1234_5678_9ABC);
    let users = Int64Array::from_iter_values(users);
    RecordBatch::try_from_iter([("time", Arc::new(times) as ArrayRef), ("user", Arc::new(users))])
        .unwrap()
}

#[track_caller]
fn assert_within_a_tenth(estimate: u64, options: &Options) {
    let actual = write(&table(), options).source().len();
    assert!(estimate.abs_diff(actual) < actual / 10, "{estimate} for {actual}");
}

#[test]
fn every_encoding_is_tried_with_every_codec() {
    let found = compared(&column(Int64Array::from_iter_values(0..10_000))).unwrap();
    assert_eq!((found.rows, found.sampled_rows, found.codecs.len()), (10_000, 4000, 2));
    let trials = &found.columns[0].trials;
    let size = |encoding| {
        trials.iter().find(|it| it.encoding == encoding && it.codec == "none").unwrap().bytes
    };
    assert_eq!((trials.len(), size("auto")), (10, size("PLAIN")));
    assert!((32_000..32_100).contains(&size("PLAIN")));
    assert!(size("DELTA_BINARY_PACKED") < 1000);
}

#[test]
fn noise_is_not_worth_a_codec_and_nothing_is_an_error() {
    let hash = |n: i32| lamella_bloom_filter::hash(&n.to_le_bytes()) as i64;
    let noise = column(Int64Array::from_iter_values((0..5000).map(hash)));
    assert_eq!(compared(&noise).unwrap().recommended.codec, "none");
    assert!(matches!(compared(&noise.slice(0, 0)), Err(Error::Empty)));
}

#[test]
fn the_estimates_are_of_the_whole_file() {
    let file = write(&table(), &Options::default().compression(Compression::SNAPPY));
    let found = compare(&file, &plan()).unwrap();
    assert_eq!(found.file_bytes, file.source().len());
    assert_eq!(found.recommended.codec, "zstd:1");
    assert_within_a_tenth(found.recommended.estimated_file_bytes.unwrap(), &Options::default());
    let uncompressed = Options::default().compression(Compression::NONE);
    assert_within_a_tenth(found.codecs[0].estimated_file_bytes.unwrap(), &uncompressed);
    let smallest = Options::default().compatible(false);
    assert_within_a_tenth(found.savings.unwrap().smallest_bytes, &smallest);
}

#[test]
fn the_savings_of_smaller_encodings_are_found_from_either_kind_of_file() {
    let compatible = Options::default();
    let smallest = Options::default().compatible(false);
    for options in [&compatible, &smallest] {
        let savings = smaller_encodings(&write(&table(), options)).unwrap();
        assert_within_a_tenth(savings.compatible_bytes, &compatible);
        assert_within_a_tenth(savings.smallest_bytes, &smallest);
    }
}

#[test]
fn the_columns_of_a_map_keep_their_names() {
    let mut maps = MapBuilder::new(None, StringBuilder::new(), Int64Builder::new());
    maps.keys().append_value("a");
    maps.values().append_value(1);
    maps.append(true).unwrap();
    let file = write(&column(maps.finish()), &Options::default());
    let tried = |leaves: &[usize]| {
        let found = compare(&file, &Plan { leaves: leaves.into(), ..plan() }).unwrap();
        let describe = |it: lamella_writer::compare::ColumnTrials| {
            format!("{} {} {}", it.column, it.name, it.physical_type)
        };
        found.columns.into_iter().map(describe).collect::<Vec<_>>()
    };
    assert_eq!(tried(&[]), ["0 x.key_value.key BYTE_ARRAY", "1 x.key_value.value INT64"]);
    assert_eq!(tried(&[1]), ["1 x.key_value.value INT64"]);
}

#[test]
fn a_damaged_column_is_left_out() {
    let mut bytes = try_write(&[table()], &Options::default()).unwrap();
    bytes[1000] ^= 1;
    let found = compare(&ParquetFile::from_bytes(bytes).unwrap(), &plan()).unwrap();
    assert_eq!(found.skipped.iter().map(|it| &it.name).collect::<Vec<_>>(), ["time"]);
    assert_eq!(found.columns.iter().map(|it| &it.name).collect::<Vec<_>>(), ["user"]);
}

#[test]
fn the_sample_is_limited_by_its_decoded_size() {
    let entries = Arc::new(StringArray::from(vec!["x".repeat(100_000)]));
    let repeated = column(DictionaryArray::new(Int32Array::from(vec![0; 4000]), entries));
    let file = write(&repeated, &Options::default());
    let found = compare(&file, &Plan { whole_file: false, most_columns: 0, ..plan() }).unwrap();
    assert!((4..=84).contains(&found.sampled_rows), "{}", found.sampled_rows);
}

#[test]
fn a_quick_estimate_does_not_read_huge_rows() {
    let huge = StringArray::from_iter_values(["ab".repeat(3 << 20)]);
    let file = write(&column(huge), &Options::default().compression(Compression::NONE));
    assert!(matches!(smaller_encodings(&file), Err(Error::HugeRows)));
}
