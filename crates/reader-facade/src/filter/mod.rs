//! Reading only the rows that a filter keeps.
//!
//! | When | Step | Module |
//! |---|---|---|
//! | Planning | Names and literals meet the file's schema | [`binding`] |
//! | | Statistics, Bloom filters and column indexes rule out row groups and pages | [`prune`] |
//! | In each row group | Dictionaries settle conditions, then the rows that are left are tested | [`sieve`] |
//! | | The pages that hold those rows are announced to the source | [`announce`] |

mod announce;
mod binding;
mod bloom;
mod compact;
mod fetch;
mod index;
pub(crate) mod masks;
mod prune;
mod ranges;
mod report;
mod sieve;
mod tested;

pub(crate) use announce::Announcer;
pub(crate) use binding::Binding;
pub(crate) use compact::compact;
pub(crate) use fetch::PageMap;
pub(crate) use prune::prune;
pub(crate) use ranges::RowRanges;
pub use report::{Explanation, Finding, GroupReport, Outcome, Pruner, Step};
pub(crate) use sieve::Sieve;

use crate::{Result, Scan};

impl Scan {
    /// Returns only the rows for which `filter` is true. Its columns need not be among those
    /// returned. A second filter narrows the first.
    ///
    /// ```no_run
    /// use lamella::{ParquetFile, col};
    ///
    /// let filter = col("species").eq("Gentoo").and(col("flipper_length_mm").gt(220));
    /// let batches = ParquetFile::open("penguins.parquet")?.scan().filter(filter).collect()?;
    /// # Ok::<(), lamella::Error>(())
    /// ```
    pub fn filter(mut self, filter: crate::Filter) -> Self {
        self.options.filter = Some(match self.options.filter {
            Some(first) => first.and(filter),
            None => filter,
        });
        self
    }

    /// Reads only the rows in these ranges, counted from 0 over the whole file. They come in file
    /// order, each once. A range may reach past the end.
    pub fn row_ranges(mut self, ranges: impl IntoIterator<Item = std::ops::Range<u64>>) -> Self {
        (self.options.rows, self.options.last_taken) = (Some(ranges.into_iter().collect()), None);
        self
    }

    /// Reads only the rows with these numbers, as [`row_ranges`](Self::row_ranges) does. A number
    /// that the file lacks is an error.
    pub fn take(mut self, numbers: impl IntoIterator<Item = u64>) -> Self {
        let numbers = Vec::from_iter(numbers);
        self.options.last_taken = numbers.iter().copied().max();
        self.options.rows =
            Some(numbers.into_iter().map(|row| row..row.saturating_add(1)).collect());
        self
    }

    /// Adds a last column, of type `Int64`, with each row's number in the file.
    pub fn row_numbers(mut self, name: impl Into<String>) -> Self {
        self.options.row_numbers = Some(name.into());
        self
    }

    /// Skips data by these means alone. The default is [`Pruner::ALL`]. With none, the rows
    /// returned owe nothing to what the file says about itself.
    pub fn pruners(mut self, pruners: impl IntoIterator<Item = Pruner>) -> Self {
        self.options.pruners = Vec::from_iter(pruners);
        self
    }

    /// Runs the scan, drops its rows, and says what was skipped and why.
    pub fn explain(self) -> Result<Explanation> {
        let mut batches = self.batches()?;
        batches.try_for_each(|batch| batch.map(drop))?;
        Ok(batches.explain())
    }
}
