//! Arrow dictionaries of text: their order, their keys, and the entries that no row holds.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::*;
use arrow_schema::{DataType, Field, Schema};
use lamella::ParquetFile;
use lamella_writer::{ColumnOptions, Compression, Encoding, Options};

use crate::{chunk, column, read, try_write, write};

fn categories(keys: &[i32], entries: &[impl AsRef<str>], is_ordered: bool) -> RecordBatch {
    let entries = StringArray::from_iter_values(entries);
    let array = DictionaryArray::new(Int32Array::from(keys.to_vec()), Arc::new(entries));
    let field = Field::new("x", array.data_type().clone(), true).with_dict_is_ordered(is_ordered);
    RecordBatch::try_new(Schema::new([field.into()]).into(), vec![Arc::new(array)]).unwrap()
}

/// The dictionary of the first batch that is read.
fn entries(file: &ParquetFile) -> Vec<String> {
    let batches = file.scan().collect().unwrap();
    let entries = batches[0].column(0).as_any_dictionary().values().as_string::<i32>();
    entries.iter().map(|entry| entry.unwrap().to_owned()).collect()
}

fn labels(count: usize) -> Vec<String> {
    (0..count).rev().map(|number| format!("user-{number:08}")).collect()
}

#[test]
fn an_ordered_dictionary_is_kept_whole_past_every_limit() {
    let labels = labels(5000);
    let batch = categories(&[5, 3, 1, 5], &labels, true);
    let tight = Options::default().dictionary_bytes(100).page_rows(1).row_group_bytes(1000);
    for options in [tight.clone(), tight.clone().dictionary(false), tight.encoding(Encoding::Plain)]
    {
        let file = write(&batch, &options);
        assert_eq!(entries(&file), labels);
        assert_eq!(file.footer().row_groups().len(), 1);
        assert_eq!(read(&file), batch);
    }
}

#[test]
fn an_unordered_dictionary_keeps_only_what_rows_hold_in_its_order() {
    let batch = categories(&[3, 0, 3, 1], &["small", "large", "secret", "medium"], false);
    let batch = batch.slice(0, 3);
    let options = Options::default().compression(Compression::NONE).page_rows(1);
    let bytes = try_write(std::slice::from_ref(&batch), &options).unwrap();
    assert!(!bytes.windows(5).any(|window| window == b"secre" || window == b"large"));
    assert_eq!(entries(&ParquetFile::from_bytes(bytes).unwrap()), ["small", "medium"]);

    let file = write(&batch, &options.unused_categories(true));
    assert_eq!(entries(&file), ["small", "large", "secret", "medium"]);
}

#[test]
fn the_key_under_a_null_names_no_entry() {
    let keys = Int32Array::new(vec![1, 0].into(), Some(vec![false, true].into()));
    let array = DictionaryArray::new(keys, Arc::new(StringArray::from(vec!["kept", "secret"])));
    assert_eq!(entries(&write(&column(array), &Options::default())), ["kept"]);
}

#[test]
fn a_dictionary_column_keeps_to_encodings_that_pyarrow_reads_into_one() {
    let keys: Vec<i32> = (0..5000).collect();
    let batch = categories(&keys, &labels(5000), false);
    let small = Options::default().dictionary_bytes(100).page_rows(500);
    for options in [small.clone().compatible(false), small.encoding(Encoding::DeltaByteArray)] {
        let file = write(&batch, &options);
        assert_eq!(
            chunk(&file).encodings,
            [Encoding::Plain, Encoding::RleDictionary, Encoding::Rle]
        );
        assert_eq!(read(&file), batch);
    }

    // An encoding that is named for the column itself wins, and the type gives way.
    let own = ColumnOptions::default().encoding(Encoding::DeltaByteArray);
    let file = write(&batch, &Options::default().column("x", own));
    assert_eq!(read(&file).column(0).data_type(), &DataType::Utf8);
}

#[test]
fn keys_stay_narrow_unless_a_chunk_outgrows_them() {
    let batch = |first: usize| {
        let entries = StringArray::from_iter_values((first..first + 100).map(|n| n.to_string()));
        column(DictionaryArray::new(Int8Array::from_iter_values(0..100), Arc::new(entries)))
    };
    let keys = |batches: &[RecordBatch], options: &Options| {
        let file = ParquetFile::from_bytes(try_write(batches, options).unwrap()).unwrap();
        match file.scan().schema().unwrap().field(0).data_type() {
            DataType::Dictionary(keys, _) => (**keys).clone(),
            other => panic!("{other}"),
        }
    };
    for options in [Options::default(), Options::default().dictionary(false)] {
        assert_eq!(keys(&[batch(0), batch(0)], &options), DataType::Int8);
        assert_eq!(keys(&[batch(0), batch(100)], &options), DataType::Int32);
        assert_eq!(keys(&[batch(0), batch(100)], &options.row_group_rows(100)), DataType::Int8);
    }
}

#[test]
fn long_values_that_repeat_are_stored_once() {
    let mut random = lamella_exam::Random::new(1);
    let values: Vec<_> = (0..100).map(|_| random.bytes(30_000)).collect();
    let batch = column(BinaryArray::from_iter_values((0..600).map(|row| &values[row % 100])));
    let in_pieces: Vec<_> = (0..60).map(|piece| batch.slice(10 * piece, 10)).collect();
    for batches in [std::slice::from_ref(&batch), &in_pieces] {
        let bytes = try_write(batches, &Options::default()).unwrap();
        assert!(bytes.len() < 3_050_000, "{}", bytes.len());
        assert_eq!(read(&ParquetFile::from_bytes(bytes).unwrap()), batch);
    }
}
