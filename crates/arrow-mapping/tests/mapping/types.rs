use arrow_schema::{DataType as A, Field, IntervalUnit, TimeUnit::*};
use lamella_arrow_mapping::*;
use lamella_file_metadata::{
    ColumnChunk, ColumnMetaData, FileMetaData, Footer, KeyValue, Thrift, thrift::RowGroup,
};
use lamella_schema::{
    GeographyType, GeometryType, LogicalType as L, PhysicalType::*, Repetition::*,
    SchemaElement as E, TimeUnit as Unit,
};

use crate::schema;

fn field(element: E<'_>) -> Field {
    to_arrow(&schema(1, [element]), None, None, &Options::default())
        .unwrap()
        .schema
        .field(0)
        .clone()
}

#[test]
fn each_annotation_has_its_type() {
    let leaf = |of| E::leaf("a", Required, of);
    let fixed = |n| E::fixed("a", Required, n);
    for (element, logical, expected) in [
        (leaf(ByteArray), L::Enum, A::Utf8View),
        (leaf(ByteArray), L::Bson, A::BinaryView),
        (leaf(Int32), L::integer(8, false), A::UInt8),
        (leaf(Int32), L::Date, A::Date32),
        (leaf(Int32), L::Null, A::Null),
        (leaf(Int32), L::time(Unit::Millis, true), A::Time32(Millisecond)),
        (leaf(Int64), L::timestamp(Unit::Micros, false), A::Timestamp(Microsecond, None)),
        (
            leaf(Int64),
            L::timestamp(Unit::Nanos, true),
            A::Timestamp(Nanosecond, Some("UTC".into())),
        ),
        (leaf(Int64), L::Unknown(99), A::Int64),
        (leaf(Double), L::String, A::Float64),
        (leaf(Int64), L::decimal(3, 1), A::Decimal128(3, 1)),
        (fixed(16), L::decimal(38, 0), A::Decimal128(38, 0)),
        (fixed(20), L::decimal(20, 2), A::Decimal256(20, 2)),
        (leaf(ByteArray), L::decimal(39, 2), A::Decimal256(39, 2)),
        (fixed(33), L::decimal(77, 0), A::FixedSizeBinary(33)),
        (fixed(2), L::Float16, A::Float16),
        (fixed(12), L::Interval, A::Interval(IntervalUnit::MonthDayNano)),
    ] {
        assert_eq!(field(element.annotated(logical)).data_type(), &expected);
    }
}

#[test]
fn extension_types_and_field_ids() {
    let bytes = |logical| field(E::leaf("a", Required, ByteArray).annotated(logical));
    assert_eq!(bytes(L::Json).extension_type_name(), Some("arrow.json"));
    let uuid = field(E { field_id: Some(4), ..E::fixed("a", Required, 16).annotated(L::Uuid) });
    assert_eq!(uuid.extension_type_name(), Some("arrow.uuid"));
    assert_eq!(uuid.metadata()[FIELD_ID_KEY], "4");
    assert_eq!(
        bytes(L::Geography(GeographyType::default())).extension_type_metadata(),
        Some(r#"{"crs":"OGC:CRS84","crs_type":"authority_code","edges":"spherical"}"#)
    );

    let group = E::group("v", Optional, 2).annotated(L::Variant(Default::default()));
    let part = |name| E::leaf(name, Required, ByteArray);
    let variant = schema(1, [group, part("metadata"), part("value")]);
    let map = |columns| to_arrow(&variant, None, columns, &Options::default()).unwrap().schema;
    assert_eq!(map(None).field(0).extension_type_name(), Some("arrow.parquet.variant"));
    assert_eq!(map(Some(&[0])).field(0).extension_type_name(), None);
}

#[test]
fn a_footer_adds_metadata_shared_crses_and_sparks_unit() {
    let geometry = L::Geometry(GeometryType { crs: Some("projjson:k".into()) });
    let schema = schema(
        2,
        [E::leaf("t", Required, Int96), E::leaf("g", Required, ByteArray).annotated(geometry)],
    );
    let entries: [(&[u8], &[u8]); 4] = [
        (b"org.apache.spark.version", b"3"),
        (b"k", b"{\"id\":1}"),
        (b"raw", b"\xFF"),
        (b"ARROW:schema", b"?"),
    ];
    let metadata = FileMetaData {
        schema: schema.elements().collect(),
        key_value_metadata: Some(
            entries.map(|(key, value)| KeyValue { key, value: Some(value) }).into(),
        ),
        ..Default::default()
    };
    let footer = Footer::parse(metadata.to_bytes().into()).unwrap();
    let arrow = from_footer(&footer, None, &Options::default()).unwrap().schema;
    assert_eq!(arrow.metadata().keys().collect::<Vec<_>>(), ["k", "org.apache.spark.version"]);
    assert_eq!(arrow.field(0).data_type(), &A::Timestamp(Microsecond, None));
    assert_eq!(
        arrow.field(1).extension_type_metadata(),
        Some(r#"{"crs":{"id":1},"crs_type":"projjson"}"#)
    );

    let seconds = Options { int96: Some(Second), ..Options::default() };
    let arrow = from_footer(&footer, None, &seconds).unwrap().schema;
    assert_eq!(arrow.field(0).data_type(), &A::Timestamp(Second, None));
    assert_eq!(field(E::leaf("t", Required, Int96)).data_type(), &A::Timestamp(Nanosecond, None));
}

#[test]
fn a_byte_array_decimal_widens_to_hold_its_bounds() {
    let schema = schema(1, [E::leaf("a", Required, ByteArray).annotated(L::decimal(30, 2))]);
    for (bound, expected) in
        [(&[1; 16][..], A::Decimal128(30, 2)), (&[1; 30], A::Decimal256(30, 2))]
    {
        let mut meta = ColumnMetaData::default();
        meta.statistics.get_or_insert_default().max = Some(bound);
        let columns = vec![ColumnChunk { meta_data: Some(meta), ..Default::default() }];
        let row_groups = vec![RowGroup { columns, ..Default::default() }];
        let metadata =
            FileMetaData { schema: schema.elements().collect(), row_groups, ..Default::default() };
        let footer = Footer::parse(metadata.to_bytes().into()).unwrap();
        let arrow = from_footer(&footer, None, &Options::default()).unwrap().schema;
        assert_eq!(arrow.field(0).data_type(), &expected);
    }
}
