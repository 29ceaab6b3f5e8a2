//! What a page or a chunk really holds.

use fearless_simd::dispatch;
use lamella_column_reader::{Entries, count_levels};
use lamella_schema::Column;

use super::extremes::Extremes;
use crate::order::Order;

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
    /// The entries at each level. Both are empty for a column in no group.
    pub repetition: Vec<u64>,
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

    pub fn add_levels(&mut self, entries: &Entries, column: Column) {
        if self.entries == 0 {
            self.starts_inside_row = entries.repetition.first().is_some_and(|&level| level > 0);
        }
        self.entries += entries.len as u64;
        self.values += entries.values.len() as u64;
        if column.max_repetition() == 0 && column.ancestry().nth(1).is_none() {
            self.rows = self.entries;
            return;
        }
        count(entries.repetition, entries.len, column.max_repetition(), &mut self.repetition);
        count(entries.definition, entries.len, column.max_definition(), &mut self.definition);
        self.rows = self.repetition[0];
        for list in column.ancestry().filter(|field| field.is_repeated()) {
            let repetition = list.max_repetition();
            let definition = list.max_definition();
            let levels = entries.repetition.iter().zip(entries.definition);
            self.has_stray_level |= dispatch!(lamella_kernels::level(), _ => {
                levels.fold(false, |any, (&r, &d)| any | (r == repetition) & (d < definition))
            });
        }
    }

    pub fn add(&mut self, page: &Self, order: Order) {
        self.entries += page.entries;
        self.values += page.values;
        self.nans += page.nans;
        self.rows += page.rows;
        self.value_bytes += page.value_bytes;
        page.extremes.0.iter().flatten().for_each(|value| self.extremes.offer(order, value));
        for (all, own) in
            [(&mut self.repetition, &page.repetition), (&mut self.definition, &page.definition)]
        {
            all.resize(all.len().max(own.len()), 0);
            all.iter_mut().zip(own).for_each(|(all, own)| *all += own);
        }
    }

    /// How often each field on the path of `column` occurs, from the top. Empty for one in no group.
    pub fn occurrences(&self, column: Column) -> Vec<u64> {
        let from = |counts: &[u64], level: usize| counts.iter().skip(level).sum::<u64>();
        let fields = column.ancestry().filter(|_| !self.definition.is_empty());
        // Of the entries in which a field is present, those that repeat something below it add none.
        let counts = fields.map(|field| {
            let present = from(&self.definition, field.max_definition().into());
            present.saturating_sub(from(&self.repetition, usize::from(field.max_repetition()) + 1))
        });
        let mut counts: Vec<_> = counts.collect();
        counts.reverse();
        counts
    }
}

/// Adds `len` levels to `counts`. Those that `levels` lacks are at `max`.
fn count(levels: &[u8], len: usize, max: u8, counts: &mut Vec<u64>) {
    counts.resize(usize::from(max) + 1, 0);
    let mut rest = len;
    for level in (0..max).filter(|_| !levels.is_empty()) {
        let found = count_levels(levels, level..=level);
        counts[usize::from(level)] += found as u64;
        rest -= found;
    }
    counts[usize::from(max)] += rest as u64;
}
