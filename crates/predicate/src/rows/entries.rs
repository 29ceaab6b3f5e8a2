//! A dictionary is tested once; after that a row costs a look at its index.

use arrow_buffer::{BooleanBuffer, NullBuffer};
use lamella_kernels::{Bits, bits_to_bytes};

use super::bitmap::{constant, finish, test_each};
use super::with_nulls;

/// Which entries of a dictionary pass a condition.
#[derive(Debug, Clone)]
pub struct Entries {
    test: IndexTest,
    nulls: bool,
}

/// From the cheapest test to the dearest.
#[derive(Debug, Clone)]
enum IndexTest {
    Constant(bool),
    /// One run of entries passes or, if `invert`, fails.
    Run {
        start: u32,
        len: u32,
        invert: bool,
    },
    /// A bit for each of at most 32 entries.
    Word(u32),
    /// Its length is a power of two, so that a mask stands in for the bounds check.
    Table(Vec<u8>),
}

impl Entries {
    pub(super) fn new(passes: &BooleanBuffer, nulls: bool) -> Self {
        let run = |entries: &BooleanBuffer, invert| {
            let mut runs = entries.set_slices();
            match (runs.next(), runs.next()) {
                (None, _) => Some(IndexTest::Constant(invert)),
                (Some((start, end)), None) if end - start < entries.len() => {
                    Some(IndexTest::Run { start: start as u32, len: (end - start) as u32, invert })
                }
                _ => None,
            }
        };
        let test = run(passes, false).or_else(|| run(&!passes, true)).unwrap_or_else(|| {
            if passes.len() <= 32 {
                return IndexTest::Word(passes.set_indices().map(|index| 1 << index).sum());
            }
            let mut table = vec![0; passes.len().next_power_of_two()];
            let bits = Bits::new(passes.values(), passes.offset()..passes.offset() + passes.len());
            bits_to_bytes(bits, &mut table[..passes.len()]);
            IndexTest::Table(table)
        });
        Self { test, nulls }
    }

    /// Whether all entries pass, or none; `None` if some do.
    pub fn as_constant(&self) -> Option<bool> {
        if let IndexTest::Constant(passes) = self.test { Some(passes) } else { None }
    }

    /// A bit for each index, set where its row passes. The index of a null row may be anything.
    pub fn evaluate(&self, indexes: &[u32], nulls: Option<&NullBuffer>) -> BooleanBuffer {
        let rows = indexes.len();
        let passes = match self.test {
            IndexTest::Constant(passes) => constant(passes, rows),
            IndexTest::Run { start, len, invert } => {
                finish(test_each(indexes, |index| index.wrapping_sub(start) < len), rows, invert)
            }
            IndexTest::Word(word) => {
                finish(test_each(indexes, |index| word.wrapping_shr(index) & 1 == 1), rows, false)
            }
            IndexTest::Table(ref table) => {
                let last = table.len() - 1;
                let table = &table[..=last];
                finish(
                    test_each(indexes, move |index| table[index as usize & last] != 0),
                    rows,
                    false,
                )
            }
        };
        with_nulls(passes, nulls, self.nulls)
    }
}
