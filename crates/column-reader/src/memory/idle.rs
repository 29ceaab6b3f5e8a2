//! The memory that waits in a pool to be used again.

use std::collections::VecDeque;
use std::num::{NonZeroU64, NonZeroUsize};
use std::ptr::NonNull;

use super::allocation::Allocation;
use super::slab::{SLAB_BYTES, Slab, SlabLoans};

/// More blocks than this would take too long to search.
const MOST_BLOCKS: usize = 256;

/// Who has a block, or had it last.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Borrower {
    /// Tells threads apart. A block that another core wrote last must be fetched from its cache.
    thread: NonZeroUsize,
    /// The number of the confidential handle that the block was borrowed through, if it was.
    secret: Option<NonZeroU64>,
}

impl Borrower {
    /// The calling thread.
    pub(super) fn current(secret: Option<NonZeroU64>) -> Self {
        thread_local!(static MARK: u8 = const { 0 });
        let thread = MARK.with(|mark| NonNull::from_ref(mark).addr());
        Self { thread, secret }
    }

    /// Whether this borrower may see what `last` left in a block.
    fn may_follow(self, last: Self) -> bool {
        last.secret.is_none() || last.secret == self.secret
    }
}

/// A pool's idle blocks and slabs.
pub(super) struct Idle {
    /// The most recently returned is last.
    blocks: VecDeque<(Allocation, Borrower)>,
    block_bytes: usize,
    /// Slabs that have room left, and that no thread is carving from.
    pub(super) slabs: Vec<Slab>,
    /// The one slab that is kept although none of its parts is in use.
    spare_slab: Option<SlabLoans>,
}

impl Idle {
    pub(super) const fn new() -> Self {
        Self { blocks: VecDeque::new(), block_bytes: 0, slabs: Vec::new(), spare_slab: None }
    }

    /// No less than the bytes that would be freed with the pool.
    pub(super) fn bytes(&self) -> usize {
        let has_spare_slab = self.spare_slab.as_ref().is_some_and(SlabLoans::is_unused);
        self.block_bytes + if has_spare_slab { SLAB_BYTES } else { 0 }
    }

    /// Takes out a block of at least `len` bytes and not many more, if there is one.
    pub(super) fn take(&mut self, len: usize, borrower: Borrower) -> Option<Allocation> {
        let sizes = len..=len.saturating_add(len / 2);
        let suits = |(block, last): &(Allocation, Borrower)| {
            sizes.contains(&block.len()) && borrower.may_follow(*last)
        };
        let own = self.blocks.iter().rposition(|it| it.1.thread == borrower.thread && suits(it));
        let found = own.or_else(|| self.blocks.iter().position(suits))?;
        self.remove(found)
    }

    /// Keeps `block`, and lets the oldest blocks go until the pool holds at most `limit` bytes.
    pub(super) fn keep(&mut self, block: Allocation, borrower: Borrower, limit: usize) {
        // One idle part keeps a whole slab alive, so only the slab that fell unused last stays.
        if let Some(latest) = block.slab().filter(|slab| slab.is_unused()) {
            self.free_slabs(|slab| slab.is_unused() && !slab.is_of_same_slab(latest));
            self.spare_slab = Some(latest.clone());
        }
        self.block_bytes += block.len();
        self.blocks.push_back((block, borrower));
        while self.bytes() > limit || self.blocks.len() > MOST_BLOCKS {
            if self.remove(0).is_none() {
                self.free_all_slabs();
            }
        }
    }

    /// Lets go of every slab and every part of one.
    pub(super) fn free_all_slabs(&mut self) {
        self.spare_slab = None;
        self.free_slabs(|_| true);
    }

    /// Lets go of the blocks that were borrowed through the confidential handle numbered `secret`.
    pub(super) fn free_secret(&mut self, secret: NonZeroU64) {
        self.free_blocks(|_, last| last.secret == Some(secret));
    }

    fn free_slabs(&mut self, is_freed: impl Fn(&SlabLoans) -> bool) {
        self.slabs.retain(|slab| !is_freed(&slab.loans));
        self.free_blocks(|block, _| block.slab().is_some_and(&is_freed));
    }

    fn free_blocks(&mut self, is_freed: impl Fn(&Allocation, Borrower) -> bool) {
        self.blocks.retain(|(block, last)| !is_freed(block, *last));
        self.block_bytes = self.blocks.iter().map(|(block, _)| block.len()).sum();
    }

    fn remove(&mut self, index: usize) -> Option<Allocation> {
        let (block, _) = self.blocks.remove(index)?;
        self.block_bytes -= block.len();
        Some(block)
    }
}
