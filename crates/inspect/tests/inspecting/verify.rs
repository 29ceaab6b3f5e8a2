use lamella_file_metadata::{ColumnMetaData, FileMetaData};
use lamella_inspect::Finding;

use crate::damage::{flipped, open, with_footer, written_by};
use crate::{fixture, fixtures, inspect};

fn errors(bytes: &[u8]) -> Vec<Finding> {
    inspect(bytes).verify(1).findings.into_iter().filter(Finding::is_error).collect()
}

fn codes(bytes: &[u8]) -> Vec<&'static str> {
    let mut codes: Vec<_> = errors(bytes).iter().map(|finding| finding.code).collect();
    codes.dedup();
    codes
}

fn first_chunk<'a, 'b>(
    footer: &'a mut FileMetaData<'b>,
    column: usize,
) -> &'a mut ColumnMetaData<'b> {
    footer.row_groups[0].columns[column].meta_data.as_mut().unwrap()
}

#[test]
fn sound_files_have_no_errors() {
    let written = ["pyarrow", "polars", "duckdb", "arrow-rs", "lamella"].map(written_by);
    for bytes in fixtures().iter().map(|name| fixture(name)).chain(written) {
        assert_eq!(codes(&bytes), [""; 0]);
    }
    assert!(inspect(&written_by("lamella")).verify(0).findings.is_empty());
}

#[test]
fn every_damaged_page_is_named() {
    let bytes = written_by("pyarrow");
    let page = |group, column, page| {
        inspect(&bytes).pages(group, column, page..page + 1, false).unwrap().pages.remove(0)
    };
    let a = page(0, 1, 1);
    let b = page(0, 1, 3);
    let c = page(2, 5, 1);
    let damaged = flipped(&flipped(&flipped(&bytes, a.bytes.start, 0), b.body, 0), c.body, 0);
    let found =
        errors(&damaged).into_iter().map(|it| (it.code, it.row_group, it.name, it.page, it.bytes));
    let place = |code, group, name: &str, page: lamella_inspect::model::PageSummary| {
        (code, Some(group), Some(name.to_owned()), Some(page.number), Some(page.bytes))
    };
    let expected = [
        place("page", 0, "kind", a),
        place("checksum", 0, "kind", b),
        place("checksum", 2, "sizes.list.element", c),
    ];
    assert_eq!(Vec::from_iter(found), expected);
}

#[test]
fn whatever_a_scan_refuses_is_an_error() {
    for name in ["penguins", "snappy.pyarrow.v2", "nested.duckdb.v1"] {
        let bytes = fixture(name);
        let data = 0..inspect(&bytes).overview().footer.start;
        for at in data.step_by(bytes.len() / 400) {
            let damaged = flipped(&bytes, at, (at % 7) as u8);
            let found = codes(&damaged);
            if let Err(error) = open(&damaged).scan().threads(1).collect() {
                assert!(!found.is_empty(), "{name}, byte {at}: {error}");
            }
        }
    }
}

#[test]
fn false_statistics_are_errors_unless_filters_ignore_them() {
    let bytes = fixture("penguins");
    let narrowed = |writer: &'static str| {
        with_footer(&bytes, |footer| {
            footer.created_by = Some(writer.into());
            first_chunk(footer, 0).statistics.as_mut().unwrap().max_value = Some(b"Bz");
        })
    };
    let message = r#"the maximum in the footer is "Bz", but there is a value of "Chinstrap""#;
    assert_eq!(errors(&narrowed("parquet-mr version 1.15.0"))[0].message, message);
    let old = inspect(&narrowed("parquet-mr version 1.7.0")).verify(1);
    assert_eq!((old.errors, old.quirks, old.findings[0].code), (0, 1, "bounds"));

    let miscounted = with_footer(&bytes, |footer| {
        first_chunk(footer, 1).statistics.as_mut().unwrap().null_count = Some(7)
    });
    assert_eq!(codes(&miscounted), ["null_count"]);
    assert_eq!(
        codes(&with_footer(&bytes, |footer| footer.row_groups[1].num_rows += 1))[0],
        "row_count"
    );
    let quirk = inspect(&with_footer(&bytes, |footer| footer.num_rows = 0)).verify(1);
    assert_eq!((quirk.errors, quirk.quirks), (0, 1));
}

#[test]
fn every_order_catches_a_bound_that_is_too_tight() {
    for name in [
        "logical.pyarrow",
        "logical.pyarrow.bare",
        "plain.pyarrow.v1",
        "dictionary.pyarrow.v2",
        "hinted.pyarrow",
    ] {
        let bytes = fixture(name);
        for column in 0..inspect(&bytes).overview().columns {
            let stated = inspect(&bytes).chunk(0, column).unwrap().statistics;
            for lowers_max in [true, false].into_iter().filter(|_| stated.min != stated.max) {
                let damaged = with_footer(&bytes, |footer| {
                    let stated = first_chunk(footer, column).statistics.as_mut().unwrap();
                    let bound = if lowers_max { stated.min_value } else { stated.max_value };
                    stated.min_value = bound;
                    stated.max_value = bound;
                });
                assert_eq!(codes(&damaged), ["bounds"], "{name}, column {column}");
            }
        }
    }
}

#[test]
fn indexes_and_bloom_filters_must_tell_the_truth() {
    let bytes = fixture("penguins");
    let index = inspect(&bytes).chunk(0, 0).unwrap().column_index.unwrap();
    let chinstrap =
        bytes[index.start as usize..].windows(9).position(|it| it == b"Chinstrap").unwrap();
    let finding = &errors(&flipped(&bytes, index.start + chinstrap as u64, 0))[0];
    assert!(finding.message.starts_with("the maximum in the column index is \"Bhinstrap\""));
    assert_eq!(finding.page, Some(3));

    let bytes = written_by("duckdb");
    let probe = &inspect(&bytes).probe(1, "elm").unwrap()[1].hashes[0];
    let bit = probe.bits[0].bit;
    let findings = errors(&flipped(&bytes, probe.bytes.start + u64::from(bit / 8), bit as u8 % 8));
    assert_eq!((findings[0].code, findings[0].row_group), ("bloom_filter", Some(1)));
}

#[test]
fn chunks_must_lie_apart_and_agree_on_their_groups() {
    let bytes = written_by("duckdb");
    let shared = with_footer(&bytes, |footer| {
        footer.row_groups[1].columns[3] = footer.row_groups[0].columns[3].clone()
    });
    let report = inspect(&shared).verify(1);
    assert!(report.findings.iter().any(|it| it.code == "overlap" && !it.is_error()));
    let long = with_footer(&bytes, |footer| first_chunk(footer, 0).total_compressed_size += 1);
    assert_eq!(codes(&long), ["overlap"]);
    let outside =
        with_footer(&bytes, |footer| first_chunk(footer, 0).total_compressed_size = 1 << 40);
    assert!(codes(&outside).contains(&"offset"));

    let bytes = fixture("nested.duckdb.v1");
    let column = inspect(&bytes).select(&["struct.x"]).unwrap()[0];
    let page = inspect(&bytes).pages(0, column, 0..9, false).unwrap().pages.pop().unwrap();
    let mut seen = (page.body..page.bytes.end).flat_map(|at| codes(&flipped(&bytes, at, 1)));
    assert!(seen.any(|code| code == "nesting"));
}
