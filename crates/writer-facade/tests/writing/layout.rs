//! Which encodings are chosen, and where pages and row groups end.

use arrow_array::*;
use lamella::ParquetFile;
use lamella::page::PageType;
use lamella_exam::Random;
use lamella_writer::Encoding::{self, *};
use lamella_writer::{Codec, ColumnOptions, Compression, Options};

use crate::{chunk, column, read, write};

/// The encodings of the data pages, with how many pages have each.
fn pages(batch: &RecordBatch, options: &Options) -> Vec<(Encoding, i32)> {
    let file = write(batch, options);
    assert_eq!(read(&file), *batch);
    let counts = chunk(&file).encoding_stats.unwrap().into_iter();
    counts
        .filter(|it| it.page_type != PageType::DictionaryPage)
        .map(|it| (it.encoding, it.count))
        .collect()
}

fn numbers(value: impl FnMut(i64) -> i64) -> RecordBatch {
    column(Int64Array::from_iter_values((0..20_000).map(value)))
}

#[test]
fn each_kind_of_data_gets_its_encoding() {
    let mut random = Random::new(4);
    let keys =
        column(StringArray::from_iter_values((0..20_000).map(|n| format!("site/north/{n:09}"))));
    let walk = column(Float64Array::from_iter_values(
        (0..20_000).map(|_| 1e5 + random.bits(40) as f64 / 3e11),
    ));
    for (batch, best) in [
        (numbers(|n| 1000 * n + random.below(50) as i64), DeltaBinaryPacked),
        (numbers(|_| random.below(64) as i64 * 123_456_789), RleDictionary),
        (numbers(|_| random.bits(64) as i64), Plain),
        (keys, DeltaByteArray),
        (walk, ByteStreamSplit),
    ] {
        assert_eq!(pages(&batch, &Options::default().compatible(false)), [(best, 1)]);
        assert!(matches!(pages(&batch, &Options::default())[..], [(Plain | RleDictionary, 1)]));
    }
}

#[test]
fn a_dictionary_that_outgrows_its_limit_is_given_up() {
    let mut random = Random::new(5);
    let batch = numbers(|n| if n < 10_000 { (random.below(4) << 40) as i64 } else { n });
    let options = Options::default().page_rows(5000).dictionary_bytes(1000);
    assert_eq!(pages(&batch, &options), [(RleDictionary, 3), (Plain, 1)]);
}

#[test]
fn a_dictionary_serves_the_null_pages_before_it_too() {
    let batch = column(Int64Array::from_iter((0..4000).map(|n| (n >= 2000).then_some(n % 3))));
    let options = Options::default().page_rows(1000).dictionary(true);
    assert_eq!(pages(&batch, &options), [(RleDictionary, 4)]);
    assert_eq!(pages(&batch.slice(0, 2000), &options), [(Plain, 2)]);
}

#[test]
fn views_that_repeat_are_told_apart() {
    let words =
        StringViewArray::from(vec!["a long value, the first", "a long value, the other", "short"]);
    let picks = UInt32Array::from_iter_values((0..6000).map(|n| n * n % 7 % 3));
    let batch = column(arrow_select::take::take(&words, &picks, None).unwrap());
    assert_eq!(
        pages(&batch, &Options::default().page_rows(2000).dictionary(true)),
        [(RleDictionary, 3)]
    );
}

#[test]
fn pages_that_do_not_shrink_are_only_framed() {
    let batch = numbers(|n| lamella_bloom_filter::hash(&n.to_le_bytes()) as i64);
    for codec in [Compression::ZSTD, Compression::SNAPPY] {
        let file = write(&batch, &Options::default().compression(codec));
        assert!((160_000..160_100).contains(&chunk(&file).total_compressed_size));
        assert_eq!(read(&file), batch);
    }
}

#[test]
fn a_column_can_differ_from_the_file() {
    let values = numbers(|n| n).column(0).clone();
    let batch = RecordBatch::try_from_iter([("a", values.clone()), ("b", values)]).unwrap();
    let own = ColumnOptions::default().compression(Compression::SNAPPY).encoding(ByteStreamSplit);
    let file = write(&batch, &Options::default().encoding(Plain).column("b", own));
    let found =
        [0, 1].map(|column| file.footer().column_chunk(0, column).unwrap().meta_data.unwrap());
    assert_eq!(
        found.map(|it| (it.codec, it.encodings[0])),
        [(Codec::Zstd.into(), Plain), (Codec::Snappy.into(), ByteStreamSplit)]
    );
}

#[test]
fn limits_hold_within_one_large_batch() {
    let mut random = Random::new(7);
    let batch = numbers(|_| random.bits(64) as i64);
    let groups = |file: ParquetFile| {
        file.footer().row_groups().iter().map(|it| it.num_rows).collect::<Vec<_>>()
    };
    assert_eq!(groups(write(&batch, &Options::default().row_group_rows(8000))), [8000, 8000, 4000]);
    let by_bytes = groups(write(&batch, &Options::default().row_group_bytes(48_000)));
    assert!(
        by_bytes.len() == 4 && by_bytes[..3].iter().all(|rows| (6000..6500).contains(rows)),
        "{by_bytes:?}"
    );
    assert_eq!(pages(&batch, &Options::default().page_bytes(16_000)), [(Plain, 10)]);
}
