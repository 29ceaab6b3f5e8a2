use std::ops::Range;

use lamella_inspect::model::{Crc, KeyUse, Part};

use crate::damage::with_split_rows;
use crate::{chunks, fixture, fixtures, inspect};

const ALL: Range<usize> = 0..usize::MAX;

fn assert_nested(parts: &[Part], within: &Range<usize>) {
    let mut end = within.start;
    for part in parts {
        assert!(end <= part.bits.start && part.bits.end <= within.end, "{part:?} in {within:?}");
        assert_nested(&part.parts, &part.bits);
        end = part.bits.end;
    }
}

#[test]
fn every_page_comes_apart_and_a_window_shows_the_same_entries() {
    for name in fixtures() {
        let inspector = inspect(&fixture(&name));
        for (group, column) in chunks(&inspector) {
            for page in inspector.pages(group, column, 0..3, false).unwrap().pages {
                let whole = inspector.anatomy(group, column, page.number, ALL).unwrap();
                assert_eq!(whole.problems, [""; 0], "{name} {group} {column}");
                assert_eq!(whole.entries.len(), page.entries);
                assert_eq!(whole.header.bytes, page.bytes.start..page.body);
                assert_nested(&whole.parts, &(0..8 * whole.body.len()));

                let part = inspector.anatomy(group, column, page.number, 9..12).unwrap();
                let same: Vec<_> = whole.entries.iter().skip(9).take(3).collect();
                assert_eq!(format!("{:?}", part.entries), format!("{same:?}"), "{name}");
            }
        }
    }
}

#[test]
fn the_bits_of_an_entry_are_those_that_change_it() {
    let subjects = ["plain", "dictionary", "delta", "delta-length", "byte-stream-split"];
    for name in
        subjects.map(|it| ["v1", "v2"].map(|version| format!("{it}.pyarrow.{version}"))).concat()
    {
        let bytes = fixture(&name);
        let inspector = inspect(&bytes);
        for column in 0..inspector.overview().columns {
            let sound = inspector.anatomy(0, column, 1, ALL).unwrap();
            for entry in sound.entries.iter().step_by(13) {
                let shown = |it: &lamella_inspect::model::Entry| {
                    (it.definition.level, it.value.as_ref().map(|it| (it.text.clone(), it.index)))
                };
                let value = entry.value.iter().flat_map(|value| &value.bits);
                for bits in value.chain(&entry.definition.bits) {
                    let mut flipped = bytes.clone();
                    flipped[sound.page.body as usize + bits.start / 8] ^= 1 << (bits.start % 8);
                    let damaged = inspect(&flipped).anatomy(0, column, 1, ALL).unwrap();
                    assert_eq!(damaged.page.crc, Crc::Wrong);
                    let now = damaged.entries.get(entry.number).map(shown);
                    assert_ne!(now, Some(shown(entry)), "{name}, column {column}, {entry:?}");
                }
            }
        }
    }
}

#[test]
fn levels_stand_beside_their_records() {
    let inspector = inspect(&fixture("nested.pyarrow.v1"));
    let column = inspector.select(&["list"]).unwrap()[0];
    let page = inspector.anatomy(0, column, 1, 0..5).unwrap();
    let levels = page.entries.iter().map(|it| (it.repetition.level, it.definition.level));
    assert_eq!(Vec::from_iter(levels), [(0, 1), (0, 0), (0, 2), (0, 3), (1, 2)]);
    let records = page.records.iter().map(|it| (it.text.as_str(), it.partial));
    let expected = [("[]", false), ("null", false), ("[null]", false), ("[1, null]", true)];
    assert_eq!(Vec::from_iter(records), expected);
    assert_eq!(page.entries[0].absence.as_deref(), Some("list.list is empty"));
    assert_eq!(page.entries[1].absence.as_deref(), Some("list is null"));
}

#[test]
fn a_run_is_numbered_by_its_entries() {
    for name in ["nested.pyarrow.v1", "dictionary.pyarrow.v2", "delta.pyarrow.v1"] {
        let inspector = inspect(&fixture(name));
        for column in 0..inspector.overview().columns {
            let last = inspector.pages(0, column, 0..0, false).unwrap().total - 1;
            let whole = inspector.anatomy(0, column, last, ALL).unwrap();
            let with_values = whole.entries.iter().filter(|entry| entry.value.is_some());
            let numbers: Vec<_> = with_values.map(|entry| entry.number).collect();
            let window = inspector.anatomy(0, column, last, 9..12).unwrap();
            let sections = [whole.parts.last().unwrap(), window.parts.last().unwrap()];
            let runs = sections.iter().flat_map(|section| &section.parts);
            for run in runs.filter(|run| !run.values.is_empty()) {
                let expected = numbers[run.values.start]..numbers[run.values.end - 1] + 1;
                assert_eq!(run.entries, expected, "{name}, column {column}");
            }
        }
    }
}

#[test]
fn a_key_leads_to_the_entries_that_have_it() {
    let inspector = inspect(&fixture("nested.pyarrow.v1"));
    let column = inspector.select(&["list"]).unwrap()[0];
    let found = inspector.key_uses(0, column, 0, 1, 0..1).unwrap();
    assert_eq!(found.uses, [KeyUse { page: 1, entry: 5, row: 3 }]);
    assert_eq!(inspector.anatomy(0, column, 1, 0..0).unwrap().dictionary_page, Some(0));
}

#[test]
fn pages_that_split_rows_share_them() {
    let rows = inspect(&with_split_rows()).page_rows(0, 0).unwrap();
    assert_eq!(rows, [Some(0..2), Some(1..3), Some(2..3), Some(2..5)]);
}
