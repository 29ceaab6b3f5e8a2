//! A file in an object store.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use bytes::Bytes;
use futures_util::TryStreamExt;
use lamella_column_reader::Block;
use object_store::path::Path;
use object_store::{GetOptions, GetRange, GetResult, ObjectMeta, ObjectStore};
use tokio::task::AbortHandle;

use super::error::{changed, describe};
use super::ranges::Ranges;
use super::runtime::{Runtime, wait};
use crate::Source;
use crate::dataset::Version;

/// The first request asks for this much of the end: the footer and, with luck, the page index.
const TAIL: u64 = 256 << 10;

/// A [`Source`] on one version of an object. If the object is replaced, reads fail.
///
/// The ranges of a scan are merged and fetched concurrently, a bounded window ahead of its reads.
pub struct ObjectSource {
    object: Arc<Pinned>,
    name: String,
    tail: Bytes,
    /// With the process that made the requests.
    ranges: Mutex<(u32, Ranges<Arc<Reply>>)>,
}

struct Pinned {
    store: Arc<dyn ObjectStore>,
    path: Path,
    version: Version,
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

impl ObjectSource {
    /// Opens the object at `path`, which takes one request. Pass it to
    /// [`ParquetFile::new`](crate::ParquetFile::new).
    pub fn open(store: Arc<dyn ObjectStore>, path: Path) -> io::Result<Self> {
        let name = path.to_string();
        Self::named(store, path, name)
    }

    pub(super) fn named(store: Arc<dyn ObjectStore>, path: Path, name: String) -> io::Result<Self> {
        let (object, tail) = wait(Pinned::open(store, path))?;
        Ok(Self { object: object.into(), name, tail, ranges: Mutex::new((0, Ranges::new(0))) })
    }

    pub(super) fn version(&self) -> &Version {
        &self.object.version
    }

    fn tail_start(&self) -> u64 {
        self.len() - self.tail.len() as u64
    }

    /// A forked child starts afresh, since its parent's replies would never come.
    fn ranges(&self, runtime: &Runtime) -> MutexGuard<'_, (u32, Ranges<Arc<Reply>>)> {
        let mut ranges = self.ranges.lock().unwrap_or_else(PoisonError::into_inner);
        if ranges.0 != runtime.process {
            let cores = std::thread::available_parallelism().map_or(1, usize::from);
            *ranges = (runtime.process, Ranges::new(cores.max(8)));
        }
        ranges
    }

    fn request(&self, runtime: &'static Runtime, range: Range<u64>) -> Arc<Reply> {
        let object = self.object.clone();
        let bytes = Arc::new(OnceLock::new());
        let fetch = async move {
            let _turn = runtime.requests.acquire().await;
            object.fetch(range).await
        };
        let slot = bytes.clone();
        let task = runtime.spawn(fetch, move |result| _ = slot.set(result));
        Arc::new(Reply { bytes, task, process: runtime.process })
    }

    /// The bytes of `range`, which ends before the tail, in pieces.
    fn pieces(&self, range: Range<u64>) -> io::Result<Vec<Bytes>> {
        let runtime = Runtime::get()?;
        let replies = self.ranges(runtime).1.read(range.clone(), |it| self.request(runtime, it));
        let pieces = replies.into_iter().map(|(start, reply)| match reply.bytes.wait() {
            Ok(bytes) => bytes
                .read(range.start.saturating_sub(start)..Source::len(bytes).min(range.end - start)),
            Err(error) => {
                self.ranges(runtime).1.forget(start);
                Err(io::Error::new(error.kind(), error.to_string()))
            }
        });
        pieces.collect()
    }
}

impl Source for ObjectSource {
    fn len(&self) -> u64 {
        self.object.version.len
    }

