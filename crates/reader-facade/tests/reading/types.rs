//! Stored values that need converting or checking.

use arrow_schema::TimeUnit;
use lamella::StringLayout;
use lamella::metadata::{KeyValue, keys};
use lamella::page::Encoding::{self, Plain};
use lamella::schema::Repetition::{Optional, Required};
use lamella::schema::{LogicalType, PhysicalType, SchemaElement};

use crate::build::{File, Page, int32, ints, levels, string, strings};
use crate::{failure, rows};

fn column(leaf: SchemaElement<'static>, count: i32, values: Vec<u8>) -> File {
    File::new([leaf]).group(count.into(), &[&[Page::v1(count, Plain, &[], values)]])
}

#[test]
fn int96_takes_the_unit_that_holds_it_or_says_so() {
    let last_day = [&1_000_i64.to_le_bytes()[..], &5_373_484_i32.to_le_bytes()].concat();
    let mut file = column(SchemaElement::leaf("t", Required, PhysicalType::Int96), 1, last_day);
    assert!(failure(file.scan().int96_unit(TimeUnit::Nanosecond)).contains("int96_unit"));
    assert_eq!(rows(file.scan()), ["9999-12-31T00:00:00.000001"]);
    let streamed = file.scan().filter(lamella::col("t").gt("9999-01-01")).batches().unwrap();
    assert_eq!(streamed.map(|batch| batch.unwrap().num_rows()).sum::<usize>(), 1);
    assert_eq!(rows(file.scan().int96_unit(TimeUnit::Second)), ["9999-12-31T00:00:00"]);
    file.footer.key_value_metadata =
        Some(vec![KeyValue { key: keys::SPARK_VERSION.as_bytes(), value: Some(b"3.5.0") }]);
    assert_eq!(rows(file.scan()), ["9999-12-31T00:00:00.000001"]);
}

#[test]
fn int96_that_spark_wrapped_reads_as_spark_reads_it() {
    let stored = b"\x00\x60\xb9\xc7\x6e\xe2\xff\xff\xa8\xab\xb0\xf9".to_vec();
    let file = column(SchemaElement::leaf("t", Required, PhysicalType::Int96), 1, stored);
    let batches = file.scan().int96_unit(TimeUnit::Millisecond).collect().unwrap();
    let millis = batches[0].column(0).to_data();
    assert_eq!(millis.buffer::<i64>(0)[0], 9_089_380_393_200_000, "290000-12-30T23:00Z");
}

#[test]
fn bytes_that_parquet_net_left_bare_read_as_8_bit_integers() {
    let element = int32(Required).annotated(LogicalType::integer(8, false));
    let file = column(element, 4, vec![1, 200, 0, 7]);
    assert!(file.scan().collect().is_err(), "from any other writer, the page is cut short");
    assert_eq!(rows(file.by("parquet-dotnet version 1.4.0.0").scan()), ["1", "200", "0", "7"]);
}

#[test]
fn old_dates_are_rebased() {
    let mut file = column(int32(Required).annotated(LogicalType::Date), 1, ints(&[-354_280]));
    file.footer.key_value_metadata =
        Some(vec![KeyValue { key: keys::SPARK_LEGACY_DATE_TIME.as_bytes(), value: None }]);
    assert_eq!(rows(file.scan()), ["1000-01-01"]);
}

#[test]
fn unsigned_values_keep_their_low_bits() {
    let unsigned = |bits| {
        rows(
            column(
                int32(Required).annotated(LogicalType::integer(bits, false)),
                2,
                ints(&[-1, 200]),
            )
            .scan(),
        )
    };
    assert_eq!(
        [unsigned(8), unsigned(16), unsigned(32)],
        [["255", "200"], ["65535", "200"], ["4294967295", "200"]]
    );
}

#[test]
fn a_decimal_of_no_length_can_only_be_null() {
    let mut leaf = SchemaElement::fixed("d", Optional, 0).annotated(LogicalType::decimal(17, 5));
    leaf.type_length = None;
    let scan = |pages: &[Page]| File::new([leaf.clone()]).group(3, &[pages]).scan();
    let page = |encoding, definition: [u8; 3], values| {
        Page::v1(3, encoding, &[levels(1, &definition)], values)
    };
    assert_eq!(rows(scan(&[page(Plain, [0; 3], vec![])])), ["null"; 3]);
    let plain = scan(&[page(Plain, [1, 0, 1], vec![7; 16])]);
    let indexed =
        scan(&[Page::dictionary(1, vec![7; 8]), page(Encoding::RleDictionary, [1; 3], vec![0])]);
    for scan in [plain.clone(), plain.take([0, 2]), indexed] {
        assert!(failure(scan).contains("gives it no length"));
    }
}

#[test]
fn decimals_are_sign_extended_from_any_length() {
    let decimal = |leaf: SchemaElement<'static>| leaf.annotated(LogicalType::decimal(4, 2));
    let minus_two = |len: usize| [vec![0xFF; len - 1], vec![0xFE]].concat();
    for len in [1, 3, 16, 20] {
        let file = column(
            decimal(SchemaElement::fixed("d", Required, len as i32)),
            30,
            minus_two(len).repeat(30),
        );
        assert_eq!(rows(file.scan()), ["-0.02"; 30]);
    }
    let bytes = || decimal(SchemaElement::leaf("d", Required, PhysicalType::ByteArray));
    assert_eq!(
        rows(column(bytes(), 3, strings(&[minus_two(40), vec![0, 0x80], vec![]])).scan()),
        ["-0.02", "1.28", "0.00"]
    );
    assert!(failure(column(bytes(), 1, strings(&[[1; 40]])).scan()).contains("does not fit"));
}

#[test]
fn values_beyond_their_annotation_are_returned_as_stored() {
    use lamella::arrow_array::{cast::AsArray, types::*};
    let read = |logical| {
        column(int32(Required).annotated(logical), 1, ints(&[-123_456])).scan().collect().unwrap()
    };
    assert_eq!(
        read(LogicalType::decimal(2, 0))[0].column(0).as_primitive::<Decimal128Type>().value(0),
        -123_456
    );
    let time = read(LogicalType::time(lamella::schema::TimeUnit::Millis, false));
    assert_eq!(time[0].column(0).as_primitive::<Time32MillisecondType>().value(0), -123_456);
}

#[test]
fn a_character_split_between_two_values_is_not_text() {
    let halves = [&"é".as_bytes()[..1], &"é".as_bytes()[1..]];
    let mut joined = Vec::new();
    lamella_delta_encodings::length_byte_array::encode(halves, &mut joined);
    let mut prefixed = Vec::new();
    lamella_delta_encodings::byte_array::encode(halves, &mut prefixed);
    for (encoding, values) in [
        (Plain, strings(&halves)),
        (Encoding::DeltaLengthByteArray, joined),
        (Encoding::DeltaByteArray, prefixed),
    ] {
        let file = File::new([string()]).group(2, &[&[Page::v1(2, encoding, &[], values)]]);
        assert!(failure(file.scan()).contains("UTF-8"));
        assert_eq!(rows(file.scan().strings(StringLayout::Bytes)), ["c3", "a9"]);
    }
}

#[test]
fn a_length_prefix_neither_spoils_text_nor_completes_it() {
    let long = ["é".repeat(100), "x".repeat(0xA9), "x".repeat(0x8000)];
    assert_eq!(rows(column(string(), 3, strings(&long)).scan()), long);
    assert!(
        failure(column(string(), 2, strings(&[&[0xC3][..], long[1].as_bytes()])).scan())
            .contains("UTF-8")
    );
}
