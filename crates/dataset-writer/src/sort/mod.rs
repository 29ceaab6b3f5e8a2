//! Sorting rows that need not fit in memory.
//!
//! Rows are gathered up to a budget, sorted, and spilled as a *run* to a temporary file. At the end
//! the runs are merged. Rows with equal keys keep the order that they came in.

mod keys;
mod merge_runs;
mod options;
mod order;
mod run;
mod sorter;

pub use options::SorterOptions;
pub use sorter::Sorter;

pub(crate) use keys::{SortColumn, SortKeys};
pub(crate) use order::order_by_group;
