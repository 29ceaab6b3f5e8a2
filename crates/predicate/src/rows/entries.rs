//! A dictionary is tested once; after that a row costs a look at its index.

use arrow_buffer::{BooleanBuffer, NullBuffer};
use lamella_dictionary::IndexSet;
use lamella_kernels::Bitmap;

use super::bitmap::with_nulls;

/// Which entries of a dictionary pass a condition.
#[derive(Debug, Clone)]
pub struct Entries {
    passing: IndexSet,
    keeps_nulls: bool,
}

impl Entries {
    pub(crate) fn new(passes: &BooleanBuffer, keeps_nulls: bool) -> Self {
        Self { passing: IndexSet::new(passes.into()), keeps_nulls }
    }

    /// The entries that pass.
    pub fn passing(&self) -> &IndexSet {
        &self.passing
    }

    /// A bit for each index, set where its row passes. The index of a null row may be anything.
    pub fn evaluate(&self, indexes: &[u32], nulls: Option<&NullBuffer>) -> BooleanBuffer {
        let mut passes = Bitmap::default();
        self.passing.mark(indexes, &mut passes);
        with_nulls(passes.into(), nulls, self.keeps_nulls)
    }
}