    fn read(&self, range: Range<u64>) -> io::Result<Bytes> {
        let tail_start = self.tail_start();
        let in_tail = self
            .tail
            .read(range.start.saturating_sub(tail_start)..range.end.saturating_sub(tail_start))?;
        if range.start >= tail_start.min(range.end) {
            return Ok(in_tail);
        }
        let mut pieces = self.pieces(range.start..range.end.min(tail_start))?;
        pieces.extend((!in_tail.is_empty()).then_some(in_tail));
        // Even one piece is copied, so that a string in it does not keep a whole reply alive.
        let mut joined = block(range.end - range.start)?;
        let mut rest = &mut joined[..];
        pieces.iter().try_for_each(|piece| rest.write_all(piece))?;
        Ok(joined.into_bytes())
    }

    fn name(&self) -> Option<&str> {
        Some(&self.name)
    }

    fn prefetch(&self, ranges: &[Range<u64>]) {
        let Ok(runtime) = Runtime::get() else { return };
        let ranges: Vec<_> =
            ranges.iter().map(|it| it.start..it.end.min(self.tail_start())).collect();
        self.ranges(runtime).1.announce(&ranges, |range| self.request(runtime, range));
    }
}

impl Pinned {
    async fn open(store: Arc<dyn ObjectStore>, path: Path) -> io::Result<(Self, Bytes)> {
        let reply = match get(&store, &path, Some(GetRange::Suffix(TAIL))).await {
            // Azure and some CDNs take no range from the end. A signed URL would refuse a HEAD.
            Err(error) if refuses_range(&error) => {
                let first = get(&store, &path, Some((0..1).into())).await?;
                let size = first.meta.size;
                get(&store, &path, Some((size.saturating_sub(TAIL)..size).into())).await?
            }
            reply => reply?,
        };
        if reply.range.end != reply.meta.size {
            return Err(changed());
        }
        let version = version(&reply.meta);
        Ok((Self { store, path, version }, body(reply).await?))
    }

    async fn fetch(&self, range: Range<u64>) -> io::Result<Bytes> {
        match get(&self.store, &self.path, Some(range.into())).await {
            Ok(reply) if version(&reply.meta) == self.version => body(reply).await,
            Err(error)
                if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::UnexpectedEof) =>
            {
                Err(error)
            }
            _ => Err(changed()),
        }
    }
}

fn refuses_range(error: &io::Error) -> bool {
    use ErrorKind::*;
    matches!(error.kind(), Unsupported | UnexpectedEof | InvalidInput | InvalidData)
}

/// Copies a whole object to a temporary file that has no name.
pub(super) fn download(store: Arc<dyn ObjectStore>, path: Path) -> io::Result<(File, Version)> {
    wait(async move {
        let reply = get(&store, &path, None).await?;
        let mut copy = tempfile::tempfile()?;
        let version = version(&reply.meta);
        let mut stream = reply.into_stream();
        while let Some(bytes) = stream.try_next().await.map_err(describe)? {
            copy.write_all(&bytes)?;
        }
        Ok((copy, version))
    })
}

async fn get(
    store: &dyn ObjectStore,
    path: &Path,
    range: Option<GetRange>,
) -> io::Result<GetResult> {
    store.get_opts(path, GetOptions { range, ..Default::default() }).await.map_err(describe)
}

/// Exactly the bytes that the reply's headers promise.
async fn body(reply: GetResult) -> io::Result<Bytes> {
    let mut body = block(reply.range.end - reply.range.start)?;
    let mut rest = &mut body[..];
    let mut stream = reply.into_stream();
    let wrong = |how| io::Error::new(ErrorKind::InvalidData, format!("the reply was {how}"));
    while let Some(bytes) = stream.try_next().await.map_err(describe)? {
        rest.write_all(&bytes).map_err(|_| wrong("longer than it said"))?;
    }
    if rest.is_empty() { Ok(body.into_bytes()) } else { Err(wrong("cut off")) }
}

fn block(len: u64) -> io::Result<Block> {
    Block::new(len.try_into().unwrap_or(usize::MAX))
        .map_err(|error| io::Error::new(ErrorKind::OutOfMemory, error))
}

fn version(meta: &ObjectMeta) -> Version {
    let stamp = meta.e_tag.clone().unwrap_or_else(|| meta.last_modified.to_string());
    Version { len: meta.size, stamp }
}
