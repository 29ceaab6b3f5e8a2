#![doc = include_str!("../README.md")]

// Each module uses only those above it.
mod error;

mod metadata;

mod partition;
mod schema;

mod options;

mod dataset;

mod file_query;
#[cfg(feature = "serde")]
mod wire;

mod table;

mod survey;

mod batches;

mod split;

mod scan;

pub use batches::DatasetBatches;
pub use dataset::{Dataset, DatasetInput};
pub use error::DatasetError;
pub use options::DatasetOptions;
pub use partition::{Partitioning, declare_partitions, partition_folder, partition_value};
pub use scan::{DatasetScan, FileScan};
pub use split::Split;
