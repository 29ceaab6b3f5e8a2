//! A dictionary of byte strings.
//!
//! A string of up to 12 bytes is looked up as an Arrow view: its length and its bytes in 128 bits.
//! A longer one is hashed and compared byte by byte.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::entries::Entries;
use super::index::append_slots;
use super::table::{BLOCK, Table, fill_vacancies};

/// The longest value that a view holds in itself.
const INLINE: usize = 12;
/// How many values are tested at once for being all the same.
const RUN: usize = 64;
/// In fewer views than this, remembering those of long values does not pay.
const LEAST_REMEMBERED_VIEWS: usize = 1024;
/// The most views that are remembered.
const MOST_REMEMBERED_VIEWS: usize = 2048;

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

/// The length of `bytes[range]` and its first 12 bytes, padded with zeros.
#[inline(always)]
fn inline_view(bytes: &[u8], range: Range<usize>) -> u128 {
    let len = range.end - range.start;
    let kept = len.min(INLINE);
    let wide = bytes[range.start..].first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; 16];
        padded[..kept].copy_from_slice(&bytes[range.start..][..kept]);
        padded
    });
    (u128::from_le_bytes(wide) << 32) & VALUE_BYTES[kept] | len.min(INLINE + 1) as u128
}

/// Whether `ranges` are evenly spaced, and all hold one value. The bytes that they span are then
/// equal to themselves one step further on.
#[inline(always)]
fn is_run(bytes: &[u8], ranges: &[Range<usize>]) -> bool {
    let [first, second, .., last] = ranges else { return false };
    let step = second.start.wrapping_sub(first.start);
    let is_in_step = |(position, range): (usize, &Range<usize>)| {
        let distance = step.wrapping_mul(position);
        *range == (first.start.wrapping_add(distance)..first.end.wrapping_add(distance))
    };
    first.end <= second.start
        && is_in_step((ranges.len() - 1, last))
        && bytes.get(first.start..last.end.wrapping_sub(step)) == bytes.get(second.start..last.end)
        && ranges.iter().enumerate().all(is_in_step)
}

/// A view as a key. Two halves need less alignment than one `u128`, so a table's slots are smaller.
#[derive(Clone, Copy, Debug, Default, Eq)]
struct ViewKey(u64, u64);

impl ViewKey {
    #[inline(always)]
    fn of(view: u128) -> Self {
        Self(view as u64, (view >> 64) as u64)
    }
}

impl PartialEq for ViewKey {
    /// Both halves are always compared, so that there is no branch.
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        (self.0 ^ other.0) | (self.1 ^ other.1) == 0
    }
}

impl Hash for ViewKey {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.0);
        hasher.write_u64(self.1);
    }
}

/// A long value in the hash table.
#[derive(Clone, Copy, Debug)]
struct LongEntry {
    index: u32,
    /// Kept so that the table can grow without reading the values again.
    hash: u32,
}

impl LongEntry {
    /// The table takes a slot from the low bits of a hash, and a tag from the high ones.
    #[inline(always)]
    fn table_hash(hash: u32) -> u64 {
        u64::from(hash) << 32 | u64::from(hash)
    }
}

