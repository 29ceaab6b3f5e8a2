use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::types::Int32Type;
use arrow_array::*;
use arrow_buffer::{IntervalDayTime, IntervalMonthDayNano};
use arrow_schema::{DataType, Field, FieldRef, Schema};
use lamella::{ParquetFile, StringLayout};
use lamella_exam::Random;
use lamella_writer::{Encoding, Options, PageVersion, Writer};

use crate::{arrays, column, read, try_write, write};

fn random_options(random: &mut Random) -> Options {
    use Encoding::*;
    let codec = ["none", "snappy", "zstd", "zstd", "lz4"][random.below(5)];
    let options = Options::default()
        .compression(codec.parse().unwrap())
        .page_version([PageVersion::V1, PageVersion::V2][random.below(2)])
        .compatible(random.one_in(2))
        .page_rows([7, 100, 5000][random.below(3)])
        .page_bytes([50, 1000, 1 << 20][random.below(3)])
        .dictionary_bytes([40, 1 << 20][random.below(2)])
        .row_group_rows([250, 5000][random.below(2)]);
    let encodings = [
        Plain,
        RleDictionary,
        RleDictionary,
        Rle,
        DeltaBinaryPacked,
        DeltaLengthByteArray,
        DeltaByteArray,
        ByteStreamSplit,
        Alp,
    ];
    encodings.get(random.below(14)).into_iter().fold(options, |options, &it| options.encoding(it))
}

fn survives(random: &mut Random, field: FieldRef) {
    let schema = Arc::new(Schema::new([field.clone()]));
    let batches = [0, 1, 300, 77].map(|len| {
        RecordBatch::try_new(schema.clone(), vec![arrays::array(random, &field, len)]).unwrap()
    });
    let options = random_options(random);
    let file = ParquetFile::from_bytes(try_write(&batches, &options).unwrap()).unwrap();
    let found = read(&file);
    let mut start = 0;
    assert_eq!((found.schema(), found.num_rows()), (schema, 378));
    for batch in batches {
        let found = found.column(0).slice(start, batch.num_rows());
        // Arrow's own comparison of list views is unreliable, so nested values are compared as text.
        match field.data_type().is_nested() {
            true => assert_eq!(text(&found), text(batch.column(0)), "{field} {options:?}"),
            false => assert_eq!(&found, batch.column(0), "{field} {options:?}"),
        }
        start += batch.num_rows();
    }
}

pub fn text(array: &dyn Array) -> Vec<String> {
    let options = arrow_cast::display::FormatOptions::new().with_null("NULL");
    let formatter = arrow_cast::display::ArrayFormatter::try_new(array, &options).unwrap();
    (0..array.len()).map(|row| formatter.value(row).to_string()).collect()
}

#[test]
fn every_flat_type_with_any_options() {
    let mut random = Random::new(1);
    for data_type in arrays::flat_types() {
        for round in 0..20 {
            let is_nullable = data_type.is_null() || round % 4 > 0;
            survives(&mut random, Field::new("x", data_type.clone(), is_nullable).into());
        }
    }
}

#[test]
fn any_nesting_with_any_options() {
    let mut random = Random::new(2);
    for round in 0..150 {
        let field = arrays::field(&mut random, "x", 1 + round % 3);
        survives(&mut random, field);
    }
}

#[test]
fn threads_change_no_byte() {
    let mut random = Random::new(3);
    let fields: Vec<_> = arrays::flat_types()
        .into_iter()
        .enumerate()
        .map(|(n, it)| Field::new(n.to_string(), it, true))
        .collect();
    let columns = fields.iter().map(|field| arrays::array(&mut random, field, 5000)).collect();
    let batch = [RecordBatch::try_new(Schema::new(fields).into(), columns).unwrap()];
    let [one, four] =
        [1, 4].map(|threads| try_write(&batch, &Options::default().threads(threads)).unwrap());
    assert!(one == four);
    assert_eq!(read(&ParquetFile::from_bytes(four).unwrap()), batch[0]);
}

#[test]
fn threads_that_share_one_column_change_no_byte() {
    // Text that shrinks, then noise that does not, then text again.
    let mut random = Random::new(8);
    let values = (0..3000).map(|row| match row {
        1000..2000 => random.bytes(1000),
        _ => format!("{row:01000}").into_bytes(),
    });
    let batch = [column(BinaryArray::from_iter_values(values))];
    for version in [PageVersion::V1, PageVersion::V2] {
        let options = Options::default().page_bytes(50_000).page_version(version);
        let alone = try_write(&batch, &options.clone().threads(1)).unwrap();
        let shared = try_write(&batch, &options.threads(3)).unwrap();
        assert!(alone == shared);
        assert_eq!(read(&ParquetFile::from_bytes(shared).unwrap()), batch[0]);
    }
}

