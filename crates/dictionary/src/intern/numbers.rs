use std::hash::Hash;

use super::table::Table;
use super::{VACANT, grow, next_index};

/// The widest range of integers that is looked up without hashing.
const WIDEST_WINDOW: u64 = 1 << 17;

/// Builds a dictionary of `u32` or `u64`. Other numbers go in as their bits.
#[derive(Clone, Debug, Default)]
pub struct NumberInterner<T: Copy + Default> {
    table: Table<T>,
    entries: Vec<T>,
    /// The indexes of the integers from `start` up, as far as they have been asked for.
    window: Vec<u32>,
    start: u64,
}

impl<T: Copy + Default + Eq + Hash + Into<u64>> NumberInterner<T> {
    /// The index of `value`, which is added if it is new.
    ///
    /// # Panics
    /// If there would be 2³² entries.
    #[inline(always)]
    pub fn intern(&mut self, value: T) -> u32 {
        let entries = &mut self.entries;
        self.table.index(value, move || {
            entries.push(value);
            next_index(entries.len() - 1)
        })
    }

    /// Appends the index of each of `values`. `bounds`, their least and greatest as signed or as
    /// unsigned integers, make that faster if they are close. They need not be right.
    pub fn intern_all(&mut self, values: &[T], bounds: Option<(T, T)>, indexes: &mut Vec<u32>) {
        let pairs = values.iter().zip(grow(indexes, values.len()));
        if !bounds.is_some_and(|(least, greatest)| self.cover(least, greatest, values.len())) {
            return pairs.for_each(|(&value, index)| *index = self.intern(value));
        }
        let mut window = std::mem::take(&mut self.window);
        let start = self.start;
        for (&value, index) in pairs {
            let at = Self::distance(start, value) as usize;
            *index = match window.get(at) {
                Some(&index) if index != VACANT => index,
                _ => self.remember(value, window.get_mut(at)),
            };
        }
        self.window = window;
    }

    #[cold]
    fn remember(&mut self, value: T, slot: Option<&mut u32>) -> u32 {
        let index = self.intern(value);
        if let Some(slot) = slot {
            *slot = index;
        }
        index
    }

    /// Moves the window over the bounds, if `len` values repay that.
    fn cover(&mut self, least: T, greatest: T, len: usize) -> bool {
        let span = Self::distance(least.into(), greatest);
        let is_inside = |value| Self::distance(self.start, value) < self.window.len() as u64;
        if is_inside(least) && is_inside(greatest) {
            return true;
        }
        if span >= WIDEST_WINDOW.min(4 * len as u64) {
            return false;
        }
        // The margins leave room for later values to stray.
        self.start = least.into().wrapping_sub(span / 2);
        self.window.clear();
        self.window.resize(2 * span as usize + 1, VACANT);
        true
    }

    /// How far `value` is above `start`, wrapping at the width of a `T`.
    #[inline(always)]
    fn distance(start: u64, value: T) -> u64 {
        value.into().wrapping_sub(start) & u64::MAX >> (64 - 8 * size_of::<T>())
    }

    /// The distinct values, in the order of their indexes.
    pub fn entries(&self) -> &[T] {
        &self.entries
    }
}
