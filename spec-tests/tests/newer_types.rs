//! Variant, FILE and 96-bit timestamps, through the writer, the reader and filters.

use std::sync::Arc;

use anyhow::Result;
use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, TimestampMicrosecondType};
use arrow_array::*;
use arrow_schema::{Field, Schema, TimeUnit};
use lamella::file_reference::{self, Content};
use lamella::schema::{self, LogicalType};
use lamella::{Bytes, Footer, ParquetFile, Scan, col, variant};
use lamella_writer::{Options, Statistics, Writer};

fn write(field: Field, array: ArrayRef) -> Result<Bytes> {
    let batch = RecordBatch::try_new(Schema::new(vec![field]).into(), vec![array])?;
    let mut bytes = Vec::new();
    let options = Options::default().statistics(Statistics::Chunk).bloom_filter(0.01);
    let mut writer = Writer::new(&mut bytes, batch.schema(), &options)?;
    writer.write(&batch)?;
    writer.finish()?;
    Ok(bytes.into())
}

fn column(scan: Scan) -> Result<ArrayRef> {
    Ok(scan.collect()?[0].column(0).clone())
}

fn group(parts: Vec<(&str, ArrayRef)>, valid: &[bool]) -> ArrayRef {
    let (fields, arrays, _) = StructArray::try_from(parts).unwrap().into_parts();
    Arc::new(StructArray::new(fields, arrays, Some(valid.into())))
}

fn variant_field(array: &ArrayRef) -> Field {
    Field::new("v", array.data_type().clone(), true)
        .with_metadata([("ARROW:extension:name", variant::EXTENSION_NAME)])
}

