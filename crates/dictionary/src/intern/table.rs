//! A hash table for keys that fit registers, in which a hit is one load and one comparison.

use std::hash::{BuildHasher, Hash};
use std::hint::select_unpredictable;

use foldhash::fast::RandomState;

use super::index::VACANT;

/// Up to this many slots a table stays nearly empty, so that few keys are out of their own slot.
const SPARSE_SLOTS: usize = 1 << 13;
/// How many keys [`Table::look_up_all`] takes at once. A position among them fits a byte.
pub(super) const BLOCK: usize = 256;

#[derive(Clone, Debug)]
pub(super) struct Table<K> {
    /// A power of two of keys, each with its index. A key that finds its own slot taken goes in the
    /// next free one.
    slots: Vec<(K, u32)>,
    len: usize,
    hasher: RandomState,
}

impl<K: Copy + Default> Default for Table<K> {
    fn default() -> Self {
        Self { slots: vec![(K::default(), VACANT)], len: 0, hasher: RandomState::default() }
    }
}

impl<K: Copy + Default + Eq + Hash> Table<K> {
    pub fn len(&self) -> usize {
        self.len
    }

    /// The index of `key`. If it has none, `add` gives it one.
    #[inline(always)]
    pub fn index(&mut self, key: K, add: impl FnOnce() -> u32) -> u32 {
        let place = self.place(key);
        match self.slots[place] {
            (_, VACANT) => self.insert(key, place, add()),
            (_, index) => index,
        }
    }

    /// Fills in the index of each of up to [`BLOCK`] `keys` that is in its own slot. Returns the
    /// positions of the others, which are left for [`index`](Self::index).
    ///
    /// The loop has no branch on the data. So no time is lost to wrong guesses, and the processor
    /// can wait for many slots at once.
    #[inline(always)]
    pub fn look_up_all<'a>(
        &self,
        keys: impl Iterator<Item = K>,
        indexes: &mut [u32],
        misses: &'a mut [u8; BLOCK],
    ) -> &'a [u8] {
        let mask = self.slots.len() - 1;
        let slots = &self.slots[..=mask];
        let hasher = self.hasher.clone();
        let mut count = 0;
        for (position, (key, index)) in keys.zip(indexes).enumerate() {
            let (found, found_index) = slots[hasher.hash_one(key) as usize & mask];
            *index = select_unpredictable(found == key, found_index, VACANT);
            misses[count % BLOCK] = position as u8;
            count += usize::from(*index == VACANT);
        }
        &misses[..count]
    }

    /// Where `key` is, or would go.
    #[inline(always)]
    fn place(&self, key: K) -> usize {
        let mask = self.slots.len() - 1;
        let mut place = self.hasher.hash_one(key) as usize & mask;
        loop {
            let (found, index) = self.slots[place];
            if found == key || index == VACANT {
                return place;
            }
            place = (place + 1) & mask;
        }
    }

    /// Puts `key` in the vacant slot at `place`, and returns its `index`.
    #[inline]
    fn insert(&mut self, key: K, place: usize, index: u32) -> u32 {
        self.slots[place] = (key, index);
        self.len += 1;
        let slots_per_key = if self.slots.len() < SPARSE_SLOTS { 16 } else { 3 };
        if self.len * slots_per_key > self.slots.len() {
            self.grow();
        }
        index
    }

    #[cold]
    fn grow(&mut self) {
        // Growing in large steps spares moving the keys again. A large table grows in small ones.
        let factor = if self.slots.len() <= 4 * SPARSE_SLOTS { 4 } else { 2 };
        let slots = (self.slots.len() * factor).max(128);
        let old = std::mem::replace(&mut self.slots, vec![(K::default(), VACANT); slots]);
        for (key, index) in old {
            if index != VACANT {
                let place = self.place(key);
                self.slots[place] = (key, index);
            }
        }
    }
}
