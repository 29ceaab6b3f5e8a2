use std::ops::Range;

use arrow_array::types::Int32Type;
use arrow_array::*;
use arrow_schema::{DataType, Field, Schema};
use lamella::metadata::{ColumnOrder, Thrift};
use lamella::{Bytes, ParquetFile};
use lamella_bloom_filter::BloomFilter;
use lamella_page_index::{BoundaryOrder, ColumnIndex};
use lamella_writer::{Options, Statistics};

use crate::{chunk, column, write};

/// The chunk's bounds, which must not depend on the dictionary nor on where pages end.
fn bounds(array: impl Array + 'static) -> Option<(Vec<u8>, Vec<u8>)> {
    let batch = column(array);
    let [first, rest @ ..] =
        [(false, 100), (true, 100), (false, 1), (true, 1)].map(|(dictionary, rows)| {
            let file = write(&batch, &Options::default().dictionary(dictionary).page_rows(rows));
            let statistics = chunk(&file).statistics.unwrap();
            statistics.min_value.map(Vec::from).zip(statistics.max_value.map(Vec::from))
        });
    assert!(rest.iter().all(|other| *other == first), "{first:?} {rest:?}");
    first
}

fn pair(min: impl AsRef<[u8]>, max: impl AsRef<[u8]>) -> Option<(Vec<u8>, Vec<u8>)> {
    Some((min.as_ref().into(), max.as_ref().into()))
}

fn part(file: &ParquetFile, offset: Option<i64>, len: Option<i32>) -> Option<Bytes> {
    let range: Range<u64> = offset? as u64..offset? as u64 + len? as u64;
    Some(file.source().read(range).unwrap())
}

fn column_index(file: &ParquetFile) -> Option<Bytes> {
    let chunk = file.footer().column_chunk(0, 0).unwrap();
    part(file, chunk.column_index_offset, chunk.column_index_length)
}

#[test]
fn numbers_sort_by_their_logical_type() {
    assert_eq!(bounds(Int8Array::from(vec![3, -1])), pair([255; 4], [3, 0, 0, 0]));
    assert_eq!(bounds(UInt8Array::from(vec![255, 3])), pair([3, 0, 0, 0], [255, 0, 0, 0]));
    assert_eq!(bounds(UInt64Array::from(vec![u64::MAX, 0])), pair([0; 8], [255; 8]));
    assert_eq!(bounds(BooleanArray::from(vec![Some(true), None])), pair([1], [1]));
    let decimals = Decimal128Array::from(vec![1, -1, -2, 0]);
    assert_eq!(bounds(decimals), pair((-2i128).to_be_bytes(), 1i128.to_be_bytes()));
    assert_eq!(bounds(IntervalYearMonthArray::from(vec![1])), None);
    let halves = Float16Array::from([1.0, -2.0, -1.0].map(half::f16::from_f32).to_vec());
    assert_eq!(bounds(halves), pair([0, 0xC0], [0, 0x3C]));
}

#[test]
fn values_under_nulls_do_not_count() {
    let numbers = Int32Array::new(
        vec![-9, 1, 99, 2, 50].into(),
        Some(vec![true, true, false, true, true].into()),
    );
    assert_eq!(bounds(numbers.slice(1, 3)), pair([1, 0, 0, 0], [2, 0, 0, 0]));
    let unused = DictionaryArray::new(
        Int8Array::from(vec![1]),
        std::sync::Arc::new(StringArray::from(vec!["a", "b", "c"])),
    );
    assert_eq!(bounds(unused), pair("b", "b"));
}

#[test]
fn floats_admit_both_zeros_and_count_their_nans() {
    let floats = |values: &[f64]| Float64Array::from(values.to_vec());
    assert_eq!(bounds(floats(&[0.0])), pair((-0f64).to_le_bytes(), [0; 8]));
    assert_eq!(
        bounds(floats(&[f64::NAN, 3.0, -f64::NAN])),
        pair(3f64.to_le_bytes(), 3f64.to_le_bytes())
    );
    assert_eq!(bounds(floats(&[f64::NAN])), None);

    let batch = column(floats(&[0.0, f64::NAN]));
    let options = Options::default().page_rows(1);
    let file = write(&batch, &options);
    assert_eq!((chunk(&file).statistics.unwrap().nan_count, column_index(&file)), (Some(1), None));

    let file = write(&batch, &options.total_order(true));
    assert_eq!(
        file.footer().decode().unwrap().column_orders.unwrap(),
        [ColumnOrder::Ieee754TotalOrder]
    );
    let statistics = chunk(&file).statistics.unwrap();
    assert_eq!([statistics.min_value, statistics.max_value], [Some(&[0; 8][..]); 2]);
    let index = column_index(&file).unwrap();
    let index = ColumnIndex::parse(&index).unwrap().0;
    assert_eq!(
        (index.min_values[1], index.nan_counts),
        (&f64::NAN.to_le_bytes()[..], Some(vec![0, 1]))
    );
}

#[test]
fn long_bounds_are_cut_and_still_hold() {
    let text = |value: String| bounds(StringArray::from(vec![value]));
    let a = |len| "a".repeat(len);
    assert_eq!(text(a(64)), pair(a(64), a(64)));
    assert_eq!(text(a(63) + "é"), pair(a(63), a(62) + "b"));
    assert_eq!(text(a(61) + "\u{D7FF}z"), pair(a(61) + "\u{D7FF}", a(61) + "\u{E000}"));
    assert_eq!(
        text("\u{10FFFF}".repeat(17)),
        pair("\u{10FFFF}".repeat(16), "\u{10FFFF}".repeat(17))
    );
    let bytes = [&[1][..], &[255; 70]].concat();
    assert_eq!(bounds(BinaryArray::from_vec(vec![&bytes])), pair(&bytes[..64], [2]));
    assert_eq!(bounds(BinaryArray::from_vec(vec![b"a\0", b"a", b"a\0\0"])), pair("a", "a\0\0"));

    let file = write(&column(StringArray::from(vec![a(1), a(65)])), &Options::default());
    let statistics = chunk(&file).statistics.unwrap();
    assert_eq!(
        (statistics.is_min_value_exact, statistics.is_max_value_exact),
        (Some(true), Some(false))
    );
}

