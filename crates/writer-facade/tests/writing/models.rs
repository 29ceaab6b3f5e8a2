//! A new file that follows an existing one.

use std::sync::Arc;

use arrow_array::*;
use arrow_schema::{DataType, Field, Schema};
use lamella::ParquetFile;
use lamella::metadata::keys;
use lamella_writer::{Codec, ColumnOptions, Compression, Options, Writer};

use crate::{read, try_write, write};

fn table() -> RecordBatch {
    let prices = Decimal128Array::from(vec![5, 4, 3, 2]).with_precision_and_scale(5, 2).unwrap();
    RecordBatch::try_from_iter([
        ("price", Arc::new(prices) as ArrayRef),
        ("id", Arc::new(Int64Array::from(vec![1, 2, 3, 4]))),
        ("at", Arc::new(TimestampMicrosecondArray::from(vec![0; 4]))),
    ])
    .unwrap()
}

fn model() -> ParquetFile {
    let id = ColumnOptions::default().compression(Compression::NONE).bloom_filter(0.1);
    let options = Options::default()
        .compression(Compression::SNAPPY)
        .int96_timestamps(true)
        .decimals_as_integers(false)
        .sorted_by(["id"])
        .column("id", id);
    write(&table(), &options)
}

/// Each column's codec, and whether it has a Bloom filter.
fn chunks(file: &ParquetFile) -> Vec<(Codec, bool)> {
    let chunks = file.footer().decode_row_group(0).unwrap().columns.into_iter();
    let chunks = chunks.map(|chunk| chunk.meta_data.unwrap());
    chunks.map(|it| (it.codec.try_into().unwrap(), it.bloom_filter_offset.is_some())).collect()
}

/// The first sort key of each row group.
fn first_keys(file: &ParquetFile) -> Vec<Option<i32>> {
    let groups = file.footer().decode().unwrap().row_groups.into_iter();
    groups.map(|group| Some(group.sorting_columns?[0].column_idx)).collect()
}

#[test]
fn codecs_filters_types_and_order_are_kept() {
    let model = model();
    let file = write(&read(&model), &Options::default().like(model.footer()));
    assert_eq!(file.footer().schema(), model.footer().schema());
    assert_eq!(chunks(&file), chunks(&model));
    assert_eq!(first_keys(&file), [Some(1)]);
    assert_eq!(read(&file), table());
}

#[test]
fn columns_are_matched_by_name_and_other_options_win() {
    let batch = table().project(&[1, 2]).unwrap();
    let options = Options::default().compression(Compression::ZSTD).int96_timestamps(false);
    let file = write(&batch, &options.like(model().footer()));
    assert_eq!(chunks(&file), [(Codec::Zstd, true), (Codec::Zstd, false)]);
    assert!(!file.footer().schema().to_string().to_uppercase().contains("INT96"));
    assert_eq!(first_keys(&file), [Some(0)]);
}

#[test]
fn an_order_is_declared_only_in_the_row_groups_where_it_holds() {
    let options = Options::default().like(model().footer()).row_group_rows(3);
    let file = ParquetFile::from_bytes(try_write(&[table(), table()], &options).unwrap()).unwrap();
    assert_eq!(first_keys(&file), [Some(1), None, Some(1)]);
}

#[test]
fn a_type_that_only_another_library_restores_stays_in_the_arrow_schema() {
    let numbers = DataType::Dictionary(DataType::Int8.into(), DataType::Int64.into());
    let hint = lamella_arrow_mapping::to_hint(&Schema::new(vec![Field::new("id", numbers, false)]));
    let batch = table().project(&[1]).unwrap();
    let mut writer = Writer::new(Vec::new(), batch.schema(), &Options::default()).unwrap();
    writer.set_key_value(keys::ARROW_SCHEMA, hint.clone());
    writer.write(&batch).unwrap();
    let model = ParquetFile::from_bytes(writer.into_inner().unwrap()).unwrap();

    let file = write(&read(&model), &Options::default().like(model.footer()));
    assert_eq!(file.footer().key_value(keys::ARROW_SCHEMA), Some(hint.as_bytes()));
}
