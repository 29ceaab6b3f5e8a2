use lamella_inspect::model::{Crc, Verdict};

use crate::{chunks, fixture, fixtures, inspect};

#[test]
fn the_map_tiles_the_file_and_pages_tile_their_chunks() {
    for name in fixtures() {
        let bytes = fixture(&name);
        let inspector = inspect(&bytes);
        let end = inspector.map().iter().fold(0, |end, region| {
            assert_eq!(region.bytes.start, end, "{name}");
            region.bytes.end
        });
        assert_eq!(end, bytes.len() as u64);
        for (group, column) in chunks(&inspector).filter(|_| !name.starts_with("no-rows")) {
            let chunk = inspector.chunk(group, column).unwrap().bytes.unwrap();
            let list = inspector.pages(group, column, 0..u64::MAX, true).unwrap();
            assert_eq!(list.problems, [""; 0], "{name}");
            let end = list.pages.iter().fold(chunk.start, |end, page| {
                assert_eq!(page.bytes.start, end);
                assert!(matches!(page.crc, Crc::Absent | Crc::Valid));
                page.bytes.end
            });
            assert_eq!(end, chunk.end);
        }
    }
}

#[test]
fn statistics_are_logical_values() {
    let bounds = |file: &str, column: &str| {
        let inspector = inspect(&fixture(file));
        let column = inspector.select(&[column]).unwrap()[0];
        let statistics = inspector.column_summary(column).unwrap().statistics;
        [statistics.min, statistics.max].map(|bound| bound.unwrap().text)
    };
    assert_eq!(bounds("penguins", "species"), ["Adelie", "Gentoo"]);
    assert_eq!(bounds("logical.pyarrow", "uint64"), ["0", "18446744073709551615"]);
    assert_eq!(bounds("logical.pyarrow", "decimal_4"), ["-999.9", "999.9"]);
    assert_eq!(bounds("logical.duckdb.v1", "date"), ["0001-01-01", "9999-12-31"]);
    assert_eq!(bounds("logical.polars", "utc_us")[0], "1938-04-24T22:13:20Z");
}

#[test]
fn the_footer_opens_a_level_at_a_time() {
    let inspector = inspect(&fixture("penguins"));
    let root = inspector.footer_tree(&[], 1).unwrap();
    assert_eq!(root.bytes, inspector.overview().footer);
    let groups = &root.children[3];
    assert_eq!((groups.name.as_str(), groups.len, groups.children.len()), ("row_groups", 2, 0));

    let meta = inspector.footer_tree(&[3, 1, 0, 1, 1], 1).unwrap();
    let offset = meta.children.iter().find(|it| it.name == "data_page_offset").unwrap();
    assert_eq!(offset.link, Some(inspector.chunk(1, 1).unwrap().bytes.unwrap().start));
    let error = inspector.footer_tree(&[3, 2], 1).unwrap_err();
    assert_eq!(error.to_string(), "there is no child 2: there are 2, counted from 0");
}

#[test]
fn a_probe_shows_its_bits() {
    let inspector = inspect(&fixture("special.duckdb"));
    let probe = |value| inspector.probe(1, value).unwrap().remove(0);
    let stored = "867de5ce-f263-1bb6-11b5-e4573052efa4";
    assert_eq!(probe(stored).verdict, Verdict::Maybe);
    assert!(probe(stored).hashes[0].bits.iter().all(|it| it.word >> it.bit & 1 == 1));
    assert_eq!(probe("867de5ce-f263-1bb6-11b5-e4573052efa5").verdict, Verdict::Absent);
    let bare = inspect(&fixture("penguins"));
    assert_eq!(bare.probe(0, "Adelie").unwrap()[0].verdict, Verdict::Unknown);
    assert!(bare.probe(1, "long").is_err());
}

#[test]
fn advice_names_a_dictionary_that_fell_back() {
    let advice = inspect(&fixture("dictionary-fallback.pyarrow")).advice();
    let fallback = advice.iter().find(|it| it.code == "dictionary_fallback").unwrap();
    assert!(fallback.columns.contains(&"string".to_owned()));
    assert!(inspect(&fixture("penguins")).advice().is_empty());
}
