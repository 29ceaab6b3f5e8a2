//! Footers as writers really make them.

use lamella_file_metadata::thrift::{CompressionCodec, RowGroup};
use lamella_file_metadata::*;
use lamella_schema::{PhysicalType, Repetition::Required, SchemaElement};

fn group(num_rows: i64, data: i64, dictionary: Option<i64>) -> RowGroup<'static> {
    let meta = ColumnMetaData {
        codec: CompressionCodec::Snappy,
        num_values: num_rows,
        total_compressed_size: 50,
        data_page_offset: data,
        dictionary_page_offset: dictionary,
        bloom_filter_length: Some(0x2A),
        ..Default::default()
    };
    // Neither `file_offset` nor the empty `encodings` may steer anything.
    let chunk = ColumnChunk { file_offset: -9, meta_data: Some(meta), ..Default::default() };
    RowGroup { columns: vec![chunk], num_rows, file_offset: Some(1), ..Default::default() }
}

fn metadata(row_groups: Vec<RowGroup<'static>>) -> FileMetaData<'static> {
    let leaf = SchemaElement::leaf("a", Required, PhysicalType::Float);
    let schema = vec![SchemaElement::group("m", Required, 1), leaf];
    FileMetaData { version: 1, schema, row_groups, ..Default::default() }
}

fn parse(metadata: &FileMetaData<'_>) -> Result<Footer, Error> {
    Footer::parse(metadata.to_bytes().into())
}

#[test]
fn skimming_finds_what_decoding_does() {
    let metadata = metadata((0..300).map(|n| group(n % 70, n * n * 9, Some(n % 3 * 4))).collect());
    let footer = parse(&metadata).unwrap();
    assert_eq!(footer.decode().as_ref(), Ok(&metadata));
    for (n, group) in metadata.row_groups.iter().enumerate() {
        assert_eq!(footer.decode_row_group(n).as_ref(), Ok(group));
        assert_eq!(footer.chunk_location(n, 0), group.columns[0].location());
    }
    assert!(matches!(footer.chunk_location(300, 0), Err(Error::NoSuchRowGroup { .. })));
    assert!(matches!(footer.chunk_location(0, 1), Err(Error::NoSuchColumn { .. })));
}

#[test]
fn rows_are_summed_over_groups_that_may_be_empty() {
    let groups = vec![group(6, 4, None), RowGroup::default(), group(2, 54, None)];
    let footer = parse(&metadata(groups)).unwrap();
    let rows: Vec<_> = footer.row_groups().iter().map(|g| (g.first_row, g.num_rows)).collect();
    assert_eq!((footer.num_rows(), rows), (8, vec![(0, 6), (6, 0), (6, 2)]));
}

#[test]
fn a_chunk_starts_at_its_dictionary_only_if_that_offset_makes_sense() {
    for (data, dictionary, start) in
        [(30, Some(4), 4), (30, None, 30), (30, Some(0), 30), (30, Some(40), 30), (0, Some(4), 4)]
    {
        let footer = parse(&metadata(vec![group(1, data, dictionary)])).unwrap();
        assert_eq!(footer.chunk_location(0, 0).unwrap().range, start..start + 50);
    }
}

#[test]
fn a_list_in_place_of_the_bloom_filter_length_is_skipped() {
    let mut bytes = metadata(vec![group(1, 4, None)]).to_bytes();
    let at = bytes.windows(2).position(|pair| pair == [0x65, 0x54]).unwrap();
    bytes.splice(at..at + 2, [0x69, 0x1C, 0x15, 2, 0]);
    let footer = Footer::parse(bytes.into()).unwrap();
    assert_eq!(footer.column_chunk(0, 0).unwrap().meta_data.unwrap().bloom_filter_length, None);
    assert_eq!(footer.chunk_location(0, 0).unwrap().range, 4..54);
}

#[test]
fn unknown_orders_and_any_key_values_survive() {
    let mut metadata = metadata(vec![]);
    metadata.column_orders = Some(vec![ColumnOrder::Unknown(9)]);
    metadata.key_value_metadata = Some(vec![
        KeyValue { key: b"\xFF", value: Some(b"\xFE") },
        KeyValue { key: b"org.apache.spark.legacyDateTime", value: None },
        KeyValue { key: b"org.apache.spark.version", value: Some(b"3.0.0") },
        KeyValue { key: b"writer.time.zone", value: Some(b"CET") },
    ]);
    let footer = parse(&metadata).unwrap();
    assert_eq!(footer.column_order(0), Some(ColumnOrder::Unknown(9)));
    assert_eq!(footer.key_value(b"\xFF"), Some(&b"\xFE"[..]));
    assert_eq!(footer.key_value(keys::SPARK_LEGACY_DATE_TIME), Some(&[][..]));
    assert_eq!(footer.key_value(keys::WRITER_TIME_ZONE), Some(&b"CET"[..]));
    assert!(footer.is_from_spark() && footer.created_by().is_none());
}

#[test]
fn writers_are_known_by_their_whole_name_and_version() {
    // Chunk size, version 2 compression, delta prefix, zero CRC.
    for (text, application, version, quirks) in [
        ("parquet-mr", "parquet-mr", None, [1, 0, 1, 0]),
        ("", "", None, [1, 0, 1, 0]),
        ("parquet-mr version 1.2.8 (build a)", "parquet-mr", Some([1, 2, 8]), [1, 0, 1, 0]),
        ("parquet-mr version 1.8.0-SNAPSHOT", "parquet-mr", Some([1, 8, 0]), [0, 0, 1, 0]),
        ("parquet-mr version 1.8.0 (build a)", "parquet-mr", Some([1, 8, 0]), [0; 4]),
        ("parquet-mr-trino version 1", "parquet-mr-trino", Some([1, 0, 0]), [0; 4]),
        ("parquet-cpp version 1.5.1-SNAPSHOT", "parquet-cpp", Some([1, 5, 1]), [0, 1, 0, 0]),
        ("parquet-cpp-velox", "parquet-cpp-velox", None, [0; 4]),
        ("DuckDB version v1.3.0 (build a)", "DuckDB", Some([1, 3, 0]), [0; 4]),
        ("Polars (python) version 2.2.0 (build a)", "Polars", Some([2, 2, 0]), [0; 4]),
        ("Parquet.jl 0.6.0", "Parquet.jl", Some([0, 6, 0]), [0, 0, 0, 1]),
    ] {
        let writer = Writer::parse(text);
        assert_eq!((writer.application(), writer.version()), (application, version));
        let found = [
            writer.understates_chunk_size(),
            writer.compresses_every_v2_page(),
            writer.carries_delta_prefix_across_pages(),
            writer.writes_zero_crc(),
        ];
        assert_eq!(found.map(u8::from), quirks, "{text}");
    }
}

#[test]
fn a_file_without_a_footer_is_called_what_it_is() {
    let locate = |file: &[u8]| Footer::locate(file, file.len() as u64).unwrap_err();
    assert_eq!(locate(b""), Error::Empty);
    assert_eq!(locate(b"PAR1"), Error::CutOff);
    assert_eq!(locate(b"a,b\n1,2\n"), Error::NotParquet { looks_like: None });
    assert_eq!(
        locate(b"ARROW1").to_string(),
        "not a Parquet file: it looks like an Arrow IPC file"
    );
    assert_eq!(locate(b"PARE.\x01\0\0\0PARE"), Error::Encrypted { length: 1 });
    assert_eq!(locate(b"PAR1\x09\0\0\0PAR1"), Error::FooterLength { length: 9, file_len: 12 });
    assert_eq!(Footer::locate(b"12345678", 99).unwrap_err().given_head(b"PAR1"), Error::CutOff);
}

#[test]
fn impossible_counts_are_errors() {
    let error = |groups| parse(&metadata(groups)).and_then(|f| f.chunk_location(0, 0)).unwrap_err();
    assert!(matches!(error(vec![group(-1, 4, None)]), Error::RowCount { .. }));
    assert!(matches!(error(vec![group(i64::MAX, 4, None); 2]), Error::RowCount { .. }));
    assert!(matches!(error(vec![group(1, -4, None)]), Error::Negative { .. }));
    let bare = RowGroup { num_rows: 1, ..Default::default() };
    assert!(matches!(error(vec![bare]), Error::ChunkCount { .. }));
}

#[test]
fn a_footer_with_any_bit_flipped_is_refused_or_usable() {
    let bytes = metadata(vec![group(3, 30, Some(4)); 2]).to_bytes();
    for bit in 0..8 * bytes.len() {
        let mut bytes = bytes.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        let Ok(footer) = Footer::parse(bytes.into()) else { continue };
        assert!(footer.schema().to_string().starts_with("message"));
        assert!(footer.chunk_location(1, 0).ok().is_none_or(|at| at.range.start <= at.range.end));
    }
}
