//! Which bounds and counts of a column of bytes are believed.

use lamella_file_metadata::{ColumnMetaData, ColumnOrder, FileMetaData, Footer, Thrift};
use lamella_page_header::Statistics;
use lamella_schema::{PhysicalType, Repetition, SchemaElement};
use lamella_statistics::{ColumnTrust, Doubt};

const SOUND_WRITER: &str = "parquet-mr version 1.15.0";

fn trust(writer: &str, order: Option<ColumnOrder>) -> ColumnTrust {
    let root = SchemaElement { num_children: Some(1), ..Default::default() };
    let leaf = SchemaElement::leaf("x", Repetition::Optional, PhysicalType::ByteArray);
    let metadata = FileMetaData {
        schema: vec![root, leaf],
        created_by: Some(writer.into()),
        column_orders: order.map(|order| vec![order]),
        ..Default::default()
    };
    ColumnTrust::new(&Footer::parse(metadata.to_bytes().into()).unwrap(), 0)
}

#[test]
fn equal_deprecated_bounds_count_unless_the_writer_put_a_length_before_them() {
    let chunk = ColumnMetaData::default();
    let zeros = Some(&[0_u8; 4][..]);
    let stated = Statistics { min: zeros, max: zeros, ..Default::default() };
    assert_eq!(trust(SOUND_WRITER, None).bounds(&chunk, &stated), Ok([zeros, zeros]));
    assert_eq!(
        trust("parquet-go version latest", None).bounds(&chunk, &stated),
        Err(Doubt::Writer)
    );
}

#[test]
fn bounds_need_a_known_order_and_must_follow_it() {
    let chunk = ColumnMetaData::default();
    let low = Some(&b"a"[..]);
    let high = Some(&b"\xff"[..]);
    let ascending = Statistics { min_value: low, max_value: high, ..Default::default() };
    let reversed = Statistics { min_value: high, max_value: low, ..Default::default() };

    let ordered = trust(SOUND_WRITER, Some(ColumnOrder::TypeOrder));
    assert_eq!(ordered.bounds(&chunk, &ascending), Ok([low, high]));
    assert_eq!(ordered.bounds(&chunk, &reversed), Err(Doubt::Impossible));
    assert_eq!(ordered.bounds(&chunk, &Statistics::default()), Err(Doubt::Absent));
    assert_eq!(trust(SOUND_WRITER, None).bounds(&chunk, &ascending), Err(Doubt::UnknownOrder));
}

#[test]
fn a_null_count_must_be_possible_and_from_a_sound_writer() {
    let chunk = ColumnMetaData::default();
    let believed = |writer, count| {
        let stated = Statistics { null_count: Some(count), ..Default::default() };
        trust(writer, None).null_count(&chunk, &stated, 10)
    };
    assert_eq!(believed(SOUND_WRITER, 10), Some(10));
    assert_eq!(believed(SOUND_WRITER, 11), None);
    assert_eq!(believed(SOUND_WRITER, -1), None);
    assert_eq!(believed("Polars", 10), None);
}
