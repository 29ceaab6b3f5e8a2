//! Many files as one table.
//!
//! Opening a [`Dataset`] only lists its files. A scan then drops the files that their folders rule
//! out, surveys the footers of the rest for one schema, and runs an ordinary [`Scan`](crate::Scan)
//! on each.

mod batches;
mod conform;
mod error;
mod listing;
mod location;
mod ordered;
mod partition;
mod reading;
mod scan;
mod split;
mod survey;
mod unify;
#[cfg(feature = "serde")]
mod wire;

use std::ffi::OsStr;
use std::sync::Arc;

pub use batches::DatasetBatches;
pub use error::DatasetError;
pub use partition::Partitioning;
pub use scan::DatasetScan;
pub use split::Split;

#[cfg(feature = "remote")]
pub(crate) use {
    listing::{Entry, Wanted, has_wildcard},
    location::{Location, Opened, Version, redact},
};

use crate::{OpenOptions, ParquetFile, Result};
use location::Opener;
use ordered::Ordered;
use partition::Partitions;

/// Files that are read as one table. Clones share the list.
#[derive(Clone, Debug)]
pub struct Dataset(Arc<Listed>);

#[derive(Debug)]
struct Listed {
    /// Never empty.
    entries: Vec<listing::Entry>,
    partitions: Partitions,
    opener: Opener,
}

/// How a dataset's files are found and opened.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct DatasetOptions {
    files: OpenOptions,
    partitioning: Partitioning,
    #[cfg(feature = "remote")]
    stores: crate::remote::StoreOptions,
}

impl DatasetOptions {
    /// The options that each file is opened with.
    pub fn files(mut self, options: OpenOptions) -> Self {
        self.files = options;
        self
    }

    /// What becomes of `key=value` folders.
    pub fn partitioning(mut self, partitioning: Partitioning) -> Self {
        self.partitioning = partitioning;
        self
    }

    /// Credentials, endpoints and timeouts for URLs.
    #[cfg(feature = "remote")]
    pub fn stores(mut self, options: crate::remote::StoreOptions) -> Self {
        self.stores = options;
        self
    }

    /// Lists the files of `inputs`, each a file, a folder, a glob or a URL.
    pub fn open(&self, inputs: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<Dataset> {
        let inputs = inputs.into_iter().map(|input| location::Location::parse(input.as_ref()));
        let inputs: Vec<_> = inputs.collect::<Result<_>>()?;
        let opener = Opener::new(self);
        let count = inputs.len();
        let threads = if inputs.iter().any(|input| input.is_remote()) { REMOTE_THREADS } else { 1 };
        let list = {
            let opener = opener.clone();
            move |number: usize| listing::list(&inputs[number], &opener, count == 1)
        };
        let mut entries = Vec::new();
        for listed in Ordered::new(count, threads, usize::MAX, list) {
            entries.extend(listed?);
        }
        Dataset::new(entries, opener, self.partitioning)
    }
}

/// The files that are opened at once where most of the time goes in waiting for a server.
const REMOTE_THREADS: usize = 32;

impl Dataset {
    /// Lists the files of `input`: a file, a folder, a glob or, with the `remote` feature, a URL.
    /// [`DatasetOptions::open`] takes several.
    pub fn open(input: impl AsRef<OsStr>) -> Result<Self> {
        DatasetOptions::default().open([input])
    }

    /// The table of files that are open already.
    pub fn from_files(files: impl IntoIterator<Item = ParquetFile>) -> Result<Self> {
        let entries = files.into_iter().map(listing::Entry::given).collect();
        Self::new(entries, Opener::new(&DatasetOptions::default()), Partitioning::Ignored)
    }

    fn new(entries: Vec<listing::Entry>, opener: Opener, style: Partitioning) -> Result<Self> {
        if entries.is_empty() {
            return Err(DatasetError::NoFiles.into());
        }
        let partitions = Partitions::new(&entries, style)?;
        Ok(Self(Arc::new(Listed { entries, partitions, opener })))
    }

    /// Begins a read of every row and column, which [`DatasetScan`]'s methods narrow down.
    pub fn scan(&self) -> DatasetScan {
        DatasetScan::new(self.clone())
    }

    /// The paths and URLs of the files in the order of their rows, without any credentials.
    pub fn names(&self) -> impl ExactSizeIterator<Item = String> {
        self.0.entries.iter().map(|entry| entry.location.to_string())
    }

    /// Opens the files, one at a time.
    pub fn files(&self) -> impl ExactSizeIterator<Item = Result<ParquetFile>> {
        self.0.entries.iter().map(|entry| Ok(entry.open(&self.0.opener)?.file))
    }

    /// Whether the table is just one file, with no partition columns.
    pub fn is_one_file(&self) -> bool {
        self.0.entries.len() == 1 && self.0.partitions.0.is_empty()
    }

    /// Whether any file is behind a URL.
    pub fn is_remote(&self) -> bool {
        self.0.entries.iter().any(|entry| entry.location.is_remote())
    }
}
