//! Copying row groups without decoding them.

use std::sync::Arc;

use arrow_array::*;
use arrow_select::concat::concat_batches;
use lamella::metadata::{FileMetaData, Thrift};
use lamella::{Bytes, ParquetFile};
use lamella_bloom_filter::BloomFilter;
use lamella_page_index::OffsetIndex;
use lamella_writer::{Compression, Error, Options, StoredRowGroup, Writer};

use crate::{chunk, column, read, try_write, write};

fn table(first: i64) -> RecordBatch {
    let names = (0..1000).map(|row| ["Adelie", "Gentoo"][row % 2]);
    RecordBatch::try_from_iter([
        ("id", Arc::new(Int64Array::from_iter_values(first..first + 1000)) as ArrayRef),
        ("name", Arc::new(StringArray::from_iter_values(names))),
    ])
    .unwrap()
}

fn append(writer: &mut Writer<Vec<u8>>, file: &ParquetFile, group: &StoredRowGroup<'_>) {
    writer.append_row_group(group, |range| file.source().read(range)).unwrap();
}

fn finished(writer: Writer<Vec<u8>>) -> ParquetFile {
    ParquetFile::from_bytes(writer.into_inner().unwrap()).unwrap()
}

fn part(file: &ParquetFile, offset: Option<i64>, length: Option<i32>) -> Bytes {
    let start = offset.unwrap() as u64;
    file.source().read(start..start + length.unwrap() as u64).unwrap()
}

#[test]
fn a_copy_keeps_its_pages_indexes_filters_and_order() {
    let options = Options::default().compression(Compression::SNAPPY).page_rows(100);
    let source = write(&table(1000), &options.bloom_filter(0.01).sorted_by(["id"]));
    let mut writer = Writer::new(Vec::new(), table(0).schema(), &Options::default()).unwrap();
    writer.write(&table(0)).unwrap();
    append(&mut writer, &source, &StoredRowGroup::new(source.footer(), 0));
    writer.write(&table(2000)).unwrap();
    let file = finished(writer);

    let expected = concat_batches(&table(0).schema(), &[0, 1000, 2000].map(table)).unwrap();
    assert_eq!(read(&file), expected);
    let old_group = source.footer().decode_row_group(0).unwrap();
    let new_group = file.footer().decode_row_group(1).unwrap();
    assert_eq!(new_group.sorting_columns, old_group.sorting_columns);
    for (old, new) in old_group.columns.iter().zip(&new_group.columns) {
        let range = new.location().unwrap().range;
        let old_pages = source.source().read(old.location().unwrap().range).unwrap();
        assert_eq!(file.source().read(range.clone()).unwrap(), old_pages);
        assert_eq!(
            part(&file, new.column_index_offset, new.column_index_length),
            part(&source, old.column_index_offset, old.column_index_length)
        );
        let index = part(&file, new.offset_index_offset, new.offset_index_length);
        assert_eq!(OffsetIndex::parse(&index).unwrap().0.pages(range, 1000).unwrap().len(), 10);
    }
    let id = new_group.columns[0].meta_data.as_ref().unwrap();
    let filter = part(&file, id.bloom_filter_offset, id.bloom_filter_length);
    assert!(BloomFilter::parse(&filter).unwrap().may_contain(&1500i64.to_le_bytes()));
    assert_eq!(id.statistics.unwrap().min_value, Some(&1000i64.to_le_bytes()[..]));
}

#[test]
fn columns_can_be_added_to_a_copy() {
    let source = write(&table(0).project(&[0]).unwrap(), &Options::default());
    let mut writer = Writer::new(Vec::new(), table(0).schema(), &Options::default()).unwrap();
    let group = StoredRowGroup::new(source.footer(), 0);
    assert!(matches!(writer.can_append(&group), Err(Error::CannotAppend(_))));
    append(&mut writer, &source, &group.with_columns(vec![table(0).column(1).clone()]));
    assert_eq!(read(&finished(writer)), table(0));
}

#[test]
fn pages_that_would_mean_something_else_are_refused_and_the_writer_goes_on() {
    let batch = column(DurationSecondArray::from(vec![1]));
    let mut writer = Writer::new(Vec::new(), batch.schema(), &Options::default()).unwrap();
    for other in [
        column(DurationMillisecondArray::from(vec![1])),
        column(Int64Array::from(vec![1])),
        column(Int32Array::from(vec![1])),
        RecordBatch::try_from_iter([("x", batch.column(0).clone())]).unwrap(),
    ] {
        let source = write(&other, &Options::default());
        let group = StoredRowGroup::new(source.footer(), 0);
        let outcome = writer.append_row_group(&group, |_| unreachable!());
        assert!(matches!(outcome, Err(Error::CannotAppend(_))), "{other:?}");
    }
    writer.write(&batch).unwrap();
    assert_eq!(read(&finished(writer)), batch);
}

#[test]
fn statistics_that_readers_doubt_for_their_writer_are_not_passed_on() {
    let batch = table(0).project(&[1]).unwrap();
    let bytes = try_write(std::slice::from_ref(&batch), &Options::default()).unwrap();
    let ours = ParquetFile::from_bytes(bytes.clone()).unwrap();
    let mut relabelled = bytes[..ours.footer_range().start as usize].to_vec();
    let created_by = Some("parquet-cpp-arrow version 5.0.0".into());
    let footer = FileMetaData { created_by, ..ours.footer().decode().unwrap() };
    footer.write_footer(&mut relabelled).unwrap();
    let source = ParquetFile::from_bytes(relabelled).unwrap();

    let mut writer = Writer::new(Vec::new(), batch.schema(), &Options::default()).unwrap();
    append(&mut writer, &source, &StoredRowGroup::new(source.footer(), 0));
    let file = finished(writer);
    assert_eq!(chunk(&file).statistics.unwrap().min_value, None);
    assert_eq!(file.footer().column_chunk(0, 0).unwrap().column_index_offset, None);
    assert_eq!(read(&file), batch);
}
