//! What a host sees of a writer: its sizes, its sink, its footer, and stopping it.

use std::io;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Waker};

use arrow_array::{Int64Array, RecordBatch};
use lamella::{Footer, ParquetFile};
use lamella_writer::{AsyncWriter, Compression, Error, Options, Writer};
use tokio::io::AsyncWrite;

use crate::{column, try_write};

fn batch() -> RecordBatch {
    column(Int64Array::from_iter_values(0..10_000))
}

/// Takes 1,000 bytes at a time, and is ready only every other time that it is asked.
#[derive(Default)]
struct SlowSink {
    bytes: Vec<u8>,
    is_ready: bool,
    is_shut_down: bool,
}

impl AsyncWrite for SlowSink {
    fn poll_write(
        mut self: Pin<&mut Self>,
        _: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.is_ready = !self.is_ready;
        if !self.is_ready {
            return Poll::Pending;
        }
        let taken = &bytes[..bytes.len().min(1000)];
        self.bytes.extend(taken);
        Poll::Ready(Ok(taken.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.is_shut_down = true;
        Poll::Ready(Ok(()))
    }
}

/// The future must be `Send`, as a runtime with several threads needs.
fn poll_until_ready<T>(future: impl Future<Output = T> + Send) -> T {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(outcome) = future.as_mut().poll(&mut Context::from_waker(Waker::noop()))
        {
            return outcome;
        }
    }
}

#[test]
fn an_async_sink_gets_the_same_bytes() {
    let options = Options::default().row_group_rows(4000).bloom_filter(0.1);
    let mut sink = SlowSink::default();
    let summary = poll_until_ready(async {
        let mut writer = AsyncWriter::new(&mut sink, batch().schema(), &options)?;
        writer.write(&batch()).await?;
        writer.finish().await
    });
    assert_eq!(summary.unwrap().row_groups, 3);
    assert!(sink.is_shut_down);
    assert!(sink.bytes == try_write(&[batch()], &options).unwrap());
}

#[test]
fn an_async_write_that_is_dropped_midway_ends_the_file() {
    let options = Options::default().row_group_rows(4000);
    let mut writer = AsyncWriter::new(SlowSink::default(), batch().schema(), &options).unwrap();
    let poll = pin!(writer.write(&batch())).poll(&mut Context::from_waker(Waker::noop()));
    assert!(poll.is_pending());
    assert!(matches!(poll_until_ready(writer.finish()), Err(Error::Failed)));
}

#[test]
fn written_and_held_bytes_add_up_to_the_file() {
    let options = Options::default().compression(Compression::NONE).row_group_rows(6000);
    let mut writer = Writer::new(Vec::new(), batch().schema(), &options).unwrap();
    writer.write(&batch()).unwrap();
    assert_eq!(writer.open_rows(), 4000);
    assert!((48_000..48_100).contains(&writer.bytes_written()));
    assert!((32_000..32_300).contains(&writer.bytes_held()));

    writer.set_key_value("added", "late");
    let finished = writer.close().unwrap();
    assert_eq!(finished.summary.bytes, finished.sink.len() as u64);
    let footer = Footer::parse(finished.footer.into()).unwrap();
    assert_eq!(footer.key_value("added"), Some(&b"late"[..]));
    assert_eq!(footer.bytes(), ParquetFile::from_bytes(finished.sink).unwrap().footer().bytes());
}

#[test]
fn a_cancelled_writer_keeps_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.parquet");
    std::fs::write(&path, "old").unwrap();
    let is_cancelled = Arc::new(AtomicBool::new(false));
    let flag = is_cancelled.clone();
    let options = Options::default().cancel_if(move || flag.load(Ordering::Relaxed));

    let mut midway = Writer::create(&path, batch().schema(), &options).unwrap();
    let mut at_the_end = Writer::create(&path, batch().schema(), &options).unwrap();
    at_the_end.write(&batch()).unwrap();
    at_the_end.end_row_group().unwrap();
    is_cancelled.store(true, Ordering::Relaxed);
    assert!(matches!(midway.write(&batch()), Err(Error::Cancelled)));
    assert!(matches!(midway.finish(), Err(Error::Failed)));
    assert!(matches!(at_the_end.finish(), Err(Error::Cancelled)));
    assert_eq!(std::fs::read(&path).unwrap(), b"old");
}
