//! The options that choose among Parquet's forms of an Arrow type.

use std::sync::Arc;

use arrow_array::types::Int32Type;
use arrow_array::*;
use arrow_schema::{DataType, Field, Schema, TimeUnit};
use lamella::ParquetFile;
use lamella::schema::PhysicalType;
use lamella_writer::{Encoding, FormatVersion, Options, SortingColumn, Writer};

use crate::{chunk, column, read, try_write, write};

#[test]
fn int96_holds_every_unit_on_both_sides_of_the_epoch() {
    let options = Options::default().int96_timestamps(true).dictionary(false);
    for batch in [
        column(TimestampSecondArray::from(vec![Some(-1), None, Some(253_402_300_799)])),
        column(TimestampMicrosecondArray::from(vec![-86_400_000_001, 0]).with_timezone("UTC")),
        column(TimestampNanosecondArray::from(vec![i64::MIN, i64::MAX])),
    ] {
        let file = write(&batch, &options);
        assert_eq!(chunk(&file).physical_type, PhysicalType::Int96);
        assert_eq!(chunk(&file).statistics.unwrap().min_value, None);
        assert_eq!(read(&file), batch);
    }
}

#[test]
fn a_coarser_unit_loses_digits_only_if_allowed() {
    let millis = Options::default().timestamp_unit(TimeUnit::Millisecond);
    let exact = column(TimestampNanosecondArray::from(vec![-2_000_000]));
    assert_eq!(read(&write(&exact, &millis)), column(TimestampMillisecondArray::from(vec![-2])));

    let inexact = column(TimestampNanosecondArray::from(vec![2_900_000]));
    let error = try_write(std::slice::from_ref(&inexact), &millis).unwrap_err();
    assert!(error.to_string().contains("would lose data"), "{error}");
    let file = write(&inexact, &millis.truncate_timestamps(true));
    assert_eq!(read(&file), column(TimestampMillisecondArray::from(vec![2])));
}

#[test]
fn an_old_format_version_keeps_to_its_types() {
    let version = |version| Options::default().format_version(version).dictionary(true);
    let unsigned = column(UInt32Array::from(vec![u32::MAX]));
    let file = write(&unsigned, &version(FormatVersion::V1_0));
    assert_eq!(read(&file), column(Int64Array::from(vec![i64::from(u32::MAX)])));
    assert_eq!(chunk(&file).encodings, [Encoding::PlainDictionary, Encoding::Rle]);
    assert_eq!(file.footer().version(), 1);

    let nanos = column(TimestampNanosecondArray::from(vec![3000]));
    let file = write(&nanos, &version(FormatVersion::V2_4));
    assert_eq!(read(&file), column(TimestampMicrosecondArray::from(vec![3])));
    assert_eq!(file.footer().version(), 2);
    assert_eq!(read(&write(&nanos, &version(FormatVersion::V2_6))), nanos);
}

#[test]
fn small_decimals_can_be_fixed_bytes() {
    let options = Options::default().decimals_as_integers(false);
    let narrow = Decimal32Array::from(vec![-99, 99]).with_precision_and_scale(2, 1).unwrap();
    let wide = Decimal128Array::from(vec![-12_345, 1]).with_precision_and_scale(5, 1).unwrap();
    for (batch, width) in [(column(narrow), 1), (column(wide), 3)] {
        let file = write(&batch, &options);
        assert_eq!(file.footer().schema().column(0).type_length(), width);
        assert_eq!(read(&file), batch);
    }
}

#[test]
fn a_list_element_can_keep_its_arrow_name() {
    let batch = column(ListArray::from_iter_primitive::<Int32Type, _, _>([Some([Some(1)])]));
    let path = |options| write(&batch, &options).footer().schema().column(0).path().join(".");
    assert_eq!(path(Options::default()), "x.list.element");
    assert_eq!(path(Options::default().standard_list_names(false)), "x.list.item");
}

#[test]
fn a_list_of_another_size_than_the_schema_says_is_refused() {
    let pair = DataType::new_fixed_size_list(DataType::Int32, 2, true);
    let schema = Schema::new(vec![Field::new("x", pair, true)]);
    let mut writer = Writer::new(Vec::new(), schema.into(), &Options::default()).unwrap();
    let lists = |lists| column(ListArray::from_iter_primitive::<Int32Type, _, _>(lists));
    writer.write(&lists(vec![Some(vec![Some(1), None]), None])).unwrap();
    let error = writer.write(&lists(vec![Some(vec![Some(1)])])).unwrap_err();
    assert!(error.to_string().contains("each has 2"), "{error}");
}

#[test]
fn the_footer_can_do_without_the_arrow_schema() {
    let field = Field::new("x", DataType::Int32, true);
    let schema = Arc::new(Schema::new(vec![field]).with_metadata([("site", "Palmer")]));
    let options = Options::default().store_arrow_schema(false);
    let file = write(&RecordBatch::new_empty(schema), &options);
    assert_eq!(file.footer().decode().unwrap().key_value_metadata, None);
}

#[test]
fn an_unchecked_order_and_an_empty_row_group_are_written_on_request() {
    let key = SortingColumn { column_idx: 0, descending: true, nulls_first: false };
    let batch = column(Int32Array::from(vec![1, 2]));
    let options = Options::default().sorting_columns(vec![key]);
    let mut writer = Writer::new(Vec::new(), batch.schema(), &options).unwrap();
    for _ in 0..2 {
        writer.write(&batch).unwrap();
        writer.end_row_group().unwrap();
        writer.end_row_group_even_if_empty().unwrap();
    }
    let file = ParquetFile::from_bytes(writer.into_inner().unwrap()).unwrap();
    let groups = file.footer().decode().unwrap().row_groups;
    assert_eq!(groups.iter().map(|group| group.num_rows).collect::<Vec<_>>(), [2, 0, 2, 0]);
    assert_eq!(groups[0].sorting_columns, Some(vec![key]));
    assert_eq!(read(&file), column(Int32Array::from(vec![1, 2, 1, 2])));
}
