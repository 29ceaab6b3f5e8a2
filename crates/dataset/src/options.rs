//! How a dataset's files are found and opened.

use arrow_schema::Fields;
use lamella_file_reader::OpenOptions;
use lamella_stores::{Opener, StoreOptions};

use crate::partition::{PartitionRules, Partitioning};

/// How a dataset's files are found and opened.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct DatasetOptions {
    files: OpenOptions,
    stores: StoreOptions,
    ignored_prefixes: Option<Vec<String>>,
    pub(crate) partitions: PartitionRules,
}

impl DatasetOptions {
    /// The options that each file is opened with.
    pub fn files(mut self, options: OpenOptions) -> Self {
        self.files = options;
        self
    }

    /// Credentials, endpoints and timeouts for URLs.
    pub fn stores(mut self, options: StoreOptions) -> Self {
        self.stores = options;
        self
    }

    /// Passes over the files and folders whose names start with one of `prefixes`, in place of
    /// those that start with `.` or `_`.
    pub fn ignore_prefixes(mut self, prefixes: impl IntoIterator<Item: Into<String>>) -> Self {
        self.ignored_prefixes = Some(prefixes.into_iter().map(Into::into).collect());
        self
    }

    /// What becomes of `key=value` folders.
    pub fn partitioning(mut self, partitioning: Partitioning) -> Self {
        self.partitions.style = partitioning;
        self
    }

    /// Reads folders that have only a value as their name, as in `2024/10`, as columns with these
    /// `names`.
    pub fn partition_names(mut self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        self.partitions.names = names.into_iter().map(Into::into).collect();
        self
    }

    /// Gives the partition columns that `fields` names their types. A folder that does not fit is
    /// an error.
    pub fn partition_types(mut self, fields: impl Into<Fields>) -> Self {
        self.partitions.types = fields.into();
        self
    }

    pub(crate) fn opener(&self) -> Opener {
        let opener = Opener::new(self.files.clone(), &self.stores);
        match &self.ignored_prefixes {
            Some(prefixes) => opener.ignoring(prefixes.clone()),
            None => opener,
        }
    }
}
