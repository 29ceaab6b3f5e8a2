//! Decoding one row group.
//!
//! Its [`Selector`] says which rows are wanted, a window at a time, testing them against the filter
//! if there is one. Each [`ColumnGroup`] then decodes those rows of some of the fields.
//!
//! Any step may fail because its source does not have some bytes yet. The same call can then be made
//! again, and goes on where it stopped.

mod batch_size;
mod chunk_set;
mod column_group;
mod compact;
mod context;
mod filter_reader;
mod masks;
mod page_map;
mod partial_batch;
mod prefetch;
mod row_filter;
mod selector;
mod stage;

pub(crate) use column_group::ColumnGroup;
pub(crate) use context::Context;
pub(crate) use partial_batch::{PartialBatch, assemble};
pub(crate) use selector::{Selector, Window};
