//! Damaged and hostile files, under a cap on memory and on time.

mod amplification;
#[allow(dead_code)]
#[path = "../reading/build.rs"]
mod build;
mod mutation;

use std::alloc::System;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use cap::Cap;
use lamella::{ColumnError, ErrorKind, RecordBatch, Result, Scan};

#[global_allocator]
static MEMORY: Cap<System> = Cap::new(System, 256 << 20);

/// Far more than any of these tests takes, so that only a hang meets it.
const PATIENCE: Duration = Duration::from_secs(300);

fn in_time(test: impl FnOnce() + Send + 'static) {
    let (done, finished) = mpsc::channel::<()>();
    let thread = std::thread::spawn(move || {
        let _done = done;
        test();
    });
    assert_eq!(finished.recv_timeout(PATIENCE), Err(RecvTimeoutError::Disconnected), "it hangs");
    thread.join().unwrap();
}

/// The batches of `scan`, validated in full. It may fail in any way but by reaching the cap.
fn read(scan: Scan) -> Result<Vec<RecordBatch>> {
    let batches = scan.threads(1).collect().inspect_err(|error| {
        assert!(!matches!(error.kind(), ErrorKind::Column(ColumnError::OutOfMemory(_))), "{error}");
    })?;
    let arrays = batches.iter().flat_map(RecordBatch::columns);
    arrays.for_each(|array| array.to_data().validate_full().unwrap());
    Ok(batches)
}
