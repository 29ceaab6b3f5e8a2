//! Sound files that are unusual, which `verify` and `salvage` must take as scans do.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Int32Type;
use arrow_array::{
    ArrayRef, FixedSizeBinaryArray, Int8Array, Int32Array, ListArray, RecordBatch, StringViewArray,
    TimestampMicrosecondArray,
};
use arrow_schema::DataType;
use bytes::Bytes;
use lamella::OpenOptions;
use lamella_inspect::model::Verdict;
use lamella_inspect::{Inspector, Salvage, SalvageOptions};
use lamella_page_header::Statistics;
use lamella_schema::{LogicalType, TimeUnit, TimestampType};
use lamella_writer::Options;

use crate::damage::{flipped, open, rows, salvage, with_footer, with_lamella, without_page_index};
use crate::{fixture, inspect};

fn file_of(columns: Vec<(&str, ArrayRef)>) -> Vec<u8> {
    with_lamella(&[RecordBatch::try_from_iter(columns).unwrap()], &Options::default())
}

#[test]
fn a_dictionary_page_may_be_labelled_rle_dictionary() {
    let original = fixture("penguins");
    let header = inspect(&original).anatomy(0, 0, 0, 0..0).unwrap().header;
    let fields = &header.children.last().unwrap().children;
    let encoding = fields.iter().find(|field| field.name == "encoding").unwrap();
    let mut bytes = original.clone();
    // 8, the number of RLE_DICTIONARY, in zigzag form.
    bytes[encoding.bytes.end as usize - 1] = 16;

    let inspector = inspect(&bytes);
    let page = inspector.anatomy(0, 0, 0, 0..1).unwrap();
    assert_eq!(page.page.encoding.as_deref(), Some("RLE_DICTIONARY"));
    assert_eq!(page.entries[0].value.as_ref().unwrap().text, "Adelie");
    assert!(inspector.verify(1).is_sound());
    assert!(salvage(&bytes, &rows(&original), false).is_complete());
}

#[test]
fn twelve_byte_timestamps_are_ordered_as_little_endian_numbers() {
    let stored = [-1_i128, 1, 256].map(|millis| millis.to_le_bytes()[..12].to_vec());
    let array = FixedSizeBinaryArray::try_from_iter(stored.iter()).unwrap();
    let bytes = without_page_index(&file_of(vec![("at", Arc::new(array))]));
    let with_bounds = |min: usize, max: usize| {
        let [min, max] = [min, max].map(|position| &*stored[position].clone().leak());
        with_footer(&bytes, |footer| {
            let timestamp = TimestampType { is_adjusted_to_utc: true, unit: TimeUnit::Millis };
            footer.schema[1].logical_type = Some(LogicalType::Timestamp(timestamp));
            footer.key_value_metadata = None;
            let chunk = footer.row_groups[0].columns[0].meta_data.as_mut().unwrap();
            let bounds =
                Statistics { min_value: Some(min), max_value: Some(max), ..Statistics::default() };
            chunk.statistics = Some(bounds);
        })
    };
    let right = inspect(&with_bounds(0, 2)).verify(1);
    assert!(right.findings.is_empty(), "{:?}", right.findings);
    let wrong = inspect(&with_bounds(0, 1)).verify(1);
    assert_eq!(wrong.findings[0].code, "bounds");
    assert!(wrong.findings[0].message.contains("1970-01-01T00:00:00.256Z"), "{wrong:?}");
}

#[test]
fn verify_refuses_the_rows_that_a_scan_refuses() {
    let texts = StringViewArray::from_iter_values(["short".into(), "long".repeat(1000)]);
    let lists = [Some(vec![Some(7); 3]), Some(vec![Some(7); 1000])];
    let lists = ListArray::from_iter_primitive::<Int32Type, _, _>(lists);
    let columns: [ArrayRef; 2] = [Arc::new(texts), Arc::new(lists)];
    for column in columns {
        let bytes = Bytes::from(file_of(vec![("x", column)]));
        for (limit, fits) in [(2000, false), (6000, true)] {
            let file = OpenOptions::default().row_bytes(limit).open_source(bytes.clone()).unwrap();
            assert_eq!(file.scan().collect().is_ok(), fits);
            let report = Inspector::new(file).verify(1);
            let codes: Vec<_> = report.findings.iter().map(|finding| finding.code).collect();
            assert_eq!(codes, if fits { vec![] } else { vec!["limit"] });
        }
    }
}

