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