/// Builds a dictionary of byte strings.
#[derive(Clone, Debug, Default)]
pub struct Interner {
    short: Table<ViewKey>,
    long: HashTable<LongEntry>,
    hasher: RandomState,
    entries: Entries,
    /// Whether the last two long values were the same.
    is_in_run: bool,
    /// The long value that was asked for last.
    last_long: u32,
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
        if range.len() > INLINE {
            self.intern_long(&bytes[range])
        } else {
            self.intern_short(inline_view(bytes, range))
        }
    }

    /// Appends the index of the value at each of `ranges` of `bytes`.
    pub fn intern_ranges(&mut self, bytes: &[u8], ranges: &[Range<usize>], indexes: &mut Vec<u32>) {
        let indexes = append_slots(indexes, ranges.len());
        for (ranges, indexes) in ranges.chunks(RUN).zip(indexes.chunks_mut(RUN)) {
            if is_run(bytes, ranges) {
                indexes.fill(self.intern_within(bytes, ranges[0].clone()));
                continue;
            }
            let span = ranges[ranges.len() - 1].end.saturating_sub(ranges[0].start);
            let are_mostly_long = span > 2 * INLINE * ranges.len();
            // The view of a long value is cut short, and so equals no key.
            let keys = ranges.iter().map(|range| ViewKey::of(inline_view(bytes, range.clone())));
            if are_mostly_long {
                for (range, index) in ranges.iter().zip(indexes) {
                    *index = self.intern_within(bytes, range.clone());
                }
            } else if self.short.look_up_all(keys, indexes) {
                fill_vacancies(ranges, indexes, |range| self.intern_within(bytes, range));
            }
        }
    }

    /// Appends the index of each of `views`, which are as in Arrow: a 32-bit length, then up to 12
    /// bytes padded with zeros, or else where the value lies, which `find` looks up.
    pub fn intern_views<'a>(
        &mut self,
        views: &[u128],
        find: impl Fn(u128) -> &'a [u8],
        indexes: &mut Vec<u32>,
    ) {
        let indexes = append_slots(indexes, views.len());
        let mut blocks = views.chunks(BLOCK).zip(indexes.chunks_mut(BLOCK));
        let mut may_remember = views.len() >= LEAST_REMEMBERED_VIEWS;
        while let Some((views, indexes)) = blocks.next() {
            let keys = views.iter().map(|&view| ViewKey::of(view));
            let mut long_values = 0;
            if self.short.look_up_all(keys, indexes) {
                fill_vacancies(views, indexes, |view| {
                    long_values += usize::from(view as u32 as usize > INLINE);
                    self.intern_view(view, &find)
                });
            }
            if may_remember && long_values >= BLOCK / 8 {
                may_remember = false;
                self.intern_repeating_views(&mut blocks, &find);
            }
        }
    }

    /// Takes `blocks` for as long as their views repeat bit for bit, as those do that came out of a
    /// dictionary. A long value can then be known without reading it.
    fn intern_repeating_views<'a, 'b>(
        &mut self,
        blocks: &mut impl Iterator<Item = (&'b [u128], &'b mut [u32])>,
        find: impl Fn(u128) -> &'a [u8],
    ) {
        let mut remembered = Table::default();
        for (views, indexes) in blocks {
            let known = remembered.len();
            let keys = views.iter().map(|&view| ViewKey::of(view));
            if remembered.look_up_all(keys, indexes) {
                fill_vacancies(views, indexes, |view| {
                    remembered.index(ViewKey::of(view), || self.intern_view(view, &find))
                });
            }
            let are_mostly_new = remembered.len() - known > BLOCK * 3 / 4;
            if are_mostly_new || remembered.len() > MOST_REMEMBERED_VIEWS {
                break;
            }
        }
    }

    #[inline(always)]
    fn intern_view<'a>(&mut self, view: u128, find: impl Fn(u128) -> &'a [u8]) -> u32 {
        if view as u32 as usize <= INLINE {
            self.intern_short(view)
        } else {
            self.intern_long(find(view))
        }
    }

    #[inline(always)]
    fn intern_short(&mut self, view: u128) -> u32 {
        let entries = &mut self.entries;
        let len = view as u32 as usize;
        self.short.index(ViewKey::of(view), move || entries.push(&view.to_le_bytes()[4..][..len]))
    }

    fn intern_long(&mut self, value: &[u8]) -> u32 {
        // Within a run of one value, comparing it is enough.
        if self.is_in_run && self.entries.get(self.last_long as usize) == value {
            return self.last_long;
        }
        let index = self.hash_long(value);
        self.is_in_run = index == self.last_long;
        self.last_long = index;
        index
    }

    #[inline(always)]
    fn hash_long(&mut self, value: &[u8]) -> u32 {
        let Self { long, hasher, entries, .. } = self;
        let mut hasher = hasher.build_hasher();
        hasher.write(value);
        let hash = hasher.finish() as u32;
        let table_hash = LongEntry::table_hash(hash);
        let is_equal =
            |entry: &LongEntry| entry.hash == hash && entries.get(entry.index as usize) == value;
        if let Some(entry) = long.find(table_hash, is_equal) {
            return entry.index;
        }
        let index = entries.push(value);
        let rehash = |entry: &LongEntry| LongEntry::table_hash(entry.hash);
        long.insert_unique(table_hash, LongEntry { index, hash }, rehash);
        index
    }

    /// Makes room for `count` more entries of over 12 bytes.
    pub fn reserve_long(&mut self, count: usize) {
        self.long.reserve(count, |entry| LongEntry::table_hash(entry.hash));
    }

    /// The distinct values, in the order of their indexes.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        (0..self.entries.len()).map(|index| self.entries.get(index))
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
}