#[test]
fn long_strings_that_come_together_are_salvaged_in_small_batches() {
    const LONG: usize = 200_000;
    const LONG_ROWS: usize = 400;
    const ROWS: usize = 100_000;
    let long = "x".repeat(LONG);
    let texts = (0..ROWS).map(|row| if row < LONG_ROWS { long.as_str() } else { "" });
    let sound = file_of(vec![
        ("id", Arc::new(Int32Array::from_iter_values(0..ROWS as i32))),
        ("text", Arc::new(StringViewArray::from_iter_values(texts))),
    ]);
    let damaged_in = |column| {
        let pages = inspect(&sound).pages(0, column, 0..u64::MAX, false).unwrap().pages;
        flipped(&sound, pages.last().unwrap().bytes.end - 1, 0)
    };
    for bytes in [sound.clone(), damaged_in(0), damaged_in(1)] {
        let salvage = Salvage::new(open(&bytes), &SalvageOptions::default()).unwrap();
        let mut next_id = 0;
        let read = salvage.read(|batch| {
            let texts = arrow_cast::cast(batch.column(1), &DataType::Utf8View).unwrap();
            let lengths = texts.as_string_view().iter().map(|text| text.unwrap().len());
            assert!(lengths.clone().sum::<usize>() <= 32 << 20);
            for (&id, len) in
                batch.column(0).as_primitive::<Int32Type>().values().iter().zip(lengths)
            {
                assert_eq!(id as usize, next_id);
                assert_eq!(len, if next_id < LONG_ROWS { LONG } else { 0 });
                next_id += 1;
            }
            lamella_inspect::Result::<()>::Ok(())
        });
        read.unwrap();
        assert!(next_id > LONG_ROWS);
        assert_eq!(next_id as u64, salvage.recovery().recovered);
    }
}

#[test]
fn far_int96_timestamps_are_shown_and_salvaged_with_no_option() {
    const END_OF_TIME: i64 = 253_402_214_400_000_000;
    let moments = TimestampMicrosecondArray::from(vec![0, 0, 0, END_OF_TIME]);
    let batch = RecordBatch::try_from_iter([("at", Arc::new(moments) as ArrayRef)]).unwrap();
    let options = Options::default().int96_timestamps(true).store_arrow_schema(false);
    let sound = with_lamella(&[batch], &options.dictionary(false).page_rows(2));
    let last_page = inspect(&sound).anatomy(0, 0, 1, 1..2).unwrap();
    assert_eq!(last_page.entries[0].value.as_ref().unwrap().text, "9999-12-31T00:00:00");

    let damaged = flipped(&sound, last_page.page.bytes.start - 1, 0);
    assert!(salvage(&sound, &rows(&sound), false).is_complete());
    assert_eq!(salvage(&damaged, &rows(&sound), false).recovered, 2);
}

#[test]
fn a_bound_that_its_type_cannot_hold_is_shown_as_bytes() {
    let bytes = file_of(vec![("small", Arc::new(Int8Array::from(vec![-1, 5])))]);
    let bytes = with_footer(&bytes, |footer| {
        let chunk = footer.row_groups[0].columns[0].meta_data.as_mut().unwrap();
        chunk.statistics.as_mut().unwrap().min_value = Some(&[0, 0, 0, 0x80]);
    });
    let statistics = inspect(&bytes).chunk(0, 0).unwrap().statistics;
    assert_eq!(statistics.min.unwrap().text, "0x00000080");
    assert_eq!(statistics.max.unwrap().text, "5");
}

#[test]
fn a_probe_takes_a_value_as_any_command_prints_it() {
    let batch = RecordBatch::try_from_iter([(
        "text",
        Arc::new(StringViewArray::from_iter_values(["it's\n\u{1b}", ""])) as ArrayRef,
    )]);
    let bytes = with_lamella(&[batch.unwrap()], &Options::default().bloom_filter(0.001));
    let verdict = |typed| inspect(&bytes).probe(0, typed).unwrap()[0].verdict;
    let spellings = [
        "it's\n\u{1b}",
        "'it''s\n\u{1b}'",
        r"it's\n\u001b",
        r#""it's\n\u001b""#,
        r"it's↵\u{1b}",
        "''",
    ];
    for typed in spellings {
        assert_eq!(verdict(typed), Verdict::Maybe, "{typed}");
    }
    assert_eq!(verdict("'its'"), Verdict::Absent);
}

#[test]
fn a_page_index_that_readers_drop_is_no_problem_of_the_pages() {
    let bytes = with_footer(&fixture("penguins"), |footer| {
        footer.row_groups[0].columns[0].column_index_length = Some(3);
    });
    let inspector = inspect(&bytes);
    let list = inspector.pages(0, 0, 0..u64::MAX, true).unwrap();
    assert!(inspector.verify(1).is_sound());
    assert!(list.problems.is_empty() && list.unusable_index.is_some(), "{list:?}");
    assert_eq!(list.pages.len(), 4);
}
