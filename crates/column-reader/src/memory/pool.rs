//! The memory that waits to be used again.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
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

static POOL: Mutex<Pool> = Mutex::new(Pool { free: VecDeque::new(), bytes: 0, slabs: Vec::new() });
static LENT: AtomicUsize = AtomicUsize::new(0);

/// Initialised bytes, aligned for every Arrow type.
#[derive(Debug)]
pub(super) enum Memory {
    Own(Vec<u128>),
    Carved(BytesMut),
}

/// Tells threads apart. A block that another core wrote last has to be fetched from its cache.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Borrower(NonZeroUsize);

impl Borrower {
    pub(super) fn current() -> Self {
        thread_local!(static MARK: u8 = const { 0 });
        Self(MARK.with(|mark| NonNull::from_ref(mark).addr()))
    }
}

struct Pool {
    /// With who wrote to each. The most recently returned is last.
    free: VecDeque<(Memory, Borrower)>,
    bytes: usize,
    /// Those that no thread is carving from.
    slabs: Vec<Slab>,
}

/// Memory that has `len` bytes after a cache line boundary, unless the allocator refuses.
pub(super) fn borrow(len: usize, borrower: Borrower) -> Option<Memory> {
    let needed = len.checked_add(CACHE_LINE)?;
    // Eight sizes to each doubling, so that pages of about one size can share.
    let size = len.checked_next_multiple_of(1 << (len.ilog2() - 3))?.checked_add(CACHE_LINE)?;
    let recycled = Pool::lock().and_then(|mut pool| {
        let fits =
            |free: &Memory| (needed..=needed.saturating_add(needed / 2)).contains(&free.len());
        let own = pool.free.iter().rposition(|(free, last)| *last == borrower && fits(free));
        let found = own.or_else(|| pool.free.iter().position(|(free, _)| fits(free)))?;
        pool.remove(found)
    });
    let carved = || (LENT.load(Relaxed) > STREAMING_BYTES).then(|| carve(size))?;
    let memory = recycled.or_else(carved).or_else(|| Memory::zeroed(size))?;
    LENT.fetch_add(memory.len(), Relaxed);
    Some(memory)
}

/// The slab is out of the pool meanwhile. Were two threads to touch one fresh huge page, the system
/// would clear a page for each of them.
fn carve(size: usize) -> Option<Memory> {
    let mut slab = Pool::lock()?.slabs.pop();
    let mut room = slab::carve(&mut slab, size)?;
    room.resize(size, 0);
    Pool::lock().into_iter().for_each(|mut pool| pool.slabs.extend(slab.take()));
    Some(Memory::Carved(room))
}

pub(super) fn give_back(memory: Memory, borrower: Borrower) {
    let lent = LENT.fetch_sub(memory.len(), Relaxed) - memory.len();
    let Some(mut pool) = Pool::lock().filter(|_| memory.len() <= KEPT_BYTES) else { return };
    // A carved block keeps its whole slab alive, so none stays once the results are gone.
    let is_own = |memory: &Memory| matches!(memory, Memory::Own(_));
    if lent <= STREAMING_BYTES / 2 && (!pool.slabs.is_empty() || !is_own(&memory)) {
        pool.slabs.clear();
        pool.free.retain(|(free, _)| is_own(free));
        pool.bytes = pool.free.iter().map(|(free, _)| free.len()).sum();
    }
    if is_own(&memory) || !pool.slabs.is_empty() {
        pool.bytes += memory.len();
        pool.free.push_back((memory, borrower));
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
        let (memory, _) = self.free.remove(index)?;
        self.bytes -= memory.len();
        Some(memory)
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
