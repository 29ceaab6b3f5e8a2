//! How a table is laid out as files.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use lamella_stores::StoreOptions;
use lamella_writer::SortKey;

use crate::sort::SorterOptions;

/// Starts a file of the caller's own file system, given its path from the table's folder on.
pub(crate) type CreateHook = Arc<dyn Fn(&str) -> io::Result<Box<dyn Write + Send>> + Send + Sync>;

/// What becomes of the Parquet files that the folder already has. No other file is ever touched.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub enum Existing {
    /// They are an error.
    #[default]
    Refuse,
    /// They stay, unless a new file has the same name. Several processes may append at once.
    Append,
    /// They are removed once all the new files are there.
    Overwrite,
    /// Those in the partitions that get new rows are removed, once all the new files are there.
    OverwritePartitions,
}

/// The options of a [`DatasetWriter`](crate::DatasetWriter).
#[derive(Clone, Default)]
#[must_use]
pub struct DatasetWriterOptions {
    pub(crate) partition_by: Vec<String>,
    pub(crate) has_bare_folders: bool,
    pub(crate) sort_by: Vec<SortKey>,
    pub(crate) file_bytes: Option<u64>,
    pub(crate) file_rows: Option<u64>,
    pub(crate) file_name: Option<String>,
    pub(crate) existing: Existing,
    pub(crate) files: lamella_writer::Options,
    pub(crate) key_values: Vec<(String, Vec<u8>)>,
    pub(crate) keeps_footers: bool,
    pub(crate) sources: Vec<PathBuf>,
    pub(crate) stores: StoreOptions,
    pub(crate) create: Option<CreateHook>,
    pub(crate) sorter: SorterOptions,
}

impl DatasetWriterOptions {
    /// Puts the rows into a `key=value` folder for each of these top-level columns, the outermost
    /// first. The files do not store them.
    pub fn partition_by(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { partition_by: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// Whether a partition's folder has only the value as its name, as in `2024/10`.
    pub fn bare_folders(self, has_bare_folders: bool) -> Self {
        Self { has_bare_folders, ..self }
    }

    /// Sorts the rows of each partition, and declares that order in its files.
    pub fn sort_by(self, keys: impl IntoIterator<Item: Into<SortKey>>) -> Self {
        Self { sort_by: keys.into_iter().map(Into::into).collect(), ..self }
    }

    /// Starts another file once one has about this size. By default a file may have any size.
    pub fn file_bytes(self, bytes: u64) -> Self {
        Self { file_bytes: Some(bytes), ..self }
    }

    /// The most rows in a file.
    pub fn file_rows(self, rows: u64) -> Self {
        Self { file_rows: Some(rows), ..self }
    }

    /// The name of each file, in which `{i}` stands for its number in its folder, from 0.
    ///
    /// By default names are like `part-00000.parquet`. Where the folder may have other files, they
    /// also have the time and a random part.
    pub fn file_name(self, template: impl Into<String>) -> Self {
        Self { file_name: Some(template.into()), ..self }
    }

    /// What becomes of the Parquet files that are in the folder already.
    pub fn existing(self, existing: Existing) -> Self {
        Self { existing, ..self }
    }

    /// The options that each file is written with.
    pub fn files(self, files: lamella_writer::Options) -> Self {
        Self { files, ..self }
    }

    /// Adds `entries` to the key-value metadata of each file, which starts as the schema's.
    pub fn key_values(mut self, entries: impl IntoIterator<Item = (String, Vec<u8>)>) -> Self {
        self.key_values.extend(entries);
        self
    }

    /// Whether each [`WrittenFile`](crate::WrittenFile) comes with its footer.
    pub fn keep_footers(self, keeps_footers: bool) -> Self {
        Self { keeps_footers, ..self }
    }

    /// Names the local files whose rows the table will hold. On Unix, nobody but the owner may then
    /// read it who may not read all of them.
    pub fn copy_of(self, sources: impl IntoIterator<Item: Into<PathBuf>>) -> Self {
        Self { sources: sources.into_iter().map(Into::into).collect(), ..self }
    }

    /// Credentials, endpoints and timeouts for a URL.
    pub fn stores(self, stores: StoreOptions) -> Self {
        Self { stores, ..self }
    }

    /// Writes to a file system of the caller's own. `create` is given each file's path from the
    /// table's folder on. Existing files, and those that a failure leaves, are the caller's concern.
    pub fn create_with(
        self,
        create: impl Fn(&str) -> io::Result<Box<dyn Write + Send>> + Send + Sync + 'static,
    ) -> Self {
        Self { create: Some(Arc::new(create)), ..self }
    }

    /// About the most memory that rows take before they are in files. The default is 256 MiB.
    /// Further rows wait in files without a name in the system's temporary folder.
    pub fn memory_bytes(self, bytes: usize) -> Self {
        Self { sorter: self.sorter.memory_bytes(bytes), ..self }
    }

    /// The most threads that work. The default, 0, means one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { sorter: self.sorter.threads(threads), ..self }
    }

    /// Whether temporary files are encrypted, with a key that is never stored. They are by default.
    pub fn encrypt_spills(self, encrypts: bool) -> Self {
        Self { sorter: self.sorter.encrypt_spills(encrypts), ..self }
    }
}

impl std::fmt::Debug for DatasetWriterOptions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("DatasetWriterOptions")
            .field("partition_by", &self.partition_by)
            .field("sort_by", &self.sort_by)
            .field("existing", &self.existing)
            .finish_non_exhaustive()
    }
}
