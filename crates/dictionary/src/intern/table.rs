//! A hash table for keys that fit registers, in which a hit is one load and one comparison.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::RandomState;

use super::VACANT;

/// A collision costs a mispredicted branch, so a table stays nearly empty while that is cheap.
const SPARSE_SLOTS: usize = 1 << 13;

#[derive(Clone, Debug)]
pub(super) struct Table<K> {
    /// A power of two of them, probed in order.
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
    /// The index of `key`. If it has none, `add` gives it one.
    #[inline(always)]
    pub fn index(&mut self, key: K, add: impl FnOnce() -> u32) -> u32 {
        match self.slots[self.place(key)] {
            (_, VACANT) => self.insert(key, add),
            (_, index) => index,
        }
    }

    /// Where `key` is, or would go.
    #[inline(always)]
    fn place(&self, key: K) -> usize {
        let mut at = self.hasher.hash_one(key) as usize;
        loop {
            at &= self.slots.len() - 1;
            let (found, index) = self.slots[at];
            if found == key || index == VACANT {
                return at;
            }
            at += 1;
        }
    }

    #[cold]
    fn insert(&mut self, key: K, add: impl FnOnce() -> u32) -> u32 {
        self.len += 1;
        let is_small = self.slots.len() < SPARSE_SLOTS;
        if self.len * if is_small { 16 } else { 3 } > self.slots.len() {
            let slots = (self.slots.len() * if is_small { 4 } else { 2 }).max(128);
            let old = std::mem::replace(&mut self.slots, vec![(K::default(), VACANT); slots]);
            for slot in old.into_iter().filter(|slot| slot.1 != VACANT) {
                let at = self.place(slot.0);
                self.slots[at] = slot;
            }
        }
        let at = self.place(key);
        let index = add();
        self.slots[at] = (key, index);
        index
    }
}
