//! The memory behind a block.

use std::ops::{Deref, DerefMut};

use bytes::BytesMut;

use super::slab::{HUGE_PAGE, SlabLoans, advise_huge_pages};

pub(super) const CACHE_LINE: usize = 64;

/// Initialised bytes, aligned for every Arrow type.
#[derive(Debug)]
pub(super) enum Allocation {
    /// Straight from the allocator.
    Whole(Vec<u128>),
    /// A part of a slab.
    Carved(BytesMut, SlabLoans),
}

impl Allocation {
    /// At least `len` zeros, unless the allocator refuses.
    pub(super) fn zeroed(len: usize) -> Option<Self> {
        let words = len.div_ceil(size_of::<u128>());
        let mut words = bytemuck::allocation::try_zeroed_vec(words).ok()?;
        if len >= HUGE_PAGE {
            advise_huge_pages(&mut words);
        }
        Some(Self::Whole(words))
    }

    /// The loans of the slab that this is a part of, if it is one.
    pub(super) fn slab(&self) -> Option<&SlabLoans> {
        match self {
            Self::Whole(_) => None,
            Self::Carved(_, slab) => Some(slab),
        }
    }

    /// How many bytes come before the first cache line boundary.
    #[inline]
    pub(super) fn misalignment(&self) -> usize {
        self.as_ptr().addr().wrapping_neg() % CACHE_LINE
    }
}

impl Default for Allocation {
    fn default() -> Self {
        Self::Whole(Vec::new())
    }
}

impl Deref for Allocation {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Whole(words) => bytemuck::cast_slice(words),
            Self::Carved(bytes, _) => bytes,
        }
    }
}

impl DerefMut for Allocation {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        match self {
            Self::Whole(words) => bytemuck::cast_slice_mut(words),
            Self::Carved(bytes, _) => bytes,
        }
    }
}
