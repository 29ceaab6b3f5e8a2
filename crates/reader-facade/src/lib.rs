#![doc = include_str!("../README.md")]

mod batches;
#[cfg(feature = "dataset")]
mod dataset;
#[cfg_attr(not(feature = "encryption"), path = "keyless.rs")]
mod decrypt;
mod error;
mod file;
pub mod file_reference;
mod filter;
mod indexes;
mod pages;
mod plan;
#[cfg(feature = "remote")]
pub mod remote;
mod scan;
mod schedule;
mod source;
pub mod variant;

use std::path::Path;

pub use arrow_array::{self, RecordBatch};
pub use arrow_schema;
pub use bytes::Bytes;
pub use lamella_arrow_mapping::StringLayout;
pub use lamella_column_reader::ErrorKind as ColumnError;
#[cfg(feature = "encryption")]
pub use lamella_encryption as encryption;
pub use lamella_file_metadata::{self as metadata, Footer};
pub use lamella_page_header as page;
pub use lamella_predicate::{self as predicate, Filter, col};
pub use lamella_schema as schema;

pub use batches::{Batches, Metrics};
#[cfg(feature = "dataset")]
pub use dataset::{
    Dataset, DatasetBatches, DatasetError, DatasetOptions, DatasetScan, Partitioning, Split,
};
pub use error::{Error, ErrorKind, Place, Result};
pub use file::{OpenOptions, ParquetFile};
pub use filter::{Explanation, Finding, GroupReport, Outcome, Pruner, Step};
pub use indexes::Index;
pub use pages::{Pages, RawPage};
pub use scan::Scan;
pub use source::{FileSource, Source};

/// Reads all of the file at `path`. To stream it or to choose parts, use [`ParquetFile::scan`].
pub fn read(path: impl AsRef<Path>) -> Result<Vec<RecordBatch>> {
    ParquetFile::open(path)?.scan().collect()
}
