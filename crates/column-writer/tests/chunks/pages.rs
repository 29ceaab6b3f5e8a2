//! Pages as they are stored: their sizes, their compression and their places.

use arrow_array::{BinaryArray, Int64Array, StringArray};
use lamella_column_writer::{ColumnWriter, PageVersion, Settings, Workspace};
use lamella_exam::Random;

use crate::stored::{StoredChunk, leaf_of, uncompressed};

#[test]
fn a_row_that_is_larger_than_a_page_gets_one_to_itself() {
    let long = "x".repeat(500);
    let array = StringArray::from(vec!["a", "b", &long, "c"]);
    let settings = Settings { page_bytes: 100, dictionary: Some(false), ..uncompressed() };
    let pages = StoredChunk::write(array, settings, 4).data_pages();
    assert_eq!(pages.iter().map(|page| page.values.len()).collect::<Vec<_>>(), [2, 1, 1]);
}

#[test]
fn the_offset_index_and_the_sizes_agree_with_the_bytes() {
    let array = Int64Array::from_iter_values((0..1000).map(|row| row % 7));
    let settings = Settings { page_rows: 300, dictionary: Some(true), ..Settings::default() };
    let chunk = StoredChunk::write(array, settings, 1000);
    let len = chunk.bytes.len() as u64;
    assert_eq!(chunk.meta_data().total_compressed_size as u64, len);
    let index = chunk.summary.offset_index(chunk.schema.column(0), 0).unwrap();
    let pages = index.pages(0..len, 1000).unwrap();
    assert_eq!(pages[0].bytes.start, chunk.meta_data().data_page_offset as u64);
    assert_eq!(pages.iter().map(|page| page.rows.end).collect::<Vec<_>>(), [300, 600, 900, 1000]);
}

#[test]
fn a_version_2_page_is_compressed_only_if_that_saves_enough() {
    let is_compressed = |min_compression_savings| {
        let mut random = Random::new(1);
        // Three bytes in eight are noise, so that compression saves about half.
        let array = Int64Array::from_iter_values((0..5000).map(|_| random.bits(24) as i64));
        let page_version = PageVersion::V2;
        let settings = Settings { page_version, min_compression_savings, ..Settings::default() };
        let chunk = StoredChunk::write(array, settings, 5000);
        chunk.raw_pages()[0].0.data_page_header_v2.unwrap().is_compressed != Some(false)
    };
    assert_eq!([0.0, 0.3, 0.7, 1.0].map(is_compressed), [true, true, false, false]);
}

#[test]
fn deferred_pages_come_out_as_the_others_do() {
    let mut random = Random::new(2);
    let values = (0..400).map(|row| match row {
        100..300 => random.bytes(200),
        _ => format!("{row:0200}").into_bytes(),
    });
    let array = BinaryArray::from_iter_values(values);
    let settings = Settings { page_rows: 10, ..Settings::default() };

    let (schema, leaf) = leaf_of(array.clone());
    let mut writer = ColumnWriter::new(schema.column(0), settings, 400);
    let workspace = &mut Workspace::default();
    writer.start_deferring();
    writer.write(&leaf, 0..400, workspace).unwrap();
    assert_eq!(writer.deferred_pages().count(), 40);
    for page in writer.deferred_pages() {
        page.compress(workspace).unwrap();
    }
    writer.stop_deferring(workspace).unwrap();
    let deferred = StoredChunk::end(schema, &mut writer);
    assert!(deferred.bytes == StoredChunk::write(array, settings, 400).bytes);
}

#[test]
fn a_chunk_keeps_nothing_of_the_one_before() {
    let (schema, leaf) = leaf_of(StringArray::from(vec!["old", "new"]));
    let settings = Settings { dictionary: Some(true), ..uncompressed() };
    let mut writer = ColumnWriter::new(schema.column(0), settings, 1);
    let mut chunk_of = |rows| {
        writer.write(&leaf, rows, &mut Workspace::default()).unwrap();
        StoredChunk::end(schema.clone(), &mut writer)
    };
    chunk_of(0..1);
    let second = chunk_of(1..2);
    assert_eq!(second.raw_pages()[0].1, b"\x03\0\0\0new");
    assert_eq!(second.meta_data().statistics.unwrap().max_value, Some(&b"new"[..]));
    assert!(chunk_of(2..2).bytes.is_empty());
}
