//! The fixtures, cut short and with bits flipped.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use lamella::{ParquetFile, StringLayout, col};
use lamella_exam::Random;

use crate::{in_time, read};

/// A fixture up to this size gets damage at every byte, and a larger one at a sample of them.
const SMALL: usize = 3000;

struct Fixture {
    name: String,
    bytes: Vec<u8>,
    file: ParquetFile,
    random: Random,
}

fn each_fixture(test: fn(&mut Fixture)) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../spec-tests/fixtures");
    in_time(move || {
        for entry in folder.read_dir().unwrap().map(Result::unwrap) {
            let name = entry.file_name().display().to_string();
            let bytes = std::fs::read(entry.path()).unwrap();
            let file = ParquetFile::from_bytes(bytes.clone()).unwrap();
            test(&mut Fixture { random: Random::new(bytes.len() as u64), name, bytes, file });
        }
    });
}

impl Fixture {
    /// Where the footer's Thrift bytes are.
    fn footer(&self) -> Range<usize> {
        self.bytes.len() - 8 - self.file.footer().bytes().len()..self.bytes.len() - 8
    }

    /// All of `range` in a small fixture, and else `count` places in it.
    fn places(&mut self, range: Range<usize>, count: usize) -> Vec<usize> {
        if self.bytes.len() <= SMALL || range.is_empty() {
            return range.collect();
        }
        (0..count).map(|_| range.start + self.random.below(range.len())).collect()
    }

    /// Runs `check` on the fixture with one bit of the byte `at` flipped, if it still opens.
    fn flipped(&mut self, at: usize, check: impl FnOnce(ParquetFile)) {
        let mut bytes = self.bytes.clone();
        let bit = self.random.below(8);
        bytes[at] ^= 1 << bit;
        let outcome = catch_unwind(AssertUnwindSafe(|| ParquetFile::from_bytes(bytes).map(check)));
        assert!(outcome.is_ok(), "{}, with bit {bit} of byte {at} flipped", self.name);
    }

    /// One page of each column, or every page of a small fixture.
    fn pages(&mut self) -> Vec<(usize, usize, lamella::RawPage)> {
        let footer = self.file.footer().clone();
        let mut chosen = Vec::new();
        for column in 0..footer.schema().num_columns() {
            let of_group = |group| {
                self.file
                    .pages(group, column)
                    .unwrap()
                    .map(move |page| (group, column, page.unwrap()))
            };
            let pages = Vec::from_iter((0..footer.row_groups().len()).flat_map(of_group));
            chosen
                .extend(self.places(0..pages.len(), 1).into_iter().map(|page| pages[page].clone()));
        }
        chosen
    }
}

/// Where the header and the body of `page` are.
fn parts(page: &lamella::RawPage) -> [Range<usize>; 2] {
    let body = page.offset() as usize + page.header_bytes().len();
    [page.offset() as usize..body, body..body + page.stored().len()]
}

#[test]
fn a_file_cut_at_any_length_is_refused() {
    each_fixture(|fixture| {
        let bytes = lamella::Bytes::from(fixture.bytes.clone());
        for len in 0..bytes.len() {
            assert!(
                ParquetFile::from_bytes(bytes.slice(..len)).is_err(),
                "{} at {len}",
                fixture.name
            );
        }
    });
}

#[test]
fn a_footer_cut_within_its_frame_is_refused() {
    each_fixture(|fixture| {
        let footer = fixture.footer();
        for end in fixture.places(footer.clone(), 20) {
            let len = (end - footer.start) as u32;
            let bytes = [&fixture.bytes[..end], &len.to_le_bytes(), b"PAR1"].concat();
            assert!(ParquetFile::from_bytes(bytes).is_err(), "{} at {end}", fixture.name);
        }
    });
}

#[test]
fn pages_cut_under_a_whole_footer_give_an_error_or_the_same_rows() {
    each_fixture(|fixture| {
        let footer = fixture.footer();
        let whole = read(fixture.file.scan()).unwrap();
        for end in fixture.places(4..footer.start, 3) {
            let bytes = [&fixture.bytes[..end], &fixture.bytes[footer.start..]].concat();
            let rows = read(ParquetFile::from_bytes(bytes).unwrap().scan());
            assert!(rows.ok().is_none_or(|rows| rows == whole), "{} at {end}", fixture.name);
        }
    });
}

#[test]
fn a_flip_under_a_checksum_is_an_error_that_names_its_page() {
    each_fixture(|fixture| {
        for (group, column, page) in fixture.pages() {
            let [_, body] = parts(&page);
            for at in fixture.places(body, 4).into_iter().filter(|_| page.layout().crc.is_some()) {
                fixture.flipped(at, |file| {
                    let error = read(file.scan().leaves([column]).row_groups([group])).unwrap_err();
                    let place = error.place();
                    let path = file.footer().schema().column(column).path();
                    assert_eq!((place.row_group, place.offset), (Some(group), Some(page.offset())));
                    assert_eq!(place.column, Some(path.join(".")));
                });
            }
        }
    });
}

#[test]
fn a_flip_in_an_unchecked_page_gives_an_error_or_valid_arrays() {
    use StringLayout::{Dictionary, Offsets, View};
    each_fixture(|fixture| {
        for (group, column, page) in fixture.pages() {
            for at in parts(&page).map(|part| fixture.places(part, 3)).concat() {
                fixture.flipped(at, |file| {
                    let scan =
                        file.scan().leaves([column]).row_groups([group]).verify_checksums(false);
                    let scan = scan.strings([View, Offsets, Dictionary][at % 3]);
                    _ = read(if at % 4 == 0 {
                        scan.row_ranges([1..4, 9..10, 70..400])
                    } else {
                        scan
                    });
                });
            }
        }
    });
}

#[test]
fn a_flip_in_the_footer_or_an_index_gives_an_error_or_valid_arrays() {
    each_fixture(|fixture| {
        let footer = fixture.file.footer();
        let last =
            footer.row_groups().len().checked_sub(1).and_then(|group| {
                footer.chunk_location(group, footer.schema().num_columns() - 1).ok()
            });
        let pages_end = last.map_or(4, |chunk| chunk.range.end as usize);
        for at in fixture.places(pages_end..fixture.bytes.len(), 12) {
            fixture.flipped(at, |file| {
                let Ok(schema) = file.arrow_schema() else { return };
                let Some(field) = schema.fields().get(at / 2 % schema.fields().len().max(1)) else {
                    return;
                };
                let filter = if at % 2 == 0 {
                    col(field.name()).eq("5")
                } else {
                    col(field.name()).is_not_null()
                };
                _ = read(
                    file.scan().filter(filter).row_ranges(Some(1..400)).columns([field.name()]),
                );
                _ = read(file.scan());
            });
        }
    });
}
