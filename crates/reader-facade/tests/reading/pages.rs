//! What real writers do to chunks and pages.

use lamella::StringLayout;
use lamella::page::{Encoding, PageType, Statistics, checksum};
use lamella::schema::Repetition::{Optional, Repeated, Required};
use lamella::schema::{PhysicalType, SchemaElement};

use crate::build::{File, Page, int32, ints, levels, string, strings};
use crate::{failure, rows, text};

fn required(count: i64, pages: &[Page]) -> File {
    File::new([int32(Required)]).group(count, &[pages])
}

/// Indexes 1, 0, 1 at `width` bits, in repeats.
fn indexes(width: u8) -> Page {
    let run =
        |index| [&[2, index][..], &[0; 3]].concat()[..1 + usize::from(width.div_ceil(8))].to_vec();
    Page::v1(3, Encoding::RleDictionary, &[], [vec![width], run(1), run(0), run(1)].concat())
}

#[test]
fn empty_row_groups_are_stepped_over_whatever_their_offsets() {
    let empty = required(1, &[Page::of(&[1])])
        .group(0, &[&[]])
        .chunk(|chunk| chunk.data_page_offset = 1 << 40);
    assert_eq!(rows(empty.group(2, &[&[Page::of(&[2, 3])]]).scan()), ["1", "2", "3"]);
}

#[test]
fn the_page_header_says_where_the_dictionary_is() {
    for offset in [None, Some(0), Some(4)] {
        let file = required(3, &[Page::dictionary(2, ints(&[7, 8])), indexes(1)]);
        assert_eq!(
            rows(file.chunk(|chunk| chunk.dictionary_page_offset = offset).scan()),
            ["8", "7", "8"]
        );
    }
}

#[test]
fn a_dictionary_page_may_name_the_encoding_of_its_indexes() {
    let dictionary = Page::dictionary(2, ints(&[7, 8])).with(|header| {
        header.dictionary_page_header.as_mut().unwrap().encoding = Encoding::RleDictionary;
    });
    assert_eq!(rows(required(3, &[dictionary, indexes(1)]).scan()), ["8", "7", "8"]);
}

#[test]
fn a_summary_file_says_where_its_data_is() {
    let mut summary = required(1, &[]);
    summary.footer.row_groups[0].columns[0].file_path = Some("part-0.parquet".into());
    assert!(failure(summary.scan()).contains("part-0.parquet"));
}

#[test]
fn old_parquet_mr_understates_the_chunk() {
    let short = || {
        let file = required(3, &[Page::dictionary(2, ints(&[7, 8])), indexes(1)]);
        file.chunk(|chunk| chunk.total_compressed_size -= 13)
    };
    assert_eq!(rows(short().by("parquet-mr version 1.2.8").scan()), ["8", "7", "8"]);
    assert!(failure(short().by("parquet-mr version 1.12.0").scan()).contains("page 1"));
}

#[test]
fn v2_pages_are_compressed_one_by_one() {
    let page = |value| Page::v2(2, Encoding::Plain, [vec![], levels(1, &[1, 0])], ints(&[value]));
    let packed = page(1).snappy(levels(1, &[1, 0]).len());
    let disowned = |page: Page| {
        page.with(|header| header.data_page_header_v2.as_mut().unwrap().is_compressed = Some(false))
    };
    let file = |pages: &[Page]| File::new([int32(Optional)]).group(4, &[pages]).snappy();
    assert_eq!(rows(file(&[packed.clone(), disowned(page(2))]).scan()), ["1", "null", "2", "null"]);
    let old = file(&[packed.clone(), disowned(packed)]).by("parquet-cpp version 1.5.1-SNAPSHOT");
    assert_eq!(rows(old.scan()), ["1", "null", "1", "null"]);
}

#[test]
fn v2_level_bytes_are_passed_even_where_there_are_no_levels() {
    let page = Page::v2(2, Encoding::Plain, [vec![4], vec![4, 0]], ints(&[5, 6]));
    assert_eq!(rows(required(2, &[page]).scan()), ["5", "6"]);
}