#[test]
fn a_shredded_variant_is_written_filtered_and_put_together() -> Result<()> {
    let null: &[u8] = &[0];
    let other: &[u8] = &[2, 1, 0, 0, 1, 4];
    let count = group(
        vec![
            ("value", Arc::new(BinaryArray::from(vec![None, Some(null), None, None, None]))),
            ("typed_value", Arc::new(Int64Array::from(vec![Some(7), None, None, None, None]))),
        ],
        &[true; 5],
    );
    let stored = group(
        vec![
            ("metadata", Arc::new(BinaryArray::from_iter_values([b"\x01\x02\x00\x01\x02zn"; 5]))),
            (
                "value",
                Arc::new(BinaryArray::from(vec![Some(other), None, None, Some(b"\x05x"), None])),
            ),
            ("typed_value", group(vec![("n", count)], &[true, true, true, false, false])),
        ],
        &[true, true, true, true, false],
    );
    let expected =
        [Some(r#"{"n":7,"z":true}"#), Some(r#"{"n":null}"#), Some("{}"), Some(r#""x""#), None];

    let file = ParquetFile::from_bytes(write(variant_field(&stored), stored)?)?;
    assert!(file.footer().schema().to_string().contains("VARIANT"));
    assert!(variant::to_json(&column(file.scan())?)?.iter().eq(expected));
    let seven = file.scan().filter("v.typed_value.n.typed_value = 7".parse()?);
    assert!(variant::to_json(&column(seven)?)?.iter().eq([expected[0]]));

    let whole: ArrayRef = Arc::new(variant::unshred(&column(file.scan())?)?);
    let file = ParquetFile::from_bytes(write(variant_field(&whole), whole)?)?;
    assert!(variant::to_json(&column(file.scan())?)?.iter().eq(expected));
    Ok(())
}

#[test]
fn a_required_variant_in_a_null_struct_is_no_error() -> Result<()> {
    let part = |bytes: &[u8]| Arc::new(BinaryArray::from_iter_values([bytes; 2])) as ArrayRef;
    let inner = group(vec![("metadata", part(&[1, 0, 0])), ("value", part(&[4]))], &[true; 2]);
    let fields = vec![variant_field(&inner).with_nullable(false)];
    let outer = StructArray::new(fields.into(), vec![inner], Some(vec![false, true].into()));
    let bytes = write(Field::new("s", outer.data_type().clone(), true), Arc::new(outer))?;
    let outer = column(ParquetFile::from_bytes(bytes)?.scan())?;
    assert!(variant::to_json(outer.as_struct().column(0))?.iter().eq([None, Some("true")]));
    Ok(())
}

/// Gives the first field of a file the annotation that another writer would have.
fn annotated(
    bytes: &Bytes,
    logical_type: LogicalType,
    bounds: Option<[&[u8]; 2]>,
) -> Result<ParquetFile> {
    let footer = Footer::from_file_bytes(bytes)?;
    let mut metadata = footer.decode()?;
    metadata.schema[1] = metadata.schema[1].clone().annotated(logical_type);
    metadata.key_value_metadata = None;
    let chunk = metadata.row_groups[0].columns[0].meta_data.as_mut().unwrap();
    if let (Some([min, max]), Some(statistics)) = (bounds, &mut chunk.statistics) {
        statistics.min_value = Some(min);
        statistics.max_value = Some(max);
    }
    let mut bytes = bytes.to_vec();
    metadata.write_footer(&mut bytes)?;
    Ok(ParquetFile::from_bytes(bytes)?)
}

fn wide_timestamps(unit: schema::TimeUnit, ascending: &[i128]) -> Result<ParquetFile> {
    let stored: Vec<_> = ascending.iter().map(|ticks| ticks.to_le_bytes()[..12].to_vec()).collect();
    let array = FixedSizeBinaryArray::try_from_iter(stored.iter())?;
    let bytes = write(Field::new("t", array.data_type().clone(), false), Arc::new(array))?;
    annotated(
        &bytes,
        LogicalType::timestamp(unit, true),
        Some([&stored[0], &stored[stored.len() - 1]]),
    )
}

#[test]
fn timestamps_of_twelve_bytes_span_the_years_1_to_9999() -> Result<()> {
    let nanos = [-62_135_596_800_000_000_000, -1, 0, 253_402_300_799_999_999_999];
    let micros = nanos.map(|nanos: i128| nanos.div_euclid(1000) as i64);
    let as_micros = |scan| -> Result<Vec<i64>> {
        Ok(column(scan)?.as_primitive::<TimestampMicrosecondType>().values().to_vec())
    };

    let file = wide_timestamps(schema::TimeUnit::Nanos, &nanos)?;
    assert_eq!(column(file.scan())?.as_primitive::<Decimal128Type>().values(), &nanos);
    assert_eq!(column(file.scan().filter(col("t").gt(1)))?.len(), 1);
    assert_eq!(column(file.scan().filter(col("t").eq(0)))?.len(), 1);
    let coarse = file.scan().int96_unit(TimeUnit::Microsecond);
    assert_eq!(as_micros(coarse.clone())?, micros);
    assert_eq!(as_micros(coarse.filter("t < '1000-01-01'".parse()?))?, micros[..1]);
    assert!(file.scan().int96_unit(TimeUnit::Nanosecond).collect().is_err());

    let file = wide_timestamps(schema::TimeUnit::Micros, &micros.map(i128::from))?;
    assert_eq!(as_micros(file.scan())?, micros);
    assert_eq!(as_micros(file.scan().filter("t > '9000-01-01'".parse()?))?, micros[3..]);
    Ok(())
}

#[test]
fn a_file_reference_resolves_and_keeps_its_annotation() -> Result<()> {
    use file_reference::Error::{Field as Invalid, NoSize, Nothing};
    let external = |offset, size| Ok(Some(Content::External { uri: "a", offset, size }));
    let cases = [
        (Some(&b"hi"[..]), Some("a"), None, None, Ok(Some(Content::Inline(b"hi")))),
        (None, Some("a"), None, None, external(0, None)),
        (None, Some("a"), None, Some(5), external(0, Some(5))),
        (None, Some("a"), Some(2), Some(5), external(2, Some(5))),
        (None, Some("a"), Some(2), None, Err(NoSize)),
        (None, Some("a"), Some(-2), Some(5), Err(Invalid("offset"))),
        // This once meant a part of the Parquet file itself.
        (None, None, Some(2), Some(5), Err(Nothing)),
    ];
    let stored = group(
        vec![
            ("inline", Arc::new(BinaryArray::from_iter(cases.map(|case| case.0)))),
            ("uri", Arc::new(StringArray::from_iter(cases.map(|case| case.1)))),
            ("offset", Arc::new(Int64Array::from_iter(cases.map(|case| case.2)))),
            ("size", Arc::new(Int64Array::from_iter(cases.map(|case| case.3)))),
        ],
        &[true; 7],
    );
    let bytes = write(Field::new("f", stored.data_type().clone(), true), stored)?;
    let file = annotated(&bytes, LogicalType::File, None)?;
    let read = column(file.scan())?;
    for (row, case) in cases.iter().enumerate() {
        assert_eq!(file_reference::resolve(read.as_struct(), row), case.4);
    }
    let again = ParquetFile::from_bytes(write(file.arrow_schema()?.field(0).clone(), read)?)?;
    assert!(again.footer().schema().to_string().contains("(FILE)"));
    Ok(())
}
