//! An error says what is wrong, and where.

use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use lamella::page::Encoding;
use lamella::schema::Repetition::{Repeated, Required};
use lamella::{Bytes, ErrorKind, OpenOptions, ParquetFile, Source};

use crate::batches::counting;
use crate::build::{File, Page, int32, ints, levels};
use crate::{failure, rows};

#[test]
fn files_that_cannot_be_opened_are_called_what_they_are() {
    let good = File::new([int32(Required)]).group(1, &[&[Page::of(&[1])]]).bytes();
    let encrypted = [b"PARE", &good[4..good.len() - 4], b"PARE"].concat();
    let cases = [
        (&[][..], "empty"),
        (&good[..30], "cut off"),
        (b"a,b\n1,2\n3,4\n5,6\n", "not a Parquet file"),
        (&encrypted, "encrypted"),
    ];
    for (bytes, cause) in cases {
        assert!(
            ParquetFile::from_bytes(bytes.to_vec()).unwrap_err().to_string().contains(cause),
            "{cause}"
        );
    }
    assert!(
        lamella::read("absent.parquet").unwrap_err().to_string().starts_with("absent.parquet: ")
    );
}

#[test]
fn the_rows_before_a_bad_page_arrive_and_then_its_place() {
    let bad =
        [Page::dictionary(1, ints(&[1])), Page::v1(1, Encoding::RleDictionary, &[], vec![8, 2, 5])];
    let file = File::new([int32(Required)]).group(1, &[&[Page::of(&[1])]]).group(1, &[&bad]);
    let path = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&path, file.bytes()).unwrap();
    let opened = ParquetFile::open(&path).unwrap();
    let offset = opened.pages(1, 0).unwrap().nth(1).unwrap().unwrap().offset();
    let mut batches = opened.scan().batches().unwrap();
    assert_eq!(batches.next().unwrap().unwrap().num_rows(), 1);
    let place =
        format!("{}: row group 1, column \"n\", page 1, byte {offset}", path.path().display());
    assert_eq!(
        batches.next().unwrap().unwrap_err().to_string(),
        format!("{place}: index 5 is past the end of a dictionary of 1 entries")
    );
    assert!(batches.next().is_none());
}

#[test]
fn a_row_count_that_the_pages_contradict_is_an_error() {
    let file = |rows| {
        File::new([int32(Required)]).group(rows, &[&[Page::of(&[1, 2]), Page::of(&[3])]]).scan()
    };
    assert!(failure(file(4)).contains("has 3 rows, but its row group has 4"));
    assert!(failure(file(2)).contains("more rows") && failure(file(1)).contains("more rows"));
}

#[test]
fn each_limit_is_named_when_it_is_passed() {
    let repetition = [vec![0], vec![1; 99_999]].concat();
    let page = Page::v1(
        100_000,
        Encoding::Plain,
        &[levels(1, &repetition), levels(1, &[1; 100_000])],
        ints(&[0; 100_000]),
    );
    let bytes = Bytes::from(File::new([int32(Repeated)]).group(1, &[&[page]]).bytes());
    let refusal = |options: OpenOptions| {
        options
            .open_source(bytes.clone())
            .and_then(|file| file.scan().collect())
            .unwrap_err()
            .to_string()
    };
    assert!(refusal(OpenOptions::default().footer_bytes(10)).contains("`footer_bytes` of 10"));
    assert!(refusal(OpenOptions::default().page_bytes(1000)).contains("`page_bytes` of 1000"));
    assert!(refusal(OpenOptions::default().row_bytes(200_000)).contains("`row_bytes` of 200000"));
}

#[test]
fn nesting_is_limited_and_the_limit_can_be_raised() {
    let depth = lamella::schema::MAX_DEPTH;
    let groups = vec![lamella::schema::SchemaElement::group("g", Repeated, 1); depth - 1];
    let stored = [levels(depth as u8, &[0]), levels(depth as u8, &[depth as u8])];
    let page = Page::v1(1, Encoding::Plain, &stored, ints(&[7]));
    let file = File::new(groups.into_iter().chain([int32(Repeated)])).group(1, &[&[page]]);
    let open = |options: OpenOptions| options.open_source(Bytes::from(file.bytes()));
    assert!(
        open(OpenOptions::default()).unwrap_err().to_string().contains("`nesting_depth` of 100")
    );
    let batches = open(OpenOptions::default().nesting_depth(depth)).unwrap().scan().collect();
    assert_eq!(batches.unwrap()[0].num_rows(), 1);
}

struct Failing(Bytes, fn() -> io::Result<Bytes>);

impl Source for Failing {
    fn len(&self) -> u64 {
        self.0.len() as u64
    }

    fn read(&self, range: Range<u64>) -> io::Result<Bytes> {
        if range.contains(&1_000_000) { self.1() } else { self.0.read(range) }
    }
}

#[test]
fn a_source_that_fails_ends_the_scan_on_any_thread() {
    let bytes = Bytes::from(counting(8).bytes());
    let scan = |fault| ParquetFile::new(Failing(bytes.clone(), fault)).unwrap().scan().threads(3);
    for fault in [|| Err(io::ErrorKind::TimedOut.into()), || Ok(Bytes::new())] {
        let error = scan(fault).collect().unwrap_err();
        assert!(
            matches!(error.kind(), ErrorKind::Io(_)) && error.place().row_group == Some(2),
            "{error}"
        );
    }
    let panicking = std::panic::AssertUnwindSafe(scan(|| panic!("the caller's own")));
    assert!(std::panic::catch_unwind(move || { panicking }.0.collect()).is_err());
}

#[test]
fn a_stop_signal_ends_a_filter_that_has_found_no_row() {
    #[derive(Debug, Default)]
    struct AfterThreeJobs(AtomicUsize);

    impl lamella::StopSignal for AfterThreeJobs {
        fn is_raised(&self) -> bool {
            self.0.fetch_add(1, Relaxed) >= 3
        }
    }

    let file = File::new([int32(Required)]).group(100, &[&[Page::of(&[1; 100])]]);
    let name = file.scan().schema().unwrap().field(0).name().clone();
    let scan = file.scan().filter(lamella::col(name).eq(2)).batch_rows(1).threads(1);
    assert!(rows(scan.clone()).is_empty());
    assert!(failure(scan.stop_signal(AfterThreeJobs::default())).contains("stopped"));
}
