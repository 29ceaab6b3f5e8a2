#![doc = include_str!("../README.md")]

#[cfg(feature = "remote")]
pub mod remote;

use std::path::Path;

pub use arrow_array::{self, RecordBatch};
pub use arrow_buffer;
pub use arrow_schema;
pub use bytes::Bytes;
pub use lamella_arrow_mapping::StringLayout;
pub use lamella_column_reader::ErrorKind as ColumnError;
#[cfg(feature = "encryption")]
pub use lamella_encryption as encryption;
pub use lamella_extension_types::{file_reference, variant};
pub use lamella_file_metadata::{self as metadata, Footer};
pub use lamella_page_header as page;
pub use lamella_predicate::{self as predicate, Filter, col};
pub use lamella_schema as schema;

#[cfg(feature = "dataset")]
pub use lamella_dataset::{
    Dataset, DatasetBatches, DatasetError, DatasetInput, DatasetOptions, DatasetScan, FileScan,
    Partitioning, Split, declare_partitions, partition_folder,
};
#[cfg(feature = "async")]
pub use lamella_file_reader::{AsyncBatches, AsyncFile, AsyncSource, BatchStream, unblock};
pub use lamella_file_reader::{
    Batches, FileSource, OpenOptions, Pages, ParquetFile, RawPage, Scan,
};
pub use lamella_scan::{
    self as host, ColumnChoice, Error, ErrorKind, Explanation, Finding, GroupReport, HostPredicate,
    Index, Metrics, Outcome, Place, Pool, Pruner, PruningStep as Step, Result, RowChoice,
    ScanOptions, Source, StopSignal,
};
#[cfg(feature = "dataset")]
pub use lamella_stores::{Location, Overwrite, StoreError, StoreOptions};

/// Reads all of the file at `path`. To stream it or to choose parts, use [`ParquetFile::scan`].
pub fn read(path: impl AsRef<Path>) -> Result<Vec<RecordBatch>> {
    ParquetFile::open(path)?.scan().collect()
}