#[test]
fn the_page_index_and_the_sizes_describe_each_page() {
    let lists = [Some(vec![Some(1), None]), None, Some(vec![]), None, Some(vec![Some(2), Some(3)])];
    let batch = column(ListArray::from_iter_primitive::<Int32Type, _, _>(lists));
    let file = write(&batch, &Options::default().page_rows(2));
    let index = column_index(&file).unwrap();
    let index = ColumnIndex::parse(&index).unwrap().0;
    assert_eq!(
        (index.null_pages, index.null_counts),
        (vec![false, true, false], Some(vec![2, 2, 0]))
    );
    assert_eq!(index.boundary_order, BoundaryOrder::Ascending);
    let sizes = chunk(&file).size_statistics.unwrap();
    assert_eq!(sizes.repetition_level_histogram.unwrap(), [5, 2]);
    assert_eq!(sizes.definition_level_histogram.unwrap(), [2, 1, 1, 3]);

    let words = column(StringArray::from(vec![Some("ab"), None, Some("ab"), Some("cde")]));
    for dictionary in [false, true] {
        let file = write(&words, &Options::default().dictionary(dictionary).page_rows(2));
        assert_eq!(chunk(&file).size_statistics.unwrap().unencoded_byte_array_data_bytes, Some(7));
    }
    let file = write(&words, &Options::default().statistics(Statistics::None));
    assert_eq!((chunk(&file).statistics, column_index(&file)), (None, None));
}

#[test]
fn a_bloom_filter_fits_its_values_and_misses_none_after_a_fallback() {
    let options =
        Options::default().bloom_filter(0.01).dictionary(true).dictionary_bytes(800).page_rows(500);
    for (distinct, size) in [(10, 32), (5000, 8192)] {
        let file = write(
            &column(Int64Array::from_iter_values((0..20_000).map(|n| n % distinct))),
            &options,
        );
        let bytes = part(&file, chunk(&file).bloom_filter_offset, chunk(&file).bloom_filter_length)
            .unwrap();
        let filter = BloomFilter::parse(&bytes).unwrap();
        assert_eq!(filter.bitset().len(), size);
        assert!((0..distinct).all(|n| filter.may_contain(&n.to_le_bytes())));
    }
}

#[test]
fn geometries_get_a_box_and_no_bounds() {
    let numbers = |at: &[f64]| at.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>();
    let point = [&[1, 1, 0, 0, 0][..], &numbers(&[3.0, -4.0])].concat();
    let line_z =
        [&[1, 0xEA, 3, 0, 0, 2, 0, 0, 0][..], &numbers(&[1.0, 2.0, 9.0, f64::NAN, 5.0, 8.0])]
            .concat();
    let collection = [&[0, 0, 0, 0, 7, 0, 0, 0, 1][..], &point].concat();
    let metadata = std::collections::HashMap::from([(
        "ARROW:extension:name".to_owned(),
        "geoarrow.wkb".to_owned(),
    )]);
    let schema = std::sync::Arc::new(Schema::new(vec![
        Field::new("x", DataType::Binary, true).with_metadata(metadata),
    ]));
    let written = |shapes: Vec<&[u8]>| {
        let shapes = column(BinaryArray::from_vec(shapes)).columns().to_vec();
        write(&RecordBatch::try_new(schema.clone(), shapes).unwrap(), &Options::default())
    };
    let file = written(vec![&line_z, &collection]);
    let statistics = chunk(&file).geospatial_statistics.unwrap();
    let found = statistics.bbox.unwrap();
    assert_eq!([found.xmin, found.xmax, found.ymin, found.ymax], [1.0, 3.0, -4.0, 5.0]);
    assert_eq!((found.zmin, found.zmax, found.mmin), (Some(8.0), Some(9.0), None));
    assert_eq!(statistics.geospatial_types.unwrap(), [7, 1002]);
    assert_eq!(chunk(&file).statistics.unwrap().min_value, None);
    assert_eq!(chunk(&written(vec![&point, &point[..9]])).geospatial_statistics, None);
}

#[test]
fn the_bounds_of_json_are_whole_documents_or_absent() {
    let field = Field::new("x", DataType::Utf8, true)
        .with_metadata([("ARROW:extension:name", "arrow.json")]);
    let schema = std::sync::Arc::new(Schema::new(vec![field]));
    let written = |documents: Vec<&str>| {
        let documents = column(StringArray::from(documents)).columns().to_vec();
        let batch = RecordBatch::try_new(schema.clone(), documents).unwrap();
        write(&batch, &Options::default().page_rows(1))
    };
    let long = format!("{:?}", "a".repeat(100));
    let file = written(vec![&long]);
    assert_eq!(chunk(&file).statistics.unwrap().max_value, Some(long.as_bytes()));

    let file = written(vec![&long, &format!("{:?}", "b".repeat(5000))]);
    assert_eq!(chunk(&file).statistics.unwrap().max_value, None);
    assert_eq!(column_index(&file), None);
}

#[test]
fn a_bloom_filter_can_be_sized_in_advance() {
    let options = Options::default().bloom_filter(0.01).bloom_filter_values(5000);
    let file = write(&column(Int64Array::from(vec![1])), &options);
    assert!((8192..8224).contains(&chunk(&file).bloom_filter_length.unwrap()));
}
