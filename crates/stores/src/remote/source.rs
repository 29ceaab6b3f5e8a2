//! A file in an object store, as a source of bytes.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use bytes::Bytes;
use lamella_scan::{ReadAhead, Source};
use object_store::ObjectStore;
use object_store::path::Path;
use tokio::task::AbortHandle;

use super::pinned::{PinnedObject, block};
use super::runtime::{Runtime, wait};
use crate::error::{StoreError, changed};

/// There is room to fetch ahead for at least this many row groups, however few the cores.
const LEAST_READERS: usize = 8;

/// A [`Source`] on one version of an object. If the object is replaced, reads fail.
///
/// The ranges of a scan are merged and fetched concurrently, a bounded window ahead of its reads.
pub struct ObjectSource {
    object: Arc<PinnedObject>,
    name: String,
    requests: Mutex<Requests>,
}

struct Requests {
    /// The process that made them.
    process: u32,
    replies: ReadAhead<Arc<Reply>>,
}

/// The answer to a request. Dropping it calls the request off.
struct Reply {
    bytes: Arc<OnceLock<io::Result<Bytes>>>,
    task: AbortHandle,
    process: u32,
}

impl Drop for Reply {
    fn drop(&mut self) {
        if self.bytes.get().is_none() && self.process == std::process::id() {
            self.task.abort();
        }
    }
}

impl Requests {
    fn new(process: u32) -> Self {
        let readers = lamella_workers::thread_count(0).max(LEAST_READERS);
        Self { process, replies: ReadAhead::new(readers) }
    }
}

impl ObjectSource {
    /// Opens the object at `path`, which takes one request. Pass it to
    /// [`ParquetFile::new`](lamella_file_reader::ParquetFile::new).
    pub fn open(store: Arc<dyn ObjectStore>, path: Path) -> io::Result<Self> {
        let name = path.to_string();
        Ok(Self::new(wait(PinnedObject::open(store, path, false))?, name))
    }

    pub(super) fn new(object: PinnedObject, name: String) -> Self {
        let requests = Mutex::new(Requests::new(std::process::id()));
        Self { object: Arc::new(object), name, requests }
    }

    fn tail_start(&self) -> u64 {
        self.object.len - self.object.tail.len() as u64
    }

    /// A forked child starts afresh, since its parent's replies would never come.
    fn requests(&self, runtime: &Runtime) -> MutexGuard<'_, Requests> {
        let mut requests = self.requests.lock().unwrap_or_else(PoisonError::into_inner);
        if requests.process != runtime.process {
            *requests = Requests::new(runtime.process);
        }
        requests
    }

    fn request(&self, runtime: &'static Runtime, range: Range<u64>) -> Arc<Reply> {
        let object = self.object.clone();
        let fetch = async move {
            let _permit = runtime.requests.acquire().await;
            object.fetch(range).await
        };
        let bytes = Arc::new(OnceLock::new());
        let slot = bytes.clone();
        let task = runtime.spawn(fetch, move |result| _ = slot.set(result));
        Arc::new(Reply { bytes, task, process: runtime.process })
    }

    /// Copies the bytes of `range`, which ends before the tail, to `out`.
    fn copy_fetched(&self, range: Range<u64>, out: &mut impl Write) -> io::Result<()> {
        let runtime = Runtime::get()?;
        let request = |range| self.request(runtime, range);
        let replies = self.requests(runtime).replies.read(range.clone(), request);
        for (start, reply) in replies {
            match reply.bytes.wait() {
                Ok(bytes) => {
                    let end = Source::len(bytes).min(range.end - start);
                    out.write_all(&bytes.read(range.start.saturating_sub(start)..end)?)?;
                }
                Err(error) => {
                    self.requests(runtime).replies.forget(start);
                    return Err(copy_of(error));
                }
            }
        }
        Ok(())
    }
}

/// Several readers may wait for one reply, and each needs an error of its own.
fn copy_of(error: &io::Error) -> io::Error {
    match error.get_ref() {
        Some(cause) if cause.is::<StoreError>() => changed(),
        _ => io::Error::new(error.kind(), error.to_string()),
    }
}

impl Source for ObjectSource {
    fn len(&self) -> u64 {
        self.object.len
    }

    fn read(&self, range: Range<u64>) -> io::Result<Bytes> {
        let tail_start = self.tail_start();
        let in_tail = range.start.saturating_sub(tail_start)..range.end.saturating_sub(tail_start);
        let from_tail = self.object.tail.read(in_tail)?;
        if range.start >= tail_start.min(range.end) {
            return Ok(from_tail);
        }
        // Even a part of one reply is copied, so that a string in it does not keep it all alive.
        let mut bytes = block(range.end - range.start)?;
        let mut unfilled = &mut bytes[..];
        self.copy_fetched(range.start..range.end.min(tail_start), &mut unfilled)?;
        unfilled.write_all(&from_tail)?;
        Ok(bytes.into_bytes())
    }

    fn name(&self) -> Option<&str> {
        Some(&self.name)
    }

    fn check_unchanged(&self) -> io::Result<()> {
        let object = self.object.clone();
        let last_byte = self.len().saturating_sub(1)..self.len();
        wait(async move { object.fetch(last_byte).await.map(drop) })
    }

    fn prefetch(&self, ranges: &[Range<u64>]) {
        let Ok(runtime) = Runtime::get() else {
            return;
        };
        let before_tail = |range: &Range<u64>| range.start..range.end.min(self.tail_start());
        let ranges: Vec<_> = ranges.iter().map(before_tail).collect();
        self.requests(runtime).replies.announce(&ranges, |range| self.request(runtime, range));
    }
}