#[test]
fn a_page_of_nulls_may_have_no_values_at_all() {
    for encoding in [
        Encoding::Plain,
        Encoding::RleDictionary,
        Encoding::DeltaBinaryPacked,
        Encoding::ByteStreamSplit,
    ] {
        let pages = [
            Page::dictionary(0, vec![]),
            Page::v2(2, encoding, [vec![], levels(1, &[0, 0])], vec![]),
        ];
        assert_eq!(
            rows(File::new([int32(Optional)]).group(2, &[&pages]).snappy().scan()),
            ["null", "null"]
        );
    }
}

#[test]
fn spare_bytes_long_headers_and_foreign_pages_do_no_harm() {
    let statistics =
        Statistics { max_value: Some(vec![b'z'; 300_000].leak()), ..Default::default() };
    let pages = [
        Page::v1(1, Encoding::Plain, &[], ints(&[1, 99])),
        Page::new(PageType::IndexPage, vec![1, 2, 3]),
        Page::of(&[2])
            .with(|header| header.data_page_header.as_mut().unwrap().statistics = Some(statistics)),
        Page::new(PageType::Unknown(9), vec![4]),
        Page::of(&[]),
        Page::of(&[3]),
    ];
    assert_eq!(rows(required(3, &pages).scan()), ["1", "2", "3"]);
}

#[test]
fn a_chunk_may_have_more_pages_than_16_bits_count() {
    let pages: Vec<_> = (0..33_000).map(|value| Page::of(&[value])).collect();
    assert_eq!(crate::text(&required(33_000, &pages).scan().collect().unwrap())[32_999], "32999");
}

#[test]
fn legacy_levels_have_no_prefix_and_the_other_bit_order() {
    let page = Page::v1(3, Encoding::Plain, &[], [vec![0b1010_0000], ints(&[1, 2])].concat()).with(
        |header| {
            let header = header.data_page_header.as_mut().unwrap();
            (header.definition_level_encoding, header.repetition_level_encoding) =
                (Encoding::BitPacked, Encoding::BitPacked);
        },
    );
    assert_eq!(rows(File::new([int32(Optional)]).group(3, &[&[page]]).scan()), ["1", "null", "2"]);
}

#[test]
fn boolean_runs_have_a_length_prefix_in_both_page_versions() {
    let runs = || strings(&[[0x03, 0b01]]);
    let pages = [
        Page::v1(2, Encoding::Rle, &[], runs()),
        Page::v2(2, Encoding::Rle, [vec![], vec![]], runs()),
    ];
    let file =
        File::new([SchemaElement::leaf("b", Required, PhysicalType::Boolean)]).group(4, &[&pages]);
    assert_eq!(rows(file.scan()), ["true", "false", "true", "false"]);
}

#[test]
fn the_last_run_of_levels_may_be_too_long_or_cut_short() {
    for run in [vec![200, 1, 1], vec![0x09, 0b11]] {
        let page = Page::v1(2, Encoding::Plain, &[run], ints(&[1, 2]));
        assert_eq!(rows(File::new([int32(Optional)]).group(2, &[&[page]]).scan()), ["1", "2"]);
    }
}

#[test]
fn each_page_has_its_own_index_width_and_encoding() {
    let zero_width = Page::v1(1, Encoding::PlainDictionary, &[], vec![0, 2]);
    let pages =
        [Page::dictionary(2, ints(&[7, 8])), zero_width, indexes(32), Page::of(&[9]), indexes(9)];
    assert_eq!(rows(required(8, &pages).scan()), ["7", "8", "7", "8", "9", "8", "7", "8"]);
}

#[test]
fn strings_keep_their_values_across_a_fallback_and_a_second_dictionary() {
    let long = |letter: &str| letter.repeat(20);
    let dictionary = |a, b| Page::dictionary(2, strings(&[long(a), long(b)]));
    let plain = Page::v1(1, Encoding::Plain, &[], strings(&[long("p")]));
    let pages =
        [dictionary("a", "b"), indexes(1), plain, indexes(1), dictionary("c", "d"), indexes(1)];
    let file = File::new([string()]).group(10, &[&pages]);
    for layout in [StringLayout::View, StringLayout::Offsets, StringLayout::Dictionary] {
        assert_eq!(
            rows(file.scan().strings(layout)),
            ["b", "a", "b", "p", "b", "a", "b", "d", "c", "d"].map(long)
        );
    }
}

