//! Requests for ranges of one version of an object.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bytes::Bytes;
use futures_util::TryStreamExt;
use futures_util::future::try_join_all;
use lamella_column_reader::Block;
use object_store::path::Path;
use object_store::{GetOptions, GetRange, GetResult, ObjectStore};

use super::error::describe;
use super::transport::LastModified;
use crate::error::changed;
use crate::files::FileVersion;

/// The first request asks for this much of the end: the footer and, with luck, the page index.
const TAIL: u64 = 256 << 10;
/// The requests that are made to tell a mirror from a file that has been replaced.
const PROBES: usize = 8;
/// How often a range is asked for while it keeps coming from a mirror that cannot be checked.
const ATTEMPTS: usize = 4;

/// An object as it was when it was opened. A reply from another version of it is an error.
pub(super) struct PinnedObject {
    store: Arc<dyn ObjectStore>,
    path: Path,
    pub len: u64,
    pub tail: Bytes,
    stamp: Stamp,
    /// For a file on the web, the stamps under which its mirrors are known to serve it.
    mirrors: Option<Mutex<Vec<Stamp>>>,
}

/// How a reply says which version it is from.
#[derive(Clone, PartialEq)]
struct Stamp {
    /// The entity tag, or else the time of the last change.
    tag: String,
    last_modified: Option<LastModified>,
}

impl Stamp {
    fn of(reply: &GetResult) -> Self {
        let tag = reply.meta.e_tag.clone().unwrap_or_else(|| reply.meta.last_modified.to_string());
        Self { tag, last_modified: reply.extensions.get().cloned() }
    }

    /// Some servers give the present time as that of the last change, so a tag outranks it.
    fn matches(&self, reply: &GetResult) -> bool {
        match &reply.meta.e_tag {
            Some(tag) => *tag == self.tag,
            None => *self == Self::of(reply),
        }
    }
}

impl PinnedObject {
    pub async fn open(
        store: Arc<dyn ObjectStore>,
        path: Path,
        is_on_web: bool,
    ) -> io::Result<Self> {
        let reply = match get(&store, &path, Some(GetRange::Suffix(TAIL))).await {
            // Azure and some CDNs take no range from the end. A signed URL would refuse a HEAD.
            Err(error) if Self::is_refused_range(&error) => {
                let len = get(&store, &path, Some((0..1).into())).await?.meta.size;
                get(&store, &path, Some((len.saturating_sub(TAIL)..len).into())).await?
            }
            reply => reply?,
        };
        let len = reply.meta.size;
        if reply.range.end != len {
            return Err(changed());
        }
        let stamp = Stamp::of(&reply);
        let tail = body(reply).await?;
        Ok(Self { store, path, len, tail, stamp, mirrors: is_on_web.then(Mutex::default) })
    }

    /// Whether `error` may mean no more than that the server has no such range to give.
    pub fn is_refused_range(error: &io::Error) -> bool {
        use ErrorKind::{InvalidData, InvalidInput, UnexpectedEof, Unsupported};
        matches!(error.kind(), Unsupported | UnexpectedEof | InvalidInput | InvalidData)
    }

    /// Mirrors have stamps of their own, so a file on the web is known by its end instead.
    pub fn version(&self) -> FileVersion {
        let stamp = match self.mirrors {
            Some(_) => crc32fast::hash(&self.tail).to_string(),
            None => self.stamp.tag.clone(),
        };
        FileVersion { len: self.len, stamp }
    }

    pub async fn fetch(&self, range: Range<u64>) -> io::Result<Bytes> {
        for _ in 0..ATTEMPTS {
            let reply = self.get_again(range.clone()).await?;
            if self.stamp.matches(&reply) {
                return body(reply).await;
            }
            let mirrors = self.mirrors.as_ref().ok_or_else(changed)?;
            let is_known = lock(mirrors).iter().any(|mirror| mirror.matches(&reply));
            let stamp = Stamp::of(&reply);
            let bytes = body(reply).await?;
            if is_known || self.is_mirror(&stamp, mirrors).await? {
                return Ok(bytes);
            }
        }
        Err(changed())
    }

    /// Whether the replies under `suspect` are from a copy of this file. `false` is for not knowing.
    ///
    /// A copy has the same length and the same end, which holds the footer. So might a new version,
    /// but that has a later date, and once it is there no reply has any other stamp.
    async fn is_mirror(&self, suspect: &Stamp, mirrors: &Mutex<Vec<Stamp>>) -> io::Result<bool> {
        let stamps = try_join_all((0..PROBES).map(|_| self.stamp_of_same_tail())).await?;
        let has_same_date =
            suspect.last_modified.is_some() && suspect.last_modified == self.stamp.last_modified;
        if !has_same_date && stamps.iter().all(|stamp| stamp == suspect) {
            return Err(changed());
        }
        // A server whose replies all differ in their stamps says nothing by them.
        let are_meaningless =
            stamps.iter().enumerate().all(|(at, stamp)| !stamps[..at].contains(stamp));
        let is_checked = stamps.iter().any(|stamp| stamp.tag == suspect.tag);
        if !are_meaningless {
            lock(mirrors).extend(stamps);
        }
        Ok(is_checked || are_meaningless)
    }

    /// Asks for the file's end once more. It is an error if that differs.
    async fn stamp_of_same_tail(&self) -> io::Result<Stamp> {
        let reply = self.get_again(self.len - self.tail.len() as u64..self.len).await?;
        let stamp = Stamp::of(&reply);
        if body(reply).await? != self.tail {
            return Err(changed());
        }
        Ok(stamp)
    }

    /// Asks for a range that the object had when it was opened.
    async fn get_again(&self, range: Range<u64>) -> io::Result<GetResult> {
        let is_gone = |kind| matches!(kind, ErrorKind::NotFound | ErrorKind::UnexpectedEof);
        match get(&self.store, &self.path, Some(range.into())).await {
            Ok(reply) if reply.meta.size != self.len => Err(changed()),
            Err(error) if is_gone(error.kind()) => Err(changed()),
            outcome => outcome,
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Copies a whole object to a temporary file that has no name.
pub(super) async fn download(
    store: Arc<dyn ObjectStore>,
    path: Path,
    is_on_web: bool,
) -> io::Result<(File, FileVersion)> {
    let reply = get(&store, &path, None).await?;
    let tag = Stamp::of(&reply).tag;
    let mut copy = tempfile::tempfile()?;
    let mut checksum = crc32fast::Hasher::new();
    let mut stream = reply.into_stream();
    while let Some(bytes) = stream.try_next().await.map_err(describe)? {
        checksum.update(&bytes);
        copy.write_all(&bytes)?;
    }
    let stamp = if is_on_web { checksum.finalize().to_string() } else { tag };
    let len = copy.metadata()?.len();
    Ok((copy, FileVersion { len, stamp }))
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
    let mut unfilled = &mut body[..];
    let mut stream = reply.into_stream();
    let wrong = |how| io::Error::new(ErrorKind::InvalidData, format!("the reply was {how}"));
    while let Some(bytes) = stream.try_next().await.map_err(describe)? {
        unfilled.write_all(&bytes).map_err(|_| wrong("longer than it said"))?;
    }
    if !unfilled.is_empty() {
        return Err(wrong("cut off"));
    }
    Ok(body.into_bytes())
}

/// Recycled memory for `len` bytes.
pub(super) fn block(len: u64) -> io::Result<Block> {
    Block::new(len.try_into().unwrap_or(usize::MAX))
        .map_err(|error| io::Error::new(ErrorKind::OutOfMemory, error))
}
