//! Fetching bytes in pieces that are neither tiny nor huge.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;

use crate::{Chunk, Fetch, Limits, Pool};

/// Chunks up to this size are read whole, together with their neighbours.
const SMALL_CHUNK: u64 = 64 << 10;
/// The most that is read for such neighbours at once.
const MERGED_READ: u64 = 256 << 10;
/// About what is read past a large page, for the next header.
const KEPT_TAIL: usize = 2 << 10;

/// Bytes already fetched, and where they came from.
#[derive(Debug, Default)]
pub(crate) struct Fetched {
    start: u64,
    bytes: Bytes,
}

impl Fetched {
    /// What is held from `offset` on.
    pub(crate) fn from(&self, offset: u64) -> &[u8] {
        let skipped =
            offset.checked_sub(self.start).and_then(|skipped| usize::try_from(skipped).ok());
        skipped.and_then(|skipped| self.bytes.get(skipped..)).unwrap_or_default()
    }

    /// Lets go of the bytes before `offset`, if so few follow that they are cheap to copy.
    pub(crate) fn forget_before(&mut self, offset: u64) {
        let rest = self.from(offset);
        if rest.len() <= KEPT_TAIL {
            *self = Self { bytes: Bytes::copy_from_slice(rest), start: offset };
        }
    }

    pub(crate) fn get(&self, range: &Range<u64>) -> Option<Bytes> {
        let wanted =
            self.from(range.start).get(..usize::try_from(range.end - range.start).ok()?)?;
        Some(self.bytes.slice_ref(wanted))
    }
}

/// The source of several chunks, and how far to trust it.
pub struct Input {
    pub(super) source: Arc<dyn Fetch>,
    /// Whether pages are checked against their CRCs.
    pub verify_checksums: bool,
    /// The largest page and row to accept.
    pub limits: Limits,
    /// Where decompressed pages and arrays get their memory.
    pub pool: Pool,
    /// Runs of adjacent small chunks that will all be read, in file order.
    runs: Vec<Range<u64>>,
    merged: Fetched,
}

impl Input {
    /// Reads from `source`, with checksums verified and the default limits.
    pub fn new(source: Arc<dyn Fetch>) -> Self {
        Self {
            source,
            verify_checksums: true,
            limits: Limits::default(),
            pool: Pool::default(),
            runs: Vec::new(),
            merged: Fetched::default(),
        }
    }

    /// Another input on the same source, for another thread.
    pub(crate) fn fork(&self) -> Self {
        Self {
            source: self.source.clone(),
            pool: self.pool.clone(),
            runs: Vec::new(),
            merged: Fetched::default(),
            ..*self
        }
    }

    /// Notes that `chunk` will be read, so that one fetch can serve it and its neighbours.
    pub fn expect(&mut self, chunk: &Chunk) {
        let Range { start, end } = chunk.range;
        if end - start > SMALL_CHUNK || chunk.locations.is_some() {
            return;
        }
        match self.runs.last_mut() {
            // Some writers leave a copy of the chunk's metadata between chunks.
            Some(run)
                if (run.start..run.end + 256).contains(&start)
                    && end - run.start <= MERGED_READ =>
            {
                run.end = run.end.max(end);
            }
            _ => self.runs.push(start..end),
        }
    }

    /// Bytes that start at `range.start`: at least `range`, and at most up to `limit`.
    pub(crate) fn fetch(&mut self, range: Range<u64>, limit: u64) -> io::Result<Fetched> {
        let whole = range.start..limit;
        if (self.merged.from(range.start).len() as u64) < limit.saturating_sub(range.start)
            && let Some(run) =
                self.runs.iter().find(|run| run.start <= whole.start && whole.end <= run.end)
        {
            self.merged =
                Fetched { start: range.start, bytes: self.source.fetch(range.start..run.end)? };
        }
        let bytes = self.merged.get(&whole).map_or_else(|| self.source.fetch(range.clone()), Ok)?;
        if (bytes.len() as u64) < range.end - range.start {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(Fetched { start: range.start, bytes })
    }
}
