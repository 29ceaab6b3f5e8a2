//! A dictionary of numbers.

use std::hash::Hash;

use super::index::{VACANT, append_slots, next_index};
use super::table::{BLOCK, Table, fill_vacancies};

/// The widest range of integers that is looked up without hashing.
const WIDEST_WINDOW: u64 = 1 << 17;

/// Builds a dictionary of `u32` or `u64`. Other numbers go in as their bits.
#[derive(Clone, Debug, Default)]
pub struct NumberInterner<T: Copy + Default> {
    table: Table<T>,
    entries: Vec<T>,
    /// A cache of the indexes of the integers from `window_start` up.
    window: Vec<u32>,
    window_start: u64,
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
        let indexes = append_slots(indexes, values.len());
        if bounds.is_some_and(|(least, greatest)| self.move_window(least, greatest, values.len())) {
            self.intern_by_window(values, indexes);
        } else {
            self.intern_by_hash(values, indexes);
        }
    }

    fn intern_by_hash(&mut self, values: &[T], indexes: &mut [u32]) {
        for (values, indexes) in values.chunks(BLOCK).zip(indexes.chunks_mut(BLOCK)) {
            if self.table.look_up_all(values.iter().copied(), indexes) {
                fill_vacancies(values, indexes, |value| self.intern(value));
            }
        }
    }

    fn intern_by_window(&mut self, values: &[T], indexes: &mut [u32]) {
        let mut owned_window = std::mem::take(&mut self.window);
        let window = owned_window.as_mut_slice();
        let start = self.window_start;
        for (&value, index) in values.iter().zip(indexes) {
            let offset = Self::distance(start, value) as usize;
            *index = match window.get(offset) {
                Some(&index) if index != VACANT => index,
                _ => self.intern_and_cache(value, window.get_mut(offset)),
            };
        }
        self.window = owned_window;
    }

    #[cold]
    fn intern_and_cache(&mut self, value: T, slot: Option<&mut u32>) -> u32 {
        let index = self.intern(value);
        if let Some(slot) = slot {
            *slot = index;
        }
        index
    }

    /// Moves the window over the bounds, if `len` values repay that. Says whether it covers them.
    fn move_window(&mut self, least: T, greatest: T, len: usize) -> bool {
        let is_inside = |value| Self::distance(self.window_start, value) < self.window.len() as u64;
        if is_inside(least) && is_inside(greatest) {
            return true;
        }
        let span = Self::distance(least.into(), greatest);
        if span >= WIDEST_WINDOW.min(4 * len as u64) {
            return false;
        }
        // The margins leave room for later values to stray.
        self.window_start = least.into().wrapping_sub(span / 2);
        self.window.clear();
        self.window.resize(2 * span as usize + 1, VACANT);
        true
    }

    /// How far `value` is above `start`, wrapping at the width of a `T`.
    #[inline(always)]
    fn distance(start: u64, value: T) -> u64 {
        let mask = u64::MAX >> (64 - 8 * size_of::<T>());
        value.into().wrapping_sub(start) & mask
    }

    /// The distinct values, in the order of their indexes.
    pub fn entries(&self) -> &[T] {
        &self.entries
    }
}
