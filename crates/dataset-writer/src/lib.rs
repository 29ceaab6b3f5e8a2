#![doc = include_str!("../README.md")]

// Each module uses only those above it.
mod error;

mod row_buffer;
mod weight;

mod sort;

mod options;

mod folder;

mod partition_files;
mod partition_ids;

mod partitions;

mod writer;

mod original;

mod merge;

pub use error::{Error, Result};
pub use folder::discard_unfinished;
pub use merge::{MergeSummary, merge};
pub use options::{DatasetWriterOptions, Existing};
pub use original::Original;
pub use partition_files::WrittenFile;
pub use sort::{Sorter, SorterOptions};
pub use writer::DatasetWriter;
