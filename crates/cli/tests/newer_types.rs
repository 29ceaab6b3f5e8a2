//! Variant, geometry and 96-bit timestamps as text.

mod common;

use std::sync::Arc;

use arrow_array::*;
use arrow_buffer::OffsetBuffer;
use arrow_schema::{Field, Schema};

fn field(array: &dyn Array, extension: &str) -> Field {
    Field::new("x", array.data_type().clone(), true)
        .with_metadata([("ARROW:extension:name", extension)])
}

/// What `cat` prints of a file with this one column.
fn cat(field: Field, array: ArrayRef, format: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("x.parquet");
    let batch = RecordBatch::try_new(Schema::new(vec![field]).into(), vec![array]).unwrap();
    lamella_writer::write(&path, &[batch]).unwrap();
    common::stdout(&["cat", path.to_str().unwrap(), "--format", format])
}

#[test]
fn a_variant_is_json_alone_in_a_struct_and_in_a_list() {
    let part = |values: [&[u8]; 2]| Arc::new(BinaryArray::from_iter_values(values)) as ArrayRef;
    let parts = vec![
        ("metadata", part([b"\x01\x01\x00\x01a"; 2])),
        ("value", part([&[2, 1, 0, 0, 1, 4], &[12, 7]])),
    ];
    let values = Arc::new(StructArray::try_from(parts).unwrap());
    let element = field(&*values, "arrow.parquet.variant");
    assert_eq!(cat(element.clone(), values.clone(), "csv"), "x\n\"{\"\"a\"\":true}\"\n7\n");

    let fields = vec![element.clone().with_nullable(false)].into();
    let group =
        Arc::new(StructArray::new(fields, vec![values.clone()], Some(vec![false, true].into())));
    let outer = Field::new("s", group.data_type().clone(), true);
    assert_eq!(cat(outer, group, "jsonl"), "{\"s\":null}\n{\"s\":{\"x\":7}}\n");

    let list =
        Arc::new(ListArray::new(element.into(), OffsetBuffer::from_lengths([2]), values, None));
    let outer = Field::new("x", list.data_type().clone(), true);
    assert_eq!(cat(outer, list, "jsonl"), "{\"x\":[{\"a\":true},7]}\n");
}

#[test]
fn a_geometry_is_wkt_and_what_is_not_one_is_hexadecimal() {
    let wkb = |kind: u32, body: &[u8]| [&[1], &kind.to_le_bytes()[..], body].concat();
    let point = |kind, axes: &[f64]| {
        wkb(kind, &axes.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>())
    };
    let two_points = [vec![2, 0, 0, 0], point(1, &[f64::NAN; 2]), point(1, &[1.0, 2.0])].concat();
    let values =
        [point(1001, &[30.0, -0.5, 1e300]), wkb(4, &two_points), wkb(3, &[0; 4]), vec![1, 9]];
    let values = Arc::new(BinaryArray::from_iter_values(values));
    assert_eq!(
        cat(field(&*values, "geoarrow.wkb"), values, "csv"),
        "x\nPOINT Z (30 -0.5 1e+300)\n\"MULTIPOINT (EMPTY, (1 2))\"\nPOLYGON EMPTY\n0109\n"
    );
}

#[test]
fn decimal_seconds_are_a_timestamp() {
    let nanos =
        Decimal128Array::from(vec![-62_135_596_800_000_000_000, 253_402_300_799_999_999_999]);
    let values = Arc::new(nanos.with_precision_and_scale(29, 9).unwrap());
    assert_eq!(
        cat(field(&*values, "lamella.timestamp"), values, "csv"),
        "x\n0001-01-01T00:00:00\n9999-12-31T23:59:59.999999999\n"
    );
}
