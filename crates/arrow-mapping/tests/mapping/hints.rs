use arrow_ipc::writer::StreamWriter;
use arrow_schema::{DataType as A, Field, TimeUnit::*};
use base64::prelude::{BASE64_STANDARD, Engine};
use lamella_arrow_mapping::{Options, StringLayout, to_arrow};
use lamella_schema::{
    LogicalType as L, PhysicalType::*, Repetition::*, Schema, SchemaElement as E, TimeUnit as Unit,
};

use crate::schema;

fn message(fields: Vec<Field>) -> Vec<u8> {
    StreamWriter::try_new(vec![], &arrow_schema::Schema::new(fields)).unwrap().into_inner().unwrap()
}

fn read(schema: &Schema, message: &[u8], strings: StringLayout) -> Field {
    let hint = BASE64_STANDARD.encode(message);
    let options = Options { strings, ..Options::default() };
    to_arrow(schema, Some(hint.as_bytes()), None, &options).unwrap().schema.field(0).clone()
}

fn hinted(schema: &Schema, hint: A, strings: StringLayout) -> A {
    read(schema, &message(vec![Field::new("a", hint, true)]), strings).data_type().clone()
}

fn dictionary(keys: A, values: A) -> A {
    A::Dictionary(keys.into(), values.into())
}

#[test]
fn the_file_decides_what_numbers_mean() {
    let leaf = |of| E::leaf("a", Optional, of);
    let paris = |unit| A::Timestamp(unit, Some("Europe/Paris".into()));
    for (element, hint, expected) in [
        (
            leaf(Int64).annotated(L::timestamp(Unit::Millis, true)),
            paris(Second),
            paris(Millisecond),
        ),
        (leaf(Int32).annotated(L::Date), A::Date64, A::Date32),
        (
            leaf(Int32).annotated(L::time(Unit::Millis, true)),
            A::Time32(Second),
            A::Time32(Millisecond),
        ),
        (leaf(Int64), paris(Second), paris(Second)),
        (leaf(Int64), A::Date64, A::Date64),
        (leaf(Int64), A::Duration(Second), A::Duration(Second)),
        (leaf(Int96), paris(Millisecond), paris(Millisecond)),
        (leaf(Int32), A::Duration(Second), A::Int32),
        (leaf(Int32).annotated(L::decimal(5, 2)), A::Decimal32(9, 4), A::Decimal32(5, 2)),
        (leaf(ByteArray).annotated(L::decimal(20, 2)), A::Decimal64(9, 2), A::Decimal128(20, 2)),
    ] {
        assert_eq!(hinted(&schema(1, [element]), hint, StringLayout::View), expected);
    }
}

#[test]
fn options_decide_string_layouts_and_dictionary_keys_keep_their_width() {
    let text = schema(1, [E::leaf("a", Optional, ByteArray).annotated(L::String)]);
    let usual = dictionary(A::Int32, A::Utf8);
    for (hint, layout, expected) in [
        (A::LargeUtf8, StringLayout::View, A::Utf8View),
        (A::LargeUtf8, StringLayout::Offsets, A::Utf8),
        (A::LargeUtf8, StringLayout::Stored, A::LargeUtf8),
        (A::Utf8, StringLayout::Bytes, A::BinaryView),
        (A::Utf8View, StringLayout::Dictionary, usual.clone()),
        (dictionary(A::Int8, A::Utf8), StringLayout::View, dictionary(A::Int8, A::Utf8)),
        (usual, StringLayout::Bytes, dictionary(A::Int32, A::Binary)),
        (
            dictionary(A::Int64, A::LargeUtf8),
            StringLayout::View,
            dictionary(A::Int64, A::LargeUtf8),
        ),
    ] {
        assert_eq!(hinted(&text, hint, layout), expected);
    }
}

#[test]
fn list_children_match_by_position() {
    let list = E::group("a", Optional, 1).annotated(L::List);
    let schema =
        schema(1, [list, E::group("list", Repeated, 1), E::leaf("element", Optional, Int64)]);
    let layouts: [fn(_) -> A; 4] =
        [A::LargeList, A::ListView, A::LargeListView, |e| A::FixedSizeList(e, 3)];
    for layout in layouts {
        let of = |name| layout(Field::new(name, A::Duration(Second), true).into());
        assert_eq!(hinted(&schema, of("item"), StringLayout::View), of("element"));
    }
}

#[test]
fn a_hint_is_read_with_any_prefix_and_ignored_if_it_does_not_fit() {
    let schema = schema(1, [E::leaf("a", Optional, Int64)]);
    let date = |name| Field::new(name, A::Date64, true);
    let data_type = |message: &[u8]| read(&schema, message, StringLayout::View).data_type().clone();
    let good = message(vec![date("a")]);
    for start in [0, 4, 8] {
        assert_eq!(data_type(&good[start..]), A::Date64);
    }
    assert_eq!(data_type(&message(vec![date("a"), date("b")])), A::Int64);
    assert_eq!(data_type(&message(vec![date("renamed")])), A::Int64);
    assert_eq!(data_type(&good[..20]), A::Int64);
    for bit in 0..8 * good.len() {
        let mut damaged = good.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert_eq!(data_type(&damaged).primitive_width(), Some(8));
    }
}

#[test]
fn an_extension_type_needs_its_storage_type() {
    let metadata = [("ARROW:extension:name", "pandas.period"), ("note", "kept")];
    let hint = message(vec![Field::new("a", A::Int64, true).with_metadata(metadata)]);
    for (stored, name) in [(Int64, Some("pandas.period")), (Double, None)] {
        let field = read(&schema(1, [E::leaf("a", Optional, stored)]), &hint, StringLayout::View);
        assert_eq!(
            (field.extension_type_name(), field.metadata()["note"].as_str()),
            (name, "kept")
        );
    }
}

#[test]
fn every_type_that_a_bare_column_can_have_is_read_from_the_hint() {
    let zone = || Some("Asia/Tokyo".into());
    let int32 = [A::Date32, A::Time32(Second), A::Time32(Millisecond), A::UInt32];
    let mut int64 = vec![A::Date64, A::Time64(Microsecond), A::Time64(Nanosecond), A::UInt64];
    for unit in [Second, Millisecond, Microsecond, Nanosecond] {
        int64.extend([A::Timestamp(unit, None), A::Timestamp(unit, zone()), A::Duration(unit)]);
    }
    let mut bytes =
        vec![A::Utf8, A::LargeUtf8, A::Utf8View, A::Binary, A::LargeBinary, A::BinaryView];
    bytes.extend([A::UInt8, A::Int16, A::UInt64].map(|keys| dictionary(keys, A::Utf8)));
    for (stored, types) in [(Int32, &int32[..]), (Int64, &int64), (ByteArray, &bytes)] {
        let schema = schema(1, [E::leaf("a", Optional, stored)]);
        for hint in types {
            assert_eq!(&hinted(&schema, hint.clone(), StringLayout::Stored), hint);
        }
    }
}
