//! Columns that are spelled in folder names, as in `year=2024/city=New%20York`.

mod declared;
mod folder;
mod infer;
mod keys;

pub use declared::declare_partitions;
pub use folder::{partition_folder, partition_value};
pub use keys::Partitioning;

pub(crate) use declared::declared_fields;
pub(crate) use keys::{PartitionColumn, PartitionKey, PartitionRules};
