//! Options that the dataset crate does not take yet.

use arrow_schema::{Fields, SchemaRef};
use lamella::{Dataset, DatasetOptions, DatasetScan, ScanOptions};

use crate::error::{Result, argument};

pub trait PendingScan: Sized {
    fn options(self, options: ScanOptions) -> Self;
    fn with_schema(self, _: SchemaRef) -> Result<Self> {
        Err(argument("schema= is not supported"))
    }
    fn count(&self) -> Result<u64>;
}

impl PendingScan for DatasetScan {
    fn options(self, options: ScanOptions) -> Self {
        let scan = options.limit.into_iter().fold(self, Self::limit);
        scan.threads(options.threads).each_file(move |scan| scan.with_options(options.clone()))
    }

    fn count(&self) -> Result<u64> {
        let batches = self.clone().columns([""; 0]).batches()?;
        batches.map(|batch| Ok(batch?.num_rows() as u64)).sum()
    }
}

pub trait PendingOptions: Sized {
    fn ignore_prefixes(self, _: Vec<String>) -> Result<Self> {
        Err(argument("ignore_prefixes is not supported"))
    }
    fn partition_names(self, _: Vec<String>) -> Result<Self> {
        Err(argument("this partitioning is not supported"))
    }
    fn partition_types(self, _: Fields) -> Result<Self> {
        Err(argument("this partitioning is not supported"))
    }
    fn open_listed(
        &self,
        _: &str,
        paths: Vec<String>,
        open: impl Fn(&str) -> std::io::Result<Box<dyn lamella::Source>>,
    ) -> Result<Dataset> {
        let _ = (paths, open);
        Err(argument("filesystem= is not supported"))
    }
}

impl PendingOptions for DatasetOptions {}
