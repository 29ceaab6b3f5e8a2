//! A source that holds only what its host has supplied, and notes what else is asked of it.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use bytes::Bytes;
use lamella_column_reader::Block;

use crate::lock::lock;
use crate::read_ahead::ReadAhead;
use crate::source::{Source, checked_length};

/// The read-ahead has room for this many windows, so that thousands of columns each keep a page.
const WINDOWS: usize = 8;
/// A reader that goes on where it stopped needs no more than a dictionary, a header and a body.
const PINS_TO_RESUME: usize = 4;

/// The bytes of one request, once the host has supplied them.
type Reply = Arc<OnceLock<Bytes>>;

pub(super) struct SuppliedSource {
    size: u64,
    name: Option<String>,
    state: Mutex<State>,
}

struct State {
    read_ahead: ReadAhead<Reply>,
    /// The requests that the host has yet to answer, by their start and end.
    unanswered: BTreeMap<(u64, u64), Reply>,
    /// The reads that had to wait, oldest first. They keep their replies whatever the read-ahead
    /// lets go of, or else a page larger than its budget would be asked for without end.
    pinned: VecDeque<WaitingRead>,
}

struct WaitingRead {
    range: Range<u64>,
    /// Each with where it starts.
    replies: Vec<(u64, Reply)>,
}

impl SuppliedSource {
    pub(super) fn new(size: u64, name: Option<&str>) -> Self {
        let state = State {
            read_ahead: ReadAhead::new(WINDOWS),
            unanswered: BTreeMap::new(),
            pinned: VecDeque::new(),
        };
        Self { size, name: name.map(str::to_owned), state: Mutex::new(state) }
    }

    /// The ranges that the host has yet to supply, in file order.
    pub(super) fn needed(&self) -> Vec<Range<u64>> {
        lock(&self.state).unanswered.keys().map(|&(start, end)| start..end).collect()
    }

    pub(super) fn supply(&self, range: Range<u64>, bytes: Bytes) -> io::Result<()> {
        let mut state = lock(&self.state);
        let key = (range.start, range.end);
        let Some(reply) = state.unanswered.get(&key) else {
            let cause = format!("the bytes {range:?} were supplied, but not asked for");
            return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
        };
        let _ = reply.set(checked_length(bytes, &range)?);
        state.unanswered.remove(&key);
        Ok(())
    }

    pub(super) fn bytes_held(&self) -> u64 {
        lock(&self.state).read_ahead.bytes_held()
    }

    /// Says that only the last few reads that had to wait will be repeated.
    pub(super) fn unpin_old_reads(&self) {
        let pinned = &mut lock(&self.state).pinned;
        pinned.drain(..pinned.len().saturating_sub(PINS_TO_RESUME));
    }

    /// Says that no read will be repeated.
    pub(super) fn unpin_all(&self) {
        lock(&self.state).pinned.clear();
    }
}

impl Source for SuppliedSource {
    fn len(&self) -> u64 {
        self.size
    }

    fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    fn read(&self, range: Range<u64>) -> io::Result<Bytes> {
        if range.is_empty() {
            return Ok(Bytes::new());
        }
        let State { read_ahead, unanswered, pinned } = &mut *lock(&self.state);
        if let Some(waiting) = pinned.iter().rev().find(|waiting| waiting.range == range) {
            return waiting.bytes();
        }
        let replies = read_ahead.read(range.clone(), |range| request(unanswered, range));
        let read = WaitingRead { range, replies };
        let bytes = read.bytes();
        if bytes.is_err() {
            pinned.push_back(read);
        }
        bytes
    }

    fn prefetch(&self, ranges: &[Range<u64>]) {
        let State { read_ahead, unanswered, .. } = &mut *lock(&self.state);
        read_ahead.announce(ranges, |range| request(unanswered, range));
    }
}

fn request(unanswered: &mut BTreeMap<(u64, u64), Reply>, range: Range<u64>) -> Reply {
    unanswered.entry((range.start, range.end)).or_default().clone()
}

impl WaitingRead {
    /// Fails with `WouldBlock` until every reply has come.
    fn bytes(&self) -> io::Result<Bytes> {
        let mut pieces = Vec::with_capacity(self.replies.len());
        for (start, reply) in &self.replies {
            let reply = reply.get().ok_or(io::ErrorKind::WouldBlock)?;
            let from = self.range.start.saturating_sub(*start) as usize;
            let to = reply.len().min((self.range.end - start) as usize);
            pieces.push(reply.slice(from..to));
        }
        if let [only] = &pieces[..] {
            return Ok(only.clone());
        }
        let joined = Block::new(pieces.iter().map(Bytes::len).sum());
        let mut joined =
            joined.map_err(|error| io::Error::new(io::ErrorKind::OutOfMemory, error))?;
        let mut rest = &mut joined[..];
        for piece in pieces {
            io::Write::write_all(&mut rest, &piece)?;
        }
        Ok(joined.into_bytes())
    }
}
