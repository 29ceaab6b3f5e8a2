//! Pages so large that they are decompressed a window at a time.

use arrow_array::ArrayRef;
use arrow_array::cast::AsArray;
use arrow_buffer::BooleanBuffer;
use arrow_schema::{DataType, Field};
use lamella_column_reader::{ErrorKind, Pool, Selection};
use lamella_compression::Compression;
use lamella_page_header::Encoding;

use crate::build::{Column, plain_strings};

/// About 10 MB of values, which compress to several pieces: from empty ones to one that is longer than several windows.
fn texts() -> Vec<Option<String>> {
    let repeats = |row: usize| if row == 20_000 { 40_000 } else { row % 3 };
    (0..200_000)
        .map(|row: usize| {
            (!row.is_multiple_of(7)).then(|| {
                format!("größe {0:x} {0} ", row.wrapping_mul(0x9E37_79B9_7F4A_7C15))
                    .repeat(repeats(row))
            })
        })
        .collect()
}

fn snappy_column(nullable: bool) -> Column {
    let mut column = Column::of(Field::new("a", DataType::Utf8, nullable));
    column.compression = Compression::SNAPPY;
    column
}

fn one_page(texts: &[Option<String>]) -> Column {
    let mut column = snappy_column(true);
    let levels = Vec::from_iter(texts.iter().map(|text| (0, u8::from(text.is_some()))));
    column.data_page(&levels, Encoding::Plain, &plain_strings(texts.iter().flatten()));
    column
}

fn strings(batches: &[ArrayRef]) -> Vec<Option<&str>> {
    batches.iter().flat_map(|batch| batch.as_string_view()).collect()
}

#[test]
fn any_rows_of_a_huge_page_are_those_that_were_stored() {
    let texts = texts();
    let column = one_page(&texts);
    assert!(column.pages.len() > 3 << 20);
    for stride in [1, 3, 10_000, 199_999] {
        let mask = BooleanBuffer::collect_bool(texts.len(), |row| row % stride == 0);
        // The first source is local, and so is read in pieces.
        for input in [column.input(), column.late_input()] {
            let batches = column.read_rows(input, &[Selection::masked(0, &mask)]).unwrap();
            let expected = texts.iter().step_by(stride).map(Option::as_deref);
            assert!(strings(&batches).into_iter().eq(expected));
        }
    }
}

#[test]
fn the_first_rows_of_a_huge_page_take_little_memory() {
    let column = one_page(&texts());
    let pool = Pool::new(usize::MAX);
    let mut input = column.input();
    input.pool = pool.clone();
    column.read_rows(input, &[Selection::range(0, 100)]).unwrap();
    assert!(pool.idle_bytes() < 1 << 20);
}

#[test]
fn a_block_whose_fragments_depend_on_each_other_is_read_whole() {
    // One literal of the first value, then copies of it, which cross every fragment's edge.
    let value = "x".repeat(56);
    let count = 40_000;
    let mut block = vec![0x80, 0xBE, 0x92, 0x01, 59 << 2];
    block.extend(plain_strings([&value]));
    block.extend([59 << 2 | 2, 60, 0].repeat(count - 1));
    let mut column = snappy_column(false);
    column.stored_as = Some(block);
    column.flat_page(count, Encoding::Plain, &plain_strings(vec![&value; count]));
    assert_eq!(strings(&column.read()), vec![Some(&*value); count]);
}

#[test]
fn bad_text_and_a_cut_value_are_found_in_a_late_window() {
    let sound = plain_strings(texts().iter().flatten());
    let count = texts().iter().flatten().count() + 1;
    for (last, is_text) in [(&[1, 0, 0, 0, 0xFF], false), (&[9, 0, 0, 0, b'a'], true)] {
        let mut column = snappy_column(false);
        column.flat_page(count, Encoding::Plain, &[&sound[..], last].concat());
        let error = column.read_rows(column.input(), &[Selection::range(0, count)]).unwrap_err();
        match error.into_failure().kind {
            ErrorKind::Utf8 => assert!(!is_text),
            other => assert!(is_text && matches!(other, ErrorKind::Decode(_)), "{other}"),
        }
    }
}
