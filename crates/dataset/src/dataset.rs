//! The list of a table's files.

use std::ffi::OsStr;
use std::io;
use std::sync::Arc;

use lamella_file_reader::ParquetFile;
use lamella_scan::{Result, Source};
use lamella_stores::{FileVersion, ListedFile, Location, OpenedFile, Opener, StoreError};
use lamella_workers::{map_in_order, thread_count};

use crate::options::DatasetOptions;
use crate::partition::{PartitionKey, PartitionRules};

/// The files that are opened at once where most of the time goes in waiting for a server.
const REMOTE_FILES: usize = 32;
/// The row groups of a remote file that are read at once, however few the cores.
const REMOTE_ROW_GROUPS: usize = 8;

/// Files that are read as one table. Clones share the list.
#[derive(Clone, Debug)]
pub struct Dataset(pub(crate) Arc<FileList>);

#[derive(Debug)]
pub(crate) struct FileList {
    /// Never empty.
    pub files: Vec<ListedFile>,
    pub keys: Vec<PartitionKey>,
    pub rules: PartitionRules,
    pub opener: Opener,
}

/// One of the things that a dataset is made of.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum DatasetInput {
    /// A file, a folder or a glob.
    At(Location),
    /// A file that is open already.
    Open(ParquetFile),
}

/// How many threads work on a table.
#[derive(Clone, Copy)]
pub(crate) struct Threads {
    /// Those that each take a footer or a small file.
    pub for_files: usize,
    /// Those that share one large file.
    pub within_file: usize,
}

impl DatasetOptions {
    /// Lists the files of `inputs`, each a file, a folder, a glob or a URL.
    ///
    /// Of a single input, the `key=value` folders below it are columns. Of several, all such folders
    /// in their paths are, since a shell may have made them from one glob.
    pub fn open(&self, inputs: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<Dataset> {
        let inputs = inputs.into_iter().map(|input| Location::parse(input.as_ref()));
        self.open_inputs(inputs.map(|input| input.map(DatasetInput::At)).collect::<Result<_>>()?)
    }

    /// Like [`open`](Self::open), for inputs of which some may be open already.
    pub fn open_inputs(&self, inputs: Vec<DatasetInput>) -> Result<Dataset> {
        let opener = self.opener();
        if let [input] = &inputs[..] {
            let mut files = input.list(&opener)?;
            if let [file] = &mut files[..]
                && file.location.is_remote()
                && file.opened.is_none()
            {
                // Each use would otherwise fetch the footer again.
                file.opened = Some(opener.open(&file.location)?);
            }
            return Dataset::new(files, opener, self);
        }

        let is_remote =
            |input: &DatasetInput| matches!(input, DatasetInput::At(it) if it.is_remote());
        let threads = if inputs.iter().any(is_remote) { REMOTE_FILES } else { 1 };
        let lister = opener.clone();
        let mut files = Vec::new();
        for listed in map_in_order(inputs, threads, 2 * threads, move |input| input.list(&lister)) {
            files.extend(listed?.into_iter().map(|file| self.as_one_of_several(file)));
        }
        Dataset::new(files, opener, self)
    }

    /// The table of `files` in a file system of the caller's own, which `open` reads.
    ///
    /// They are all that is under the folder `root`, by paths that start with it, and are sorted and
    /// passed over as in any folder. With an empty `root`, they are inputs that were named one by one.
    pub fn open_listed(
        &self,
        root: &str,
        files: impl IntoIterator<Item = String>,
        open: impl Fn(&str) -> io::Result<Box<dyn Source>> + Send + Sync + 'static,
    ) -> Result<Dataset> {
        let opener = self.opener().with_hook(Arc::new(open));
        let paths: Vec<_> = files.into_iter().collect();
        if !root.is_empty() {
            return Dataset::new(opener.select(root, paths)?, opener, self);
        }
        let is_alone = paths.len() == 1;
        let files = paths.into_iter().map(|path| ListedFile::new(Location::Named(path), ""));
        let files = files.map(|file| if is_alone { file } else { self.as_one_of_several(file) });
        Dataset::new(files.collect(), opener, self)
    }

    fn as_one_of_several(&self, mut file: ListedFile) -> ListedFile {
        // A file that can be opened again need not hold memory until its turn.
        file.opened.take_if(|_| file.location.is_remote());
        // Folders without keys can be told from others only by their place below an input.
        if self.partitions.names.is_empty() && file.opened.is_none() {
            file.folders = file.location.folders();
        }
        file
    }
}

impl DatasetInput {
    fn list(&self, opener: &Opener) -> Result<Vec<ListedFile>> {
        match self {
            Self::At(location) => opener.list(location),
            Self::Open(file) => {
                let name = file.source().name().unwrap_or("a file in memory").to_owned();
                let version = FileVersion::default();
                let opened =
                    Some(OpenedFile { file: file.clone(), version, holds_descriptor: false });
                Ok(vec![ListedFile {
                    location: Location::Named(name),
                    folders: String::new(),
                    opened,
                }])
            }
        }
    }
}

impl Dataset {
    /// Lists the files of `input`: a file, a folder, a glob or, with the `remote` feature, a URL.
    /// [`DatasetOptions::open`] takes several.
    pub fn open(input: impl AsRef<OsStr>) -> Result<Self> {
        DatasetOptions::default().open([input])
    }

