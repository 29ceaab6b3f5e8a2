//! Small files that stand for more than the cap holds: each is streamed, or refused by name.

use std::sync::Arc;

use arrow_schema::{DataType, Field, Schema};
use lamella::metadata::{KeyValue, keys};
use lamella::page::Encoding::{DeltaByteArray, Plain, RleDictionary};
use lamella::schema::Repetition::{Optional, Repeated, Required};
use lamella::schema::{LogicalType, PhysicalType, SchemaElement};
use lamella::{Bytes, OpenOptions, Scan, StringLayout};
use lamella_delta_encodings::binary_packed;

use crate::build::{File, Page, int32, levels, string, strings};
use crate::read;

const MIB: usize = 1 << 20;

fn streamed_rows(scan: Scan) -> usize {
    let batches = scan.threads(1).batch_bytes(4 * MIB).batches().unwrap();
    batches.map(|batch| batch.unwrap().num_rows()).sum()
}

fn refusal(file: &File, row_bytes: usize) -> String {
    let file = OpenOptions::default().row_bytes(row_bytes).open_source(Bytes::from(file.bytes()));
    read(file.unwrap().scan().strings(StringLayout::LargeOffsets)).unwrap_err().to_string()
}

#[test]
fn long_prefixes_after_a_short_value_are_rebuilt_a_batch_at_a_time() {
    let mut prefixes = vec![MIB as i32; 400];
    let mut suffixes = vec![0; 400];
    let mut body = Vec::new();
    (prefixes[0], prefixes[1], suffixes[1]) = (0, 0, MIB as i32);
    binary_packed::encode(&prefixes, &mut body);
    binary_packed::encode(&suffixes, &mut body);
    body.extend(vec![b'a'; MIB]);
    let file = File::new([string()]).group(400, &[&[Page::v1(400, DeltaByteArray, &[], body)]]);
    assert_eq!(streamed_rows(file.scan()), 400);
}

#[test]
fn a_row_of_one_long_dictionary_entry_many_times_is_over_the_limit() {
    let repetition = [vec![0], vec![1; 4999]].concat();
    let pages = [
        Page::dictionary(1, strings(&[vec![b'a'; MIB]])),
        Page::v1(5000, RleDictionary, &[levels(1, &repetition), levels(1, &[1; 5000])], vec![0]),
    ];
    let file = File::new([SchemaElement::leaf("s", Repeated, PhysicalType::ByteArray)]);
    assert!(refusal(&file.group(1, &[&pages]), 1 << 31).contains("`row_bytes`"));
}

#[test]
fn nulls_of_a_vast_fixed_length_are_over_the_limit_together() {
    let nulls: &[Page] = &[Page::v1(1, Plain, &[levels(1, &[0])], vec![])];
    let leaves = ["a", "b", "c"].map(|name| SchemaElement::fixed(name, Optional, 1 << 30));
    let file = File::new([SchemaElement::group("g", Required, 3)].into_iter().chain(leaves));
    assert!(refusal(&file.group(1, &[nulls; 3]), 1 << 31).contains("`row_bytes`"));
}

#[test]
fn null_lists_of_a_fixed_size_count_towards_batches_and_rows() {
    let list =
        |name, repetition| SchemaElement::group(name, repetition, 1).annotated(LogicalType::List);
    let repeated = || SchemaElement::group("list", Repeated, 1);
    let elements =
        [list("a", Required), repeated(), list("element", Optional), repeated(), int32(Required)];
    let page =
        Page::v1(200, Plain, &[levels(2, &[0, 1].repeat(100)), levels(3, &[1; 200])], vec![]);
    let mut file = File::new(elements).group(100, &[&[page]]);

    let vectors =
        DataType::FixedSizeList(Arc::new(Field::new("n", DataType::Int32, false)), MIB as i32 / 2);
    let hinted =
        Schema::new(vec![Field::new_list("a", Field::new("element", vectors, true), false)]);
    let hint = lamella_arrow_mapping::to_hint(&hinted).leak().as_bytes();
    file.footer.key_value_metadata =
        Some(vec![KeyValue { key: keys::ARROW_SCHEMA.as_bytes(), value: Some(hint) }]);
    assert_eq!(streamed_rows(file.scan()), 100);
    assert!(refusal(&file, 3 * MIB).contains("`row_bytes`"));
}

#[test]
fn counts_that_no_bytes_bear_out_allocate_nothing() {
    let vast = |page: Page| {
        let indexes = Page::v1(1, RleDictionary, &[], vec![0]);
        let decimal = SchemaElement::fixed("d", Required, 0).annotated(LogicalType::decimal(38, 0));
        [int32(Required), string(), decimal]
            .map(|leaf| File::new([leaf]).group(1, &[&[page.clone(), indexes.clone()]]))
    };
    for file in vast(Page::dictionary(i32::MAX, vec![0; 8])) {
        assert!(read(file.scan()).is_err());
    }
    let inflated = Page::of(&[1]).snappy(0).with(|header| header.uncompressed_page_size = i32::MAX);
    let file = File::new([int32(Required)]).group(1, &[&[inflated]]).snappy();
    assert!(read(file.scan()).unwrap_err().to_string().contains("cannot hold"));

    let file = File::new([int32(Required)]).group(i64::MAX, &[&[Page::of(&[1])]]);
    assert!(read(file.chunk(|chunk| chunk.num_values = i64::MAX).scan()).is_err());
}

#[test]
fn rows_without_columns_come_in_large_batches_and_are_not_endless() {
    let file = File::new([int32(Required)]).group(5000, &[&[Page::of(&[0; 5000])]]);
    assert_eq!(read(file.scan().leaves([])).unwrap().len(), 1);

    let mut file = File::new([]).group(i64::MAX, &[]);
    file.footer.schema[0].num_children = Some(0);
    assert!(
        lamella::ParquetFile::from_bytes(file.bytes()).unwrap_err().to_string().contains("claims")
    );
}
