//! However a scan ends, its threads stop working on it.

use std::io;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use std::time::SystemTime;

use lamella::{Batches, Bytes, ErrorKind, FileSource, ParquetFile, Source};
use tempfile::NamedTempFile;

use crate::batches::counting;

/// A file on disk that reports each read by one of the scan's own threads.
struct Watched {
    file: FileSource,
    fails_from: u64,
    reads: mpsc::Sender<()>,
    _alive: Arc<()>,
}

impl Source for Watched {
    fn len(&self) -> u64 {
        self.file.len()
    }

    fn read(&self, range: Range<u64>) -> io::Result<Bytes> {
        if std::thread::current().name() == Some("lamella") {
            _ = self.reads.send(());
        }
        if range.start >= self.fails_from && range.end < self.len() {
            return Err(io::ErrorKind::ConnectionReset.into());
        }
        self.file.read(range)
    }
}

/// Lets `end` finish a scan that is under way on several threads. Each of them holds the source for
/// as long as it runs, so the source is gone only if they all are.
fn ending(fails_from: u64, end: impl FnOnce(&mut Batches, &NamedTempFile)) {
    let path = NamedTempFile::new().unwrap();
    let alive = Arc::new(());
    let (reads, heard) = mpsc::channel();
    std::fs::write(&path, counting(24).bytes()).unwrap();
    let file = FileSource::new(path.reopen().unwrap(), None).unwrap();
    let source = Watched { file, fails_from, reads, _alive: alive.clone() };
    let mut batches = ParquetFile::new(source).unwrap().scan().threads(3).batches().unwrap();
    batches.next().unwrap().unwrap();
    heard.recv().unwrap();
    end(&mut batches, &path);
    drop(batches);
    assert_eq!(Arc::strong_count(&alive), 1, "a thread outlived its scan");
}

#[test]
fn a_file_that_shrinks_ends_the_scan_with_that_cause() {
    ending(u64::MAX, |batches, path| {
        path.as_file().set_len(1000).unwrap();
        let error = batches.find_map(Result::err).unwrap();
        assert!(error.is_changed(), "{error}");
        assert!(batches.next().is_none());
    });
}

#[test]
fn a_file_that_is_overwritten_in_place_gives_no_mix() {
    ending(u64::MAX, |batches, path| {
        std::fs::write(path, counting(24).bytes()).unwrap();
        // The clock of a file system may be too coarse to tell the two writes apart.
        path.as_file().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        let error = batches.find_map(Result::err).unwrap();
        assert!(error.is_changed() && error.to_string().contains("has changed"), "{error}");
    });
}

#[test]
fn a_file_that_is_replaced_by_another_is_read_to_its_end() {
    ending(u64::MAX, |batches, path| {
        NamedTempFile::new().unwrap().persist(path).unwrap();
        assert!(batches.all(|batch| batch.is_ok()));
    });
}

/// Panics on every read but that of the footer.
struct Panicking(Bytes);

impl Source for Panicking {
    fn len(&self) -> u64 {
        Source::len(&self.0)
    }

    fn read(&self, range: Range<u64>) -> io::Result<Bytes> {
        assert_eq!(range.end, self.len(), "the source panics");
        self.0.read(range)
    }
}

#[test]
fn a_panic_reaches_the_caller_once_and_ends_the_scan() {
    let file = ParquetFile::new(Panicking(counting(24).bytes().into())).unwrap();
    let mut batches = file.scan().threads(3).batches().unwrap();
    assert!(catch_unwind(AssertUnwindSafe(|| batches.next())).is_err());
    assert!(batches.next().is_none());
}

#[test]
fn a_source_that_fails_leaves_no_thread() {
    ending(3_000_000, |batches, _| {
        let error = batches.find_map(Result::err).unwrap();
        assert!(
            matches!(error.kind(), ErrorKind::Io(io) if io.kind() == io::ErrorKind::ConnectionReset)
        );
        assert!(batches.next().is_none());
    });
}

#[test]
fn a_consumer_that_stops_early_leaves_no_thread_and_most_of_the_file_unread() {
    ending(u64::MAX, |batches, path| {
        assert!(batches.metrics().bytes_read < path.as_file().metadata().unwrap().len() * 2 / 3);
    });
}