#[test]
fn pages_that_wait_across_small_batches_move_no_row_group() {
    let values = (0..6000_u64).map(|row| format!("{:0300}", row * row * 7919));
    let whole = column(BinaryArray::from_iter_values(values));
    let batches: Vec<_> = (0..300).map(|number| whole.slice(number * 20, 20)).collect();
    let options = Options::default().page_bytes(10_000).row_group_bytes(30_000).dictionary(false);
    let alone = try_write(&batches, &options.clone().threads(1)).unwrap();
    let shared = try_write(&batches, &options.threads(3)).unwrap();
    assert!(alone == shared);
    let file = ParquetFile::from_bytes(shared).unwrap();
    assert!(file.footer().row_groups().len() > 1);
    assert_eq!(read(&file), whole);
}

#[test]
fn types_that_parquet_lacks_keep_their_values() {
    let stored_as = |batch: RecordBatch, expected| {
        assert_eq!(read(&write(&batch, &Options::default())), expected)
    };
    stored_as(
        column(TimestampSecondArray::from(vec![-5])),
        column(TimestampMillisecondArray::from(vec![-5000])),
    );
    stored_as(
        column(Time32SecondArray::from(vec![5])),
        column(Time32MillisecondArray::from(vec![5000])),
    );
    stored_as(column(Date64Array::from(vec![-86_400_000])), column(Date32Array::from(vec![-1])));
    let interval = |months, days, nanos| {
        column(IntervalMonthDayNanoArray::from(vec![IntervalMonthDayNano::new(
            months, days, nanos,
        )]))
    };
    stored_as(column(IntervalYearMonthArray::from(vec![14])), interval(14, 0, 0));
    stored_as(
        column(IntervalDayTimeArray::from(vec![IntervalDayTime::new(2, 3)])),
        interval(0, 2, 3_000_000),
    );
    stored_as(interval(1, 2, 4_000_000_000_000_000), interval(1, 2, 4_000_000_000_000_000));

    let numbers = Int64Array::from(vec![Some(7), None]);
    let runs = RunArray::<Int32Type>::try_new(&vec![2, 3].into(), &numbers).unwrap();
    stored_as(column(runs.slice(1, 2)), column(numbers.clone()));
    let keys = Int8Array::from(vec![Some(1), None, Some(0)]);
    stored_as(
        column(DictionaryArray::new(keys, Arc::new(numbers))),
        column(Int64Array::from(vec![None, None, Some(7)])),
    );
}

#[test]
fn a_batch_may_differ_in_layout_from_the_schema() {
    let expected = column(StringArray::from(vec!["a", "b", "c"]));
    let mut bytes = Vec::new();
    let mut writer = Writer::new(&mut bytes, expected.schema(), &Options::default()).unwrap();
    writer.write(&column(StringViewArray::from(vec!["a"]))).unwrap();
    writer.write(&column(DictionaryArray::<Int32Type>::from_iter(["b"]))).unwrap();
    writer.write(&column(LargeStringArray::from(vec!["c"]))).unwrap();
    writer.finish().unwrap();
    assert_eq!(read(&ParquetFile::from_bytes(bytes).unwrap()), expected);
}

#[test]
fn ids_annotations_and_metadata_survive() {
    let with = |field: Field, entries: &[(&str, &str)]| {
        field.with_metadata(
            entries.iter().map(|&(k, v)| (k.to_owned(), v.to_owned())).collect::<HashMap<_, _>>(),
        )
    };
    let extension = |field, name, details| {
        with(field, &[("ARROW:extension:name", name), ("ARROW:extension:metadata", details)])
    };
    let bytes = |name| Field::new(name, DataType::Binary, false);
    let uri = vec![Field::new("uri", DataType::Utf8, true)];
    let fields = vec![
        with(
            Field::new("kind", DataType::Utf8, true),
            &[("PARQUET:field_id", "7"), ("PARQUET:logical_type", "ENUM")],
        ),
        with(Field::new_struct("file", uri, true), &[("PARQUET:logical_type", "FILE")]),
        extension(Field::new("id", DataType::FixedSizeBinary(16), true), "arrow.uuid", ""),
        extension(
            Field::new_struct("any", vec![bytes("metadata"), bytes("value")], true),
            "arrow.parquet.variant",
            "",
        ),
        extension(bytes("shape"), "geoarrow.wkb", r#"{"crs":"EPSG:3857"}"#),
        extension(bytes("route"), "geoarrow.wkb", r#"{"crs":"OGC:CRS84","edges":"karney"}"#),
    ];
    let schema = Arc::new(
        Schema::new(fields)
            .with_metadata(HashMap::from([("site".to_owned(), "Palmer".to_owned())])),
    );
    let file = write(&RecordBatch::new_empty(schema.clone()), &Options::default());
    assert_eq!(file.scan().strings(StringLayout::Stored).schema().unwrap(), schema);
    assert_eq!(
        (file.footer().key_value("site"), file.footer().row_groups().len()),
        (Some(&b"Palmer"[..]), 0)
    );
    let text = file.footer().schema().to_string();
    for expected in
        ["ENUM", "= 7", "FILE", "UUID", "VARIANT", "GEOMETRY", "EPSG:3857", "GEOGRAPHY", "KARNEY"]
    {
        assert!(text.contains(expected), "{expected} in {text}");
    }
}
