//! A dictionary is tested once; after that a row costs a look at its index.

use arrow_buffer::{BooleanBuffer, NullBuffer};
use lamella_dictionary::IndexSet;
use lamella_kernels::Bitmap;

use super::bitmap::{bits, finish};
use super::with_nulls;

/// Which entries of a dictionary pass a condition.
#[derive(Debug, Clone)]
pub struct Entries {
    passing: IndexSet,
    nulls: bool,
}

impl Entries {
    pub(super) fn new(passes: &BooleanBuffer, nulls: bool) -> Self {
        Self { passing: IndexSet::new(bits(passes)), nulls }
    }

    /// The entries that pass.
    pub fn passing(&self) -> &IndexSet {
        &self.passing
    }

    /// A bit for each index, set where its row passes. The index of a null row may be anything.
    pub fn evaluate(&self, indexes: &[u32], nulls: Option<&NullBuffer>) -> BooleanBuffer {
        let mut passes = Bitmap::default();
        self.passing.mark(indexes, &mut passes);
        with_nulls(finish(passes.into_words(), indexes.len(), false), nulls, self.nulls)
    }
}
