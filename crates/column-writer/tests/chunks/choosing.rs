//! When a chunk takes up a dictionary, and when it gives it up.

use arrow_array::{BinaryArray, Int64Array};
use lamella_column_writer::Settings;
use lamella_exam::Random;
use lamella_page_header::Encoding::{self, Plain, RleDictionary};

use crate::stored::{StoredChunk, uncompressed};

/// The encodings of the data pages, with each run of one encoding named once.
fn encodings(chunk: &StoredChunk) -> Vec<Encoding> {
    let mut all: Vec<_> = chunk.data_pages().iter().map(|page| page.encoding).collect();
    all.dedup();
    all
}

#[test]
fn numbers_get_a_dictionary_if_they_repeat() {
    let chosen = |distinct: i64| {
        let array = Int64Array::from_iter_values((0..10_000).map(|row| row % distinct));
        encodings(&StoredChunk::write(array, uncompressed(), 10_000))
    };
    assert_eq!(chosen(50), [RleDictionary]);
    assert_eq!(chosen(10_000), [Plain]);
}

#[test]
fn long_values_get_a_large_dictionary_only_if_they_repeat() {
    let mut random = Random::new(1);
    let values: Vec<_> = (0..500).map(|_| random.bytes(10_000)).collect();
    let chosen = |distinct: usize, dictionary_bytes| {
        let array = BinaryArray::from_iter_values((0..500).map(|row| &values[row % distinct]));
        encodings(&StoredChunk::write(array, Settings { dictionary_bytes, ..uncompressed() }, 500))
    };
    assert_eq!(chosen(200, None), [RleDictionary]);
    assert_eq!(chosen(200, Some(1 << 20)), [RleDictionary, Plain]);
    assert_eq!(chosen(500, None), [Plain]);
}

#[test]
fn a_dictionary_is_given_up_once_plain_pages_compress_better() {
    let mut random = Random::new(2);
    let few_then_counting = (0..60_000).map(|row| match row {
        ..4000 => random.below(16) as i64 * 0x1234_5678_9ABC,
        _ => row,
    });
    let settings = Settings { page_rows: 4000, ..Settings::default() };
    let chunk = StoredChunk::write(Int64Array::from_iter_values(few_then_counting), settings, 4000);
    let counts = chunk.meta_data().encoding_stats.unwrap();
    let data_pages: Vec<_> = counts[1..].iter().map(|it| (it.encoding, it.count)).collect();
    assert_eq!(data_pages, [(RleDictionary, 6), (Plain, 9)]);
}
