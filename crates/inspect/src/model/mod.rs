//! What an [`Inspector`](crate::Inspector) answers with.
//!
//! A range serialises as `{"start": …, "end": …}`, its end left out. One named `bytes` counts from
//! the start of the file, and one named `bits` from the start of a page's decompressed body.

mod advice;
mod anatomy;
mod bloom;
mod chunks;
mod map;
mod overview;
mod pages;
mod places;
mod records;
mod statistics;
mod thrift;

pub use advice::Advice;
pub use anatomy::{Anatomy, Entry, Level, MOST_ENTRIES, Part, Value};
pub use bloom::{Bit, HashProbe, Probe, Verdict};
pub use chunks::{ChunkSummary, ColumnSummary, PageCount};
pub use map::{Region, RegionKind};
pub use overview::{KeyValue, Overview, RowGroupSummary, SchemaNode};
pub(crate) use pages::header_statistics;
pub use pages::{Crc, IndexEntry, PageList, PageSummary};
pub use places::PagePlace;
pub use records::Record;
pub use statistics::{Scalar, Statistics};
pub(crate) use statistics::{indexed, stated_bounds};
pub use thrift::ThriftNode;
