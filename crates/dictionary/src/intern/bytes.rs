use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::table::Table;
use super::{grow, next_index};

/// The longest value that a view holds in itself.
const INLINE: usize = 12;
/// Up to this many entries, equal views are likely to be met again soon.
const FEW_ENTRIES: usize = 64;

/// For each length, the bytes of a view that hold the value.
static VALUE_BYTES: [u128; INLINE + 1] = {
    let mut masks = [0; INLINE + 1];
    let mut len = 0;
    while len <= INLINE {
        masks[len] = ((1 << (8 * len)) - 1) << 32;
        len += 1;
    }
    masks
};

/// Builds a dictionary of byte strings.
#[derive(Clone, Debug, Default)]
pub struct Interner {
    /// Keyed by the halves of the view.
    short: Table<(u64, u64)>,
    long: HashTable<u32>,
    hasher: RandomState,
    entries: Entries,
}

#[derive(Clone, Debug, Default)]
struct Entries {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Entries {
    #[inline]
    fn range(&self, index: usize) -> Range<usize> {
        let start = if index == 0 { 0 } else { self.ends[index - 1] };
        start..self.ends[index]
    }

    #[inline]
    fn get(&self, index: usize) -> &[u8] {
        &self.bytes[self.range(index)]
    }

    fn push(&mut self, value: &[u8]) -> u32 {
        self.bytes.extend_from_slice(value);
        self.ends.push(self.bytes.len());
        next_index(self.ends.len() - 1)
    }
}

impl Interner {
    /// The index of `value`, which is added if it is new.
    ///
    /// # Panics
    /// If there would be 2³² entries.
    #[inline]
    pub fn intern(&mut self, value: &[u8]) -> u32 {
        self.intern_within(value, 0..value.len())
    }

    /// [`intern`](Self::intern) for `bytes[range]`. The bytes after it let a short value be
    /// loaded whole.
    #[inline(always)]
    pub fn intern_within(&mut self, bytes: &[u8], range: Range<usize>) -> u32 {
        let len = range.len();
        if len > INLINE {
            return self.intern_long(&bytes[range]);
        }
        let wide = bytes[range.start..].first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; 16];
            padded[..len].copy_from_slice(&bytes[range]);
            padded
        });
        self.intern_short(u128::from_le_bytes(wide) << 32 & VALUE_BYTES[len] | len as u128)
    }

    /// Appends the index of each of `views`, which are as in Arrow: a 32-bit length, then up to 12
    /// bytes padded with zeros, or else where the value lies, which `find` looks up.
    pub fn intern_views<'a>(
        &mut self,
        views: &[u128],
        find: impl Fn(u128) -> &'a [u8],
        indexes: &mut Vec<u32>,
    ) {
        let pairs = views.iter().zip(grow(indexes, views.len()));
        if self.long.is_empty() || self.len() > FEW_ENTRIES || views.len() < 1024 {
            return pairs.for_each(|(&view, index)| *index = self.intern_view(view, &find));
        }
        // Views that came out of a dictionary repeat bit for bit, so the long ones too can be
        // known by sight. Those that do not repeat soon fill the table.
        let mut seen = Table::default();
        let mut count = 0;
        for (&view, index) in pairs {
            *index = match count > 2 * FEW_ENTRIES {
                true => self.intern_view(view, &find),
                false => seen.index(halves(view), || {
                    count += 1;
                    self.intern_view(view, &find)
                }),
            };
        }
    }

    #[inline(always)]
    fn intern_view<'a>(&mut self, view: u128, find: impl Fn(u128) -> &'a [u8]) -> u32 {
        match view as u32 as usize {
            ..=INLINE => self.intern_short(view),
            _ => self.intern_long(find(view)),
        }
    }

    #[inline(always)]
    fn intern_short(&mut self, view: u128) -> u32 {
        let entries = &mut self.entries;
        let add = move || entries.push(&view.to_le_bytes()[4..][..view as u32 as usize]);
        self.short.index(halves(view), add)
    }

    fn intern_long(&mut self, value: &[u8]) -> u32 {
        let Self { long, hasher, entries, .. } = self;
        let hash = hasher.hash_one(value);
        if let Some(&index) = long.find(hash, |&index| entries.get(index as usize) == value) {
            return index;
        }
        let index = entries.push(value);
        long.insert_unique(hash, index, |&index| hasher.hash_one(entries.get(index as usize)));
        index
    }

    /// Makes room for `count` more entries of over 12 bytes, so that none has to be hashed twice.
    pub fn reserve_long(&mut self, count: usize) {
        let Self { long, hasher, entries, .. } = self;
        long.reserve(count, |&index| hasher.hash_one(entries.get(index as usize)));
    }

    /// The distinct values, in the order of their indexes.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        (0..self.len()).map(|index| self.entries.get(index))
    }

    /// The value that has `index`.
    ///
    /// # Panics
    /// If there is none.
    #[inline]
    pub fn entry(&self, index: usize) -> &[u8] {
        self.entries.get(index)
    }

    /// All the bytes from the start of the value that has `index`, and that value's length. The
    /// bytes after a short value let it be loaded whole.
    ///
    /// # Panics
    /// If there is none.
    #[inline]
    pub fn entry_onward(&self, index: usize) -> (&[u8], usize) {
        let range = self.entries.range(index);
        (&self.entries.bytes[range.start..], range.len())
    }

    /// The distinct values, joined.
    pub fn bytes(&self) -> &[u8] {
        &self.entries.bytes
    }

    #[inline]
    fn len(&self) -> usize {
        self.entries.ends.len()
    }
}

#[inline(always)]
fn halves(view: u128) -> (u64, u64) {
    (view as u64, (view >> 64) as u64)
}
