//! From the keys of an Arrow dictionary to the indexes of the chunk's own.

use std::ops::Range;

use arrow_array::{Array, ArrayRef, make_array};
use lamella_dictionary::Interner;
use lamella_kernels::Bits;
use lamella_plain::byte_array::PREFIX;

use crate::strings::{Strings, for_each_key};

/// The index of an entry that is not in the chunk's dictionary yet.
const NOT_INTERNED: u32 = u32::MAX;

/// The chunk's index for each entry of one Arrow dictionary of byte arrays.
///
/// An entry is interned only when it is asked for, so that one which no row holds stays out of the
/// file.
#[derive(Debug)]
pub(crate) struct KeyMap {
    entries: ArrayRef,
    indexes: Vec<u32>,
    /// Whether every entry has been interned.
    is_complete: bool,
}

impl KeyMap {
    /// The map in `cached`, which is replaced unless it is for these very `entries`.
    pub fn of<'a>(cached: &'a mut Option<Self>, entries: &dyn Array) -> &'a mut Self {
        cached.take_if(|map| !is_same_memory(&map.entries, entries));
        cached.get_or_insert_with(|| Self {
            entries: make_array(entries.to_data()),
            indexes: vec![NOT_INTERNED; entries.len()],
            is_complete: false,
        })
    }

    /// Interns all the entries, in their order, unless they have over `limit` bytes in PLAIN.
    /// Says whether they are all there now.
    pub fn intern_all(&mut self, interner: &mut Interner, limit: usize) -> bool {
        if !self.is_complete && Self::plain_bytes(&self.entries) <= limit {
            for key in 0..self.indexes.len() {
                if self.entries.is_valid(key) {
                    self.intern(key, interner);
                }
            }
            self.is_complete = true;
        }
        self.is_complete
    }

    /// The size of a dictionary page that holds `entries`.
    pub fn plain_bytes(entries: &dyn Array) -> usize {
        PREFIX * entries.len() + Strings::of(entries).total_length(0..entries.len())
    }

    /// The `present` keys of `slots` whose entries are not interned yet, each once and in order.
    pub fn new_keys(
        &self,
        keys: &dyn Array,
        slots: Range<usize>,
        present: Option<Bits<'_>>,
    ) -> Vec<usize> {
        let mut found = Vec::new();
        let mut is_found = Vec::new();
        if self.is_complete {
            return found;
        }
        for_each_key(keys, slots, present, |key| {
            if self.indexes[key] == NOT_INTERNED {
                is_found.resize(self.indexes.len(), false);
                if !std::mem::replace(&mut is_found[key], true) {
                    found.push(key);
                }
            }
        });
        found.sort_unstable();
        found
    }

    /// Interns the entry of `key`, and returns its index.
    #[cold]
    pub fn intern(&mut self, key: usize, interner: &mut Interner) -> u32 {
        let (buffer, range) = Strings::of(&self.entries).locate(key);
        self.indexes[key] = interner.intern_within(buffer, range);
        self.indexes[key]
    }

    /// Appends the index of each `present` key of `slots`, and returns the sum of the lengths of
    /// their values.
    pub fn translate(
        &mut self,
        keys: &dyn Array,
        slots: Range<usize>,
        present: Option<Bits<'_>>,
        interner: &mut Interner,
        indexes: &mut Vec<u32>,
    ) -> usize {
        let mut length = 0;
        indexes.reserve(slots.len());
        for_each_key(keys, slots, present, |key| {
            let index = match self.indexes[key] {
                NOT_INTERNED => self.intern(key, interner),
                index => index,
            };
            indexes.push(index);
            length += interner.entry(index as usize).len();
        });
        length
    }
}

/// A limit on the distinct values of a chunk, from the sizes of the dictionaries that they came in.
#[derive(Debug, Default)]
pub(crate) struct DistinctBound {
    pub most: usize,
    last_entries: Option<ArrayRef>,
}

impl DistinctBound {
    /// Keys of 32 bits hold any dictionary, so a bound past that of 16 bits need not be tight.
    const LARGEST_OF_INTEREST: usize = 1 << 16;

    /// Counts `slots` values, which come from the Arrow dictionary `entries` if there is one.
    pub fn add(&mut self, slots: usize, entries: Option<&ArrayRef>) {
        match entries {
            Some(entries) if self.most <= Self::LARGEST_OF_INTEREST => {
                let is_known = |last: &ArrayRef| is_same_memory(last, entries) || last == entries;
                if !self.last_entries.as_ref().is_some_and(is_known) {
                    self.most += entries.len();
                }
                self.last_entries = Some(entries.clone());
            }
            _ => self.most += slots,
        }
    }
}

/// Batches that cross a language boundary share a dictionary's buffers, but not the array itself.
fn is_same_memory(left: &dyn Array, right: &dyn Array) -> bool {
    left.to_data().ptr_eq(&right.to_data())
}
