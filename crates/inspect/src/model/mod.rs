//! What an [`Inspector`](crate::Inspector) answers with.
//!
//! A range serialises as `{"start": …, "end": …}`, its end left out. One named `bytes` counts from
//! the start of the file, and one named `bits` from the start of a page's decompressed body.

mod advice;
mod anatomy;
mod bloom;
mod chart;
mod chunks;
mod key_uses;
mod map;
mod overview;
mod pages;
mod places;
mod readings;
mod sorting;
mod statistics;
mod thrift;

pub use advice::Advice;
pub use anatomy::{Anatomy, Entry, Level, MOST_ENTRIES, Part, Record, Value};
pub use bloom::{Bit, HashProbe, Probe, Verdict};
pub use chart::BoundsChart;
pub use chunks::{ChunkSummary, ColumnSummary, PageCount};
pub use key_uses::{KeyUse, KeyUses};
pub use map::{Region, RegionKind};
pub use overview::{KeyValue, Overview, RowGroupSummary, SchemaNode};
pub use pages::{Crc, IndexEntry, PageList, PageSummary};
pub use places::PagePlace;
pub use sorting::{SortKey, Sortedness};
pub use statistics::Statistics;
pub use thrift::ThriftNode;

pub use crate::column::Scalar;
