#![doc = include_str!("../README.md")]

// Each module uses only those above it.
mod lock;
mod ranges;
mod read_ahead;
mod source;

mod error;
mod report;

mod file;
mod options;

mod progress;

mod query;

mod prune;

mod plan;

mod decode;

mod schedule;

mod host;

pub use error::{Error, ErrorKind, Place, Result};
pub use file::{FileInfo, FooterOptions, Index, KeyMaterialReader, TAIL_BYTES};
pub use host::{FooterReader, FooterStep, SharedPlan, Step, Task};
pub use lamella_column_reader::Pool;
pub use options::{ColumnChoice, HostPredicate, RowChoice, ScanOptions, StopSignal};
pub use plan::Plan;
pub use progress::Metrics;
pub use query::{find_int96_units, output_schema};
pub use ranges::RangeSet;
pub use read_ahead::ReadAhead;
pub use report::{Explanation, Finding, GroupReport, Outcome, Pruner, PruningStep};
pub use schedule::{BatchParts, Job, RowTrimmer, WorkQueue, Worker};
pub use source::Source;
