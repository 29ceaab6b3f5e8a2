//! A hash table for keys that fit registers, in which a hit is one load and one comparison.

use std::hash::{BuildHasher, Hash};
use std::hint::select_unpredictable;

use foldhash::fast::RandomState;

use super::index::VACANT;

/// Up to this many slots a table stays nearly empty, so that few keys are out of their own slot.
const SPARSE_SLOTS: usize = 1 << 13;
/// How many keys to give [`Table::look_up_all`] at once.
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

    /// Fills in the index of each of `keys` that is in its own slot. The others get [`VACANT`], and
    /// are left for [`index`](Self::index). Says whether there are any.
    ///
    /// The loop has no branch on the data. So no time is lost to wrong guesses, and the processor
    /// can wait for many slots at once.
    #[inline(always)]
    pub fn look_up_all(&self, keys: impl Iterator<Item = K>, indexes: &mut [u32]) -> bool {
        let mask = self.slots.len() - 1;
        let slots = &self.slots[..=mask];
        let hasher = self.hasher.clone();
        let mut greatest = 0;
        for (key, index) in keys.zip(indexes) {
            let (found, found_index) = slots[hasher.hash_one(key) as usize & mask];
            *index = select_unpredictable(found == key, found_index, VACANT);
            greatest = greatest.max(*index);
        }
        greatest == VACANT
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

/// Replaces each index that [`Table::look_up_all`] left vacant with what `intern` makes of its key.
#[inline(always)]
pub(super) fn fill_vacancies<K: Clone>(
    keys: &[K],
    indexes: &mut [u32],
    mut intern: impl FnMut(K) -> u32,
) {
    for (keys, indexes) in keys.chunks(64).zip(indexes.chunks_mut(64)) {
        // Going by a mask costs one wrong guess for each 64 keys, and not one for each vacancy.
        let mut vacancies = 0u64;
        for (position, &index) in indexes.iter().enumerate() {
            vacancies |= u64::from(index == VACANT) << position;
        }
        while vacancies != 0 {
            let position = vacancies.trailing_zeros() as usize;
            indexes[position] = intern(keys[position].clone());
            vacancies &= vacancies - 1;
        }
    }
}
