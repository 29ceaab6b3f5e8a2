use arrow_array::{Int64Array, RecordBatch};
use lamella_writer::Options;
use lamella_writer::compare::{Comparison, Error, Plan, compare};

use crate::{column, write};

fn compared(batch: &RecordBatch) -> Result<Comparison, Error> {
    let codecs = ["none", "zstd:1"].map(|name| name.parse().unwrap()).into();
    compare(&write(batch, &Options::default()), &Plan { rows: 4000, codecs, ..Plan::default() })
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
}

#[test]
fn noise_is_not_worth_a_codec_and_nothing_is_an_error() {
    let hash = |n: i32| lamella_bloom_filter::hash(&n.to_le_bytes()) as i64;
    let noise = column(Int64Array::from_iter_values((0..5000).map(hash)));
    assert_eq!(compared(&noise).unwrap().recommended.codec, "none");
    assert!(matches!(compared(&noise.slice(0, 0)), Err(Error::Empty)));
}