#[test]
fn old_parquet_mr_borrows_a_prefix_from_the_page_before() {
    let page = |prefix: i32, suffix: &str| {
        let mut bytes = Vec::new();
        lamella_delta_encodings::binary_packed::encode(&[prefix], &mut bytes);
        lamella_delta_encodings::length_byte_array::encode([suffix.as_bytes()], &mut bytes);
        Page::v1(1, Encoding::DeltaByteArray, &[], bytes)
    };
    let file =
        || File::new([string()]).group(3, &[&[page(0, "parquet"), page(3, "ty"), page(4, "s")]]);
    assert_eq!(rows(file().by("parquet-mr version 1.7.0").scan()), ["parquet", "party", "parts"]);
    assert!(failure(file().by("parquet-mr version 1.8.0").scan()).contains("page 1"));
}

#[test]
fn split_streams_are_as_long_as_the_values_that_are_present() {
    let page = Page::v1(
        3,
        Encoding::ByteStreamSplit,
        &[levels(1, &[1, 0, 1])],
        vec![1, 2, 1, 0, 0, 0, 0, 0],
    );
    assert_eq!(
        rows(File::new([int32(Optional)]).group(3, &[&[page]]).scan()),
        ["257", "null", "2"]
    );
}

#[test]
fn checksums_are_checked_unless_the_writer_fakes_them() {
    let file =
        |crc: u32| required(1, &[Page::of(&[1]).with(|header| header.crc = Some(crc as i32))]);
    assert_eq!(rows(file(checksum(&ints(&[1]))).scan()), ["1"]);
    assert!(
        failure(file(0).scan())
            .starts_with("row group 0, column \"n\", page 0, byte 4: checksum mismatch")
    );
    assert_eq!(rows(file(0).scan().verify_checksums(false)), ["1"]);
    assert_eq!(rows(file(0).by("Parquet.jl version 0.8.0").scan()), ["1"]);
    assert!(failure(file(1).by("Parquet.jl version 0.8.0").scan()).contains("checksum"));
}

#[test]
fn alp_pages_hold_only_the_present_values() {
    let mut floats = Vec::new();
    let mut doubles = Vec::new();
    lamella_alp::encode(&[1.25f32, -0.0, f32::NAN, 19.99], &mut floats);
    lamella_alp::encode(&[1.25f64, -0.0, f64::NAN, 19.99], &mut doubles);
    for (physical, values) in [(PhysicalType::Float, floats), (PhysicalType::Double, doubles)] {
        let page = Page::v1(5, Encoding::Alp, &[levels(1, &[1, 0, 1, 1, 1])], values);
        let file = File::new([SchemaElement::leaf("x", Optional, physical)]).group(5, &[&[page]]);
        assert_eq!(rows(file.scan()), ["1.25", "null", "-0.0", "NaN", "19.99"]);
    }
}

#[test]
fn v2_pages_of_lists_are_stepped_over_by_their_levels() {
    let page = |repetition: &[u8], values: Vec<u8>| {
        let sections = [levels(1, repetition), levels(1, &vec![1; repetition.len()])];
        Page::v2(repetition.len() as i32, Encoding::Plain, sections, values)
    };
    // The first page has no values, and the row that starts in the second ends in the third.
    let pages = [
        page(&[0, 1, 0], vec![]),
        page(&[0, 0], ints(&[3, 4])),
        page(&[1, 0], ints(&[5, 6])),
        page(&[0, 1], ints(&[7, 8])),
    ];
    let file = File::new([int32(Repeated)]).group(6, &[&pages]);
    let all = ["[3]", "[4, 5]", "[6]", "[7, 8]"];
    for skipped in 0..all.len() {
        let batches = file.scan().offset(2 + skipped as u64).collect().unwrap();
        assert_eq!(text(&batches), all[skipped..]);
    }
    assert!(failure(file.scan().offset(1)).contains("page 0"));
}
