//! Where pages and arrays get their memory.

use std::fmt;
use std::num::NonZeroU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard};

use super::allocation::{Allocation, CACHE_LINE};
use super::idle::{Borrower, Idle};
use super::slab::{SLAB_BYTES, Slab};

/// The most that the shared pool keeps for reuse.
const SHARED_IDLE_BYTES: usize = 28 << 20;
/// A stream holds less than this. With more lent out, the caller is keeping its results.
const STREAMING_BYTES: usize = 96 << 20;

static SHARED: Store = Store::new(SHARED_IDLE_BYTES);

/// A handle on recycled memory. Its clones share the memory and the counts.
///
/// The default is one pool for the whole process, which keeps up to 28 MiB for reuse. A host that
/// accounts for its memory makes its own.
///
/// ```
/// use lamella_column_reader::Pool;
///
/// let pool = Pool::new(1 << 20);
/// let block = pool.block(100_000)?;
/// assert!(pool.lent_bytes() >= 100_000);
/// drop(block);
/// assert_eq!(pool.lent_bytes(), 0);
/// assert!(pool.idle_bytes() >= 100_000);
/// # Ok::<(), lamella_column_reader::ErrorKind>(())
/// ```
#[derive(Clone, Default)]
pub struct Pool {
    /// `None` for the shared pool, whose handles thus cost nothing to clone.
    store: Option<Arc<Store>>,
    secret: Option<Arc<Secret>>,
}

struct Store {
    idle: Mutex<Idle>,
    idle_limit: usize,
    lent_bytes: AtomicUsize,
}

/// Marks the blocks of a confidential handle, and frees them after its last clone.
struct Secret {
    number: NonZeroU64,
    pool: Pool,
}

impl Pool {
    /// An empty pool that will keep at most `idle_limit` bytes for reuse.
    pub fn new(idle_limit: usize) -> Self {
        Self { store: Some(Arc::new(Store::new(idle_limit))), secret: None }
    }

    /// A handle on the same pool for decrypted data.
    ///
    /// What it hands back is lent again only to it and its clones, and is freed once they and their
    /// blocks are gone. A handle that is confidential already gives a clone.
    pub fn confidential(&self) -> Self {
        static SECRETS: AtomicU64 = AtomicU64::new(0);
        if self.secret.is_some() {
            return self.clone();
        }
        let number = NonZeroU64::MIN.saturating_add(SECRETS.fetch_add(1, Relaxed));
        let secret = Secret { number, pool: self.clone() };
        Self { store: self.store.clone(), secret: Some(Arc::new(secret)) }
    }

    /// The bytes in pages and arrays that are alive, not counting those under 2 KiB.
    pub fn lent_bytes(&self) -> usize {
        self.store().lent_bytes.load(Relaxed)
    }

    /// The bytes that wait to be used again.
    pub fn idle_bytes(&self) -> usize {
        self.store().idle.lock().map_or(0, |idle| idle.bytes())
    }

    /// Frees all that waits to be used again.
    pub fn release_idle(&self) {
        if let Ok(mut idle) = self.store().idle.lock() {
            *idle = Idle::new();
        }
    }

    /// The calling thread, as a borrower through this handle.
    pub(super) fn borrower(&self) -> Borrower {
        Borrower::current(self.secret.as_ref().map(|secret| secret.number))
    }

    /// Memory that has `len` bytes after a cache line boundary, unless the allocator refuses.
    pub(super) fn lend(&self, len: usize, borrower: Borrower) -> Option<Allocation> {
        let store = self.store();
        let needed = len.checked_add(CACHE_LINE)?;
        let recycled = store.try_lock().and_then(|mut idle| idle.take(needed, borrower));
        let allocation = recycled.or_else(|| store.allocate(size_class(len)?))?;
        if let Some(slab) = allocation.slab() {
            slab.begin();
        }
        store.lent_bytes.fetch_add(allocation.len(), Relaxed);
        Some(allocation)
    }

    pub(super) fn take_back(&self, allocation: Allocation, borrower: Borrower) {
        let store = self.store();
        let len = allocation.len();
        let still_lent = store.lent_bytes.fetch_sub(len, Relaxed) - len;
        if let Some(slab) = allocation.slab() {
            slab.end();
        }
        let Some(mut idle) = store.try_lock() else { return };
        let results_are_gone = still_lent <= STREAMING_BYTES / 2;
        if allocation.slab().is_some() && (results_are_gone || len > store.idle_limit) {
            idle.free_all_slabs();
        } else if len <= store.idle_limit {
            idle.keep(allocation, borrower, store.idle_limit);
        }
    }

    #[inline]
    fn store(&self) -> &Store {
        self.store.as_deref().unwrap_or(&SHARED)
    }
}

/// The size to allocate for `len` bytes. There are eight sizes to each doubling, so that pages of
/// about one size can take each other's blocks.
fn size_class(len: usize) -> Option<usize> {
    let step = 1 << (len.ilog2() - 3);
    len.checked_next_multiple_of(step)?.checked_add(CACHE_LINE)
}

impl Store {
    const fn new(idle_limit: usize) -> Self {
        Self { idle: Mutex::new(Idle::new()), idle_limit, lent_bytes: AtomicUsize::new(0) }
    }

    /// Never blocks: after a `fork`, the thread that holds the lock may not exist.
    fn try_lock(&self) -> Option<MutexGuard<'_, Idle>> {
        for _ in 0..64 {
            if let Ok(idle) = self.idle.try_lock() {
                return Some(idle);
            }
            std::hint::spin_loop();
        }
        None
    }

    fn allocate(&self, size: usize) -> Option<Allocation> {
        let results_are_kept = self.lent_bytes.load(Relaxed) > STREAMING_BYTES;
        if results_are_kept
            && size <= SLAB_BYTES / 3
            && let Some(part) = self.carve(size)
        {
            return Some(part);
        }
        Allocation::zeroed(size)
    }

    /// The slab is out of the pool while it is carved. Were two threads to touch one fresh huge
    /// page, the system would clear a page for each of them.
    fn carve(&self, size: usize) -> Option<Allocation> {
        let open = self.try_lock()?.slabs.pop();
        let mut slab = open.filter(|slab| slab.has_room_for(size)).or_else(Slab::new)?;
        let part = Allocation::Carved(slab.carve(size), slab.loans.clone());
        if let Some(mut idle) = self.try_lock() {
            idle.slabs.push(slab);
        }
        Some(part)
    }
}

impl Drop for Secret {
    fn drop(&mut self) {
        // Worth a longer wait than a single block is. Nobody else could take these blocks anyway.
        for _ in 0..1000 {
            if let Some(mut idle) = self.pool.store().try_lock() {
                return idle.free_secret(self.number);
            }
            std::thread::yield_now();
        }
    }
}

impl fmt::Debug for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pool")
            .field("lent_bytes", &self.lent_bytes())
            .field("idle_limit", &self.store().idle_limit)
            .finish_non_exhaustive()
    }
}
