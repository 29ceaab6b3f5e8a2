//! What a page or a chunk really holds.

use fearless_simd::dispatch;
use lamella_column_reader::{Entries, count_levels};
use lamella_schema::{Column, Nesting};
use lamella_statistics::{Extremes, SortOrder};

/// Counts of what has been decoded.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    pub entries: u64,
    pub values: u64,
    pub nans: u64,
    /// The rows that begin here.
    pub rows: u64,
    /// Whether the first entry continues a row.
    pub starts_inside_row: bool,
    /// The sum of the lengths of byte arrays, fixed or not.
    pub value_bytes: u64,
    pub extremes: Extremes,
    /// How many entries have each repetition level. Empty for a column in no group.
    pub repetition: Vec<u64>,
    /// How many entries have each definition level. Empty for a column in no group.
    pub definition: Vec<u64>,
    /// Whether an entry adds to a list that its definition level says is not there.
    pub has_stray_level: bool,
    /// A value that the Bloom filter denies.
    pub denied: Option<Vec<u8>>,
}

impl Tally {
    pub fn nulls(&self) -> u64 {
        self.entries - self.values
    }

    /// Counts the levels of the next `entries` of a page of `column`.
    pub fn add_levels(&mut self, entries: &Entries, column: Column) {
        if self.entries == 0 {
            self.starts_inside_row = entries.repetition.first().is_some_and(|&level| level > 0);
        }
        self.entries += entries.len as u64;
        self.values += entries.values.len() as u64;
        let is_in_group = column.max_repetition() > 0 || column.ancestry().nth(1).is_some();
        if !is_in_group {
            self.rows = self.entries;
            return;
        }
        count(entries.repetition, entries.len, column.max_repetition(), &mut self.repetition);
        count(entries.definition, entries.len, column.max_definition(), &mut self.definition);
        self.rows = self.repetition[0];
        for list in column.ancestry().filter(|field| field.is_repeated()) {
            let repeats_list = list.max_repetition();
            let has_element = list.max_definition();
            let levels = entries.repetition.iter().zip(entries.definition);
            // With no early exit, this runs on vectors.
            self.has_stray_level |= dispatch!(lamella_kernels::level(), _ => {
                levels.fold(false, |found, (&repetition, &definition)| {
                    found | (repetition == repeats_list) & (definition < has_element)
                })
            });
        }
    }

    /// Adds the tally of one `page` to that of its chunk.
    pub fn add(&mut self, page: &Self, order: SortOrder) {
        self.entries += page.entries;
        self.values += page.values;
        self.nans += page.nans;
        self.rows += page.rows;
        self.value_bytes += page.value_bytes;
        if let Some([min, max]) = page.extremes.get() {
            self.extremes.offer(order, min);
            self.extremes.offer(order, max);
        }
        add_histogram(&mut self.repetition, &page.repetition);
        add_histogram(&mut self.definition, &page.definition);
    }

    /// Why a page's levels make no records of `column`. With `is_first`, no entry comes before it.
    pub fn level_fault(&self, column: Column, is_first: bool) -> Option<&'static str> {
        if self.has_stray_level {
            Some("an entry adds to a list that its definition level says is null or empty")
        } else if self.has_null_key(column) {
            Some("a map key is null")
        } else if is_first && self.starts_inside_row {
            Some("the first entry continues a row that never began")
        } else {
            None
        }
    }

    fn has_null_key(&self, column: Column) -> bool {
        column.ancestry().any(|field| match field.nesting() {
            Nesting::Map { entries, key, .. } if key.column_range().contains(&column.index()) => {
                let keys = at_least(&self.definition, key.max_definition().into());
                keys < at_least(&self.definition, entries.max_definition().into())
            }
            _ => false,
        })
    }

    /// How often each field on the path of `column` occurs, from the top. Empty for one in no group.
    pub fn occurrences(&self, column: Column) -> Vec<u64> {
        if self.definition.is_empty() {
            return Vec::new();
        }
        let mut counts = Vec::new();
        for field in column.ancestry() {
            let present = at_least(&self.definition, field.max_definition().into());
            // An entry that repeats something below the field is no new occurrence of it.
            let repeats_below = at_least(&self.repetition, usize::from(field.max_repetition()) + 1);
            counts.push(present.saturating_sub(repeats_below));
        }
        counts.reverse();
        counts
    }
}

/// How many entries of `histogram` have `level` or a higher one.
fn at_least(histogram: &[u64], level: usize) -> u64 {
    histogram.iter().skip(level).sum()
}

fn add_histogram(total: &mut Vec<u64>, page: &[u64]) {
    total.resize(total.len().max(page.len()), 0);
    for (total, count) in total.iter_mut().zip(page) {
        *total += count;
    }
}

/// Adds `len` levels to `histogram`. If `levels` is empty, all of them are at `max`.
fn count(levels: &[u8], len: usize, max: u8, histogram: &mut Vec<u64>) {
    histogram.resize(usize::from(max) + 1, 0);
    let mut at_max = len;
    if !levels.is_empty() {
        for level in 0..max {
            let found = count_levels(levels, level..=level);
            histogram[usize::from(level)] += found as u64;
            at_max -= found;
        }
    }
    histogram[usize::from(max)] += at_max as u64;
}
