//! The memory that waits to be used again.

use std::collections::VecDeque;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

use bytes::BytesMut;

use super::slab::{self, Slab};

pub(super) const CACHE_LINE: usize = 64;
/// The most that is kept for reuse.
const KEPT_BYTES: usize = 28 << 20;
const KEPT_BLOCKS: usize = 256;
/// A stream holds less than this. With more lent out, the caller is keeping its results.
const STREAMING_BYTES: usize = 96 << 20;

static POOL: Mutex<Pool> = Mutex::new(Pool { free: VecDeque::new(), bytes: 0, slab: None });
static LENT: AtomicUsize = AtomicUsize::new(0);

/// Initialised bytes, aligned for every Arrow type.
#[derive(Debug)]
pub(super) enum Memory {
    Own(Vec<u128>),
    Carved(BytesMut),
}

struct Pool {
    /// The most recently returned is last.
    free: VecDeque<Memory>,
    bytes: usize,
    slab: Option<Slab>,
}

/// Memory that has `len` bytes after a cache line boundary, unless the allocator refuses.
pub(super) fn borrow(len: usize) -> Option<Memory> {
    let needed = len.checked_add(CACHE_LINE)?;
    // Eight sizes to each doubling, so that pages of about one size can share.
    let size = len.checked_next_multiple_of(1 << (len.ilog2() - 3))?.checked_add(CACHE_LINE)?;
    let mut carved = None;
    let recycled = Pool::lock().and_then(|mut pool| {
        let found = pool
            .free
            .iter()
            .rposition(|free| (needed..=needed.saturating_add(needed / 2)).contains(&free.len()));
        if found.is_none() && LENT.load(Relaxed) > STREAMING_BYTES {
            carved = slab::carve(&mut pool.slab, size);
        }
        pool.remove(found?)
    });
    let zeroed = |mut room: BytesMut| {
        room.resize(size, 0);
        Memory::Carved(room)
    };
    let memory = recycled.or_else(|| carved.map(zeroed)).or_else(|| Memory::zeroed(size))?;
    LENT.fetch_add(memory.len(), Relaxed);
    Some(memory)
}

pub(super) fn give_back(memory: Memory) {
    let lent = LENT.fetch_sub(memory.len(), Relaxed) - memory.len();
    let Some(mut pool) = Pool::lock().filter(|_| memory.len() <= KEPT_BYTES) else { return };
    // A carved block keeps its whole slab alive, so none stays once the results are gone.
    let is_own = |memory: &Memory| matches!(memory, Memory::Own(_));
    if lent <= STREAMING_BYTES / 2 && pool.slab.take().is_some() {
        pool.free.retain(is_own);
        pool.bytes = pool.free.iter().map(|free| free.len()).sum();
    }
    if is_own(&memory) || pool.slab.is_some() {
        pool.bytes += memory.len();
        pool.free.push_back(memory);
    }
    while pool.bytes > KEPT_BYTES || pool.free.len() > KEPT_BLOCKS {
        pool.remove(0);
    }
}

impl Pool {
    /// Never blocks: after a `fork`, the thread that holds the lock may not exist.
    fn lock() -> Option<MutexGuard<'static, Self>> {
        (0..64).find_map(|_| POOL.try_lock().inspect_err(|_| std::hint::spin_loop()).ok())
    }

    fn remove(&mut self, index: usize) -> Option<Memory> {
        self.free.remove(index).inspect(|memory| self.bytes -= memory.len())
    }
}

impl Memory {
    pub(super) fn zeroed(len: usize) -> Option<Self> {
        bytemuck::allocation::try_zeroed_vec(len.div_ceil(size_of::<u128>())).ok().map(Self::Own)
    }
}

impl Default for Memory {
    fn default() -> Self {
        Self::Own(Vec::new())
    }
}

impl Deref for Memory {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Own(words) => bytemuck::cast_slice(words),
            Self::Carved(bytes) => bytes,
        }
    }
}

impl DerefMut for Memory {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        match self {
            Self::Own(words) => bytemuck::cast_slice_mut(words),
            Self::Carved(bytes) => bytes,
        }
    }
}