    /// The table of files that are open already.
    pub fn from_files(files: impl IntoIterator<Item = ParquetFile>) -> Result<Self> {
        DatasetOptions::default().open_inputs(files.into_iter().map(DatasetInput::Open).collect())
    }

    fn new(files: Vec<ListedFile>, opener: Opener, options: &DatasetOptions) -> Result<Self> {
        if files.is_empty() {
            return Err(StoreError::NoFiles.into());
        }
        let rules = options.partitions.clone();
        let keys = rules.keys(&files)?;
        Ok(Self(Arc::new(FileList { files, keys, rules, opener })))
    }

    /// Where the files are, in the order of their rows.
    pub fn locations(&self) -> impl ExactSizeIterator<Item = &Location> {
        self.0.files.iter().map(|file| &file.location)
    }

    /// The paths and URLs of the files in the order of their rows, without any credentials.
    pub fn names(&self) -> impl ExactSizeIterator<Item = String> {
        self.locations().map(Location::to_string)
    }

    /// Opens the files, one at a time.
    pub fn files(&self) -> impl ExactSizeIterator<Item = Result<ParquetFile>> {
        (0..self.0.files.len()).map(|number| Ok(self.0.open(number)?.file))
    }

    /// The names of the columns that folders give.
    pub fn partition_keys(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.keys.iter().map(|key| key.name.as_str())
    }

    /// Whether the table is just one file, with no partition columns.
    pub fn is_one_file(&self) -> bool {
        self.0.files.len() == 1 && self.0.keys.is_empty()
    }

    /// Whether any file is behind a URL.
    pub fn is_remote(&self) -> bool {
        self.locations().any(Location::is_remote)
    }

    /// What `asked` threads stand for, where 0 means one for each core, or more for URLs.
    pub(crate) fn threads(&self, asked: usize) -> Threads {
        let count = thread_count(asked);
        if asked == 0 && self.is_remote() {
            Threads {
                for_files: count.max(REMOTE_FILES),
                within_file: count.max(REMOTE_ROW_GROUPS),
            }
        } else {
            Threads { for_files: count, within_file: count }
        }
    }
}

impl FileList {
    /// Opens the file numbered `number`, unless the list holds it open.
    pub fn open(&self, number: usize) -> Result<OpenedFile> {
        match &self.files[number] {
            ListedFile { opened: Some(opened), .. } => Ok(opened.clone()),
            ListedFile { location, .. } => self.opener.open(location),
        }
    }
}
