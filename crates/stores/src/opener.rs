//! Listing and opening, wherever the files are.

use std::collections::HashMap;
use std::sync::Arc;
use std::{fmt, io};

use lamella_file_reader::OpenOptions;
use lamella_scan::{Result, Source};

use crate::commits::CommitMarkers;
use crate::error::StoreError;
use crate::files::{FileVersion, ListedFile, OpenedFile};
use crate::local::{self, NamedSource};
use crate::location::Location;
use crate::options::StoreOptions;
use crate::selector::FileSelector;

/// Opens a file of the caller's own file system, by its name.
pub type OpenHook = Arc<dyn Fn(&str) -> io::Result<Box<dyn Source>> + Send + Sync>;

/// Lists and opens locations. Clones share their connections to stores.
#[derive(Clone, Default)]
pub struct Opener {
    files: OpenOptions,
    selector: FileSelector,
    hook: Option<OpenHook>,
    #[cfg(feature = "remote")]
    stores: Arc<crate::remote::Stores>,
}

impl Opener {
    /// Opens each file with `files`, and reaches stores with `stores`.
    #[cfg_attr(not(feature = "remote"), expect(unused_variables))]
    pub fn new(files: OpenOptions, stores: &StoreOptions) -> Self {
        Self {
            files,
            selector: FileSelector::default(),
            hook: None,
            #[cfg(feature = "remote")]
            stores: Arc::new(crate::remote::Stores::new(stores)),
        }
    }

    /// Passes over the names that start with one of `prefixes`, in place of `.` and `_`.
    #[must_use]
    pub fn ignoring(mut self, prefixes: Vec<String>) -> Self {
        self.selector.hidden_prefixes = Some(prefixes);
        self
    }

    /// Opens each [`Location::Named`] through `hook`.
    #[must_use]
    pub fn with_hook(mut self, hook: OpenHook) -> Self {
        self.hook = Some(hook);
        self
    }

    /// The files that `input` stands for, sorted by path. Finding none is an error.
    pub fn list(&self, input: &Location) -> Result<Vec<ListedFile>> {
        let listed = match input {
            Location::Path(path) => local::list(path, &self.selector),
            #[cfg(feature = "remote")]
            Location::Url(url) => {
                crate::remote::list(&self.stores, url, &self.selector, &self.files)
            }
            _ => Ok(vec![ListedFile::new(input.clone(), "")]),
        };
        listed.and_then(at_least_one).map_err(|error| input.blame(error))
    }

    /// Like [`list`](Self::list), for a `folder` whose files the caller has found to be `paths`.
    pub fn select(&self, folder: &str, mut paths: Vec<String>) -> Result<Vec<ListedFile>> {
        let input = Location::Named(folder.into());
        paths.sort_unstable();
        let mut markers = CommitMarkers::default();
        let mut paths_by_name = HashMap::new();
        let mut taken = Vec::new();
        for path in &paths {
            let name = path.strip_prefix(folder).unwrap_or(path).trim_start_matches('/');
            self.selector.check_for_log(name).map_err(|error| input.blame(error))?;
            if self.selector.heeds_marker(name) {
                markers.add(name);
            }
            paths_by_name.insert(name, path);
            if self.selector.takes(name) {
                taken.push(name);
            }
        }
        let read = |marker: &str| {
            let hook = self.hook.as_ref().ok_or(io::ErrorKind::Unsupported)?;
            let source = hook(paths_by_name[marker])?;
            io::read_to_string(&source.read(0..source.len())?[..])
        };
        let dead = markers.dead_files(taken.iter().copied(), read).map_err(|it| input.blame(it))?;
        taken.retain(|name| !dead.contains(*name));
        let listed = |name| ListedFile::new(Location::Named(paths_by_name[name].clone()), name);
        let files = taken.into_iter().map(listed).collect();
        at_least_one(files).map_err(|error| input.blame(error))
    }

    /// Reads the footer of the file at `location`.
    pub fn open(&self, location: &Location) -> Result<OpenedFile> {
        let opened = match (location, &self.hook) {
            (Location::Path(path), _) => local::open(path, &self.files),
            #[cfg(feature = "remote")]
            (Location::Url(url), _) => crate::remote::open(&self.stores, url, &self.files),
            (Location::Named(name), Some(hook)) => self.open_through(hook, name),
            _ => Err(io::Error::from(io::ErrorKind::Unsupported).into()),
        };
        opened.map_err(|error| location.blame(error))
    }

    fn open_through(&self, hook: &OpenHook, name: &str) -> Result<OpenedFile> {
        let source = NamedSource { source: hook(name)?, name: name.into(), origin: None };
        let version = FileVersion { len: source.len(), stamp: String::new() };
        Ok(OpenedFile { file: self.files.open_source(source)?, version, holds_descriptor: true })
    }
}

fn at_least_one(files: Vec<ListedFile>) -> Result<Vec<ListedFile>> {
    if files.is_empty() {
        return Err(StoreError::NoFiles.into());
    }
    Ok(files)
}

impl fmt::Debug for Opener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Opener").field("files", &self.files).finish_non_exhaustive()
    }
}
