//! Huge pages for results that are kept.
//!
//! While a caller keeps its results nothing is recycled, and a fault for each fresh 4 KiB takes
//! several times as long as decoding it. Most arrays are smaller than a huge page, so several are
//! carved from one slab. A slab is freed with the last of its parts.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use bytes::{Bytes, BytesMut};

pub(super) const HUGE_PAGE: usize = 2 << 20;
pub(super) const SLAB_BYTES: usize = 4 * HUGE_PAGE;

/// A slab from which parts are still being carved.
pub(super) struct Slab {
    /// What is left, as spare capacity.
    rest: BytesMut,
    pub(super) loans: SlabLoans,
}

/// How many parts of one slab are in use. All its parts share the count.
#[derive(Clone, Debug, Default)]
pub(super) struct SlabLoans(Arc<AtomicUsize>);

impl Slab {
    /// `None` if the allocator refuses.
    pub(super) fn new() -> Option<Self> {
        let mut memory = Vec::new();
        memory.try_reserve_exact(SLAB_BYTES + HUGE_PAGE).ok()?;
        advise_huge_pages(memory.spare_capacity_mut());
        let mut memory = BytesMut::from(Bytes::from(memory));
        let misalignment = memory.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        let mut rest = memory.split_off(misalignment);
        drop(rest.split_off(SLAB_BYTES));
        Some(Self { rest, loans: SlabLoans::default() })
    }

    pub(super) fn has_room_for(&self, size: usize) -> bool {
        self.rest.capacity() >= size
    }

    /// The next `size` bytes, zeroed.
    pub(super) fn carve(&mut self, size: usize) -> BytesMut {
        let rest = self.rest.split_off(size);
        let mut part = std::mem::replace(&mut self.rest, rest);
        part.resize(size, 0);
        part
    }
}

impl SlabLoans {
    pub(super) fn begin(&self) {
        self.0.fetch_add(1, Relaxed);
    }

    pub(super) fn end(&self) {
        self.0.fetch_sub(1, Relaxed);
    }

    /// Whether no part is in use, so that only the pool keeps the slab alive.
    pub(super) fn is_unused(&self) -> bool {
        self.0.load(Relaxed) == 0
    }

    pub(super) fn is_of_same_slab(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// Asks the system to back the aligned middle of `memory` with huge pages.
#[cfg(target_os = "linux")]
pub(super) fn advise_huge_pages<T>(memory: &mut [T]) {
    let start = memory.as_mut_ptr().cast::<u8>();
    let misalignment = start.addr().wrapping_neg() % HUGE_PAGE;
    let len = size_of_val(memory).saturating_sub(misalignment) / HUGE_PAGE * HUGE_PAGE;
    if len > 0 {
        #[expect(unsafe_code)]
        // SAFETY: the range lies within `memory`, and this advice changes no byte of it.
        unsafe {
            libc::madvise(start.wrapping_add(misalignment).cast(), len, libc::MADV_HUGEPAGE);
        }
    }
}

#[cfg(not(target_os = "linux"))]
pub(super) fn advise_huge_pages<T>(_memory: &mut [T]) {}
