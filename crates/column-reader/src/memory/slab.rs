//! Huge pages for results that are kept.
//!
//! Nothing is recycled then, and a fault for each fresh 4 KiB takes several times as long as
//! decoding it. An array is smaller than a huge page, so several are carved from one slab.

use bytes::{Bytes, BytesMut};

const HUGE_PAGE: usize = 2 << 20;
const SLAB: usize = 4 * HUGE_PAGE;

/// What is left of a slab, as spare capacity.
pub(super) struct Slab(BytesMut);

/// An empty buffer with room for `size` bytes, from the `current` slab or from a new one.
pub(super) fn carve(current: &mut Option<Slab>, size: usize) -> Option<BytesMut> {
    if size > SLAB / 3 {
        return Some(Slab::new(size)?.0);
    }
    if current.as_ref().is_none_or(|slab| slab.0.capacity() < size) {
        *current = Some(Slab::new(SLAB)?);
    }
    let Slab(room) = current.as_mut()?;
    let rest = room.split_off(size);
    Some(std::mem::replace(room, rest))
}

impl Slab {
    fn new(size: usize) -> Option<Self> {
        let mut memory = Vec::new();
        memory.try_reserve_exact(size.checked_add(HUGE_PAGE)?).ok()?;
        let mut memory = BytesMut::from(Bytes::from(memory));
        let mut room = memory.split_off(memory.as_ptr().addr().wrapping_neg() % HUGE_PAGE);
        drop(room.split_off(size));
        #[cfg(target_os = "linux")]
        #[expect(unsafe_code)]
        // SAFETY: `room` owns the range, and this advice changes no byte of it. It may be ignored.
        unsafe {
            libc::madvise(
                room.as_mut_ptr().cast(),
                size / HUGE_PAGE * HUGE_PAGE,
                libc::MADV_HUGEPAGE,
            );
        }
        Some(Self(room))
    }
}
