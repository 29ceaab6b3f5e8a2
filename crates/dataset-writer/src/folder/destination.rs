//! Creating a table's files, and then keeping or discarding them all.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, PoisonError, RwLock, Weak};

#[cfg(feature = "remote")]
use lamella_stores::remote::{Stores, Upload};
use lamella_stores::{Location, Overwrite};

use super::staging::Staging;
use crate::error::{Error, Result};
use crate::options::{CreateHook, DatasetWriterOptions, Existing};

/// The tables that this process is writing.
static UNFINISHED: Mutex<Vec<Weak<Destination>>> = Mutex::new(Vec::new());

/// Removes the files of all the tables that are still being written, whose writers then fail.
///
/// Call it from a thread that handles signals, before the process ends.
pub fn discard_unfinished() {
    let unfinished = UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner).clone();
    for destination in unfinished.iter().filter_map(Weak::upgrade) {
        destination.discard();
    }
}

/// A table's folder. Dropping it discards the files that have not been committed.
pub(crate) struct Destination {
    pub folder: Location,
    medium: Medium,
    existing: Existing,
    /// The files that were there before, where some may have to be removed.
    earlier: Option<Overwrite>,
    /// False once the files have been committed or discarded. It is held while one is created.
    is_open: RwLock<bool>,
}

enum Medium {
    Local(Staging),
    /// A store cannot rename, so each object appears as soon as it is whole.
    #[cfg(feature = "remote")]
    Remote {
        url: String,
        stores: Stores,
        created: Mutex<Vec<String>>,
    },
    Hook(CreateHook),
}

/// Where the bytes of one file go.
pub(crate) enum FileSink {
    Local(File),
    #[cfg(feature = "remote")]
    Remote(Box<Upload>),
    Hooked(Box<dyn Write + Send>),
}

impl Destination {
    pub fn new(folder: &OsStr, options: &DatasetWriterOptions) -> Result<Arc<Self>> {
        let location = match options.create {
            Some(_) => Location::Named(folder.to_string_lossy().into_owned()),
            None => Location::parse(folder)?,
        };
        let looks_inside = options.existing != Existing::Append && options.create.is_none();
        let earlier =
            looks_inside.then(|| Overwrite::of_folder(folder, &options.stores)).transpose()?;
        if options.existing == Existing::Refuse
            && let Some(file) = earlier.iter().flat_map(Overwrite::files).next()
        {
            return Err(Error::Exists { folder: location.to_string(), file: file.clone() });
        }

        // The lock is taken first, so that a signal finds every folder that has been made.
        let mut unfinished = UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner);
        let medium = match (&location, &options.create) {
            (_, Some(create)) => Medium::Hook(create.clone()),
            (Location::Path(path), _) => Medium::Local(
                Staging::new(path, &options.sources).map_err(|it| Error::of_path(path, it))?,
            ),
            #[cfg(feature = "remote")]
            (Location::Url(url), _) => {
                let url = url.trim_end_matches('/').to_owned();
                Medium::Remote {
                    url,
                    stores: Stores::new(&options.stores),
                    created: Mutex::default(),
                }
            }
            _ => return Err(Error::Option("this build cannot write to URLs".into())),
        };
        let existing = options.existing;
        let destination =
            Arc::new(Self { folder: location, medium, existing, earlier, is_open: true.into() });
        unfinished.retain(|other| other.strong_count() > 0);
        unfinished.push(Arc::downgrade(&destination));
        Ok(destination)
    }

    /// Starts the file whose path from the table's folder on is `relative`.
    pub fn create(&self, relative: &str) -> io::Result<FileSink> {
        self.while_open(|| match &self.medium {
            Medium::Local(staging) => staging.create(relative).map(FileSink::Local),
            #[cfg(feature = "remote")]
            Medium::Remote { url, stores, .. } => Ok(FileSink::Remote(
                Upload::create_in(stores, &format!("{url}/{relative}"))?.into(),
            )),
            Medium::Hook(create) => create(relative).map(FileSink::Hooked),
        })
    }

    /// Ends the file that was created as `relative`.
    #[cfg_attr(not(feature = "remote"), expect(unused_variables))]
    pub fn close(&self, relative: &str, sink: FileSink) -> io::Result<()> {
        self.while_open(|| match (sink, &self.medium) {
            // Earlier files are removed only once the new ones would outlast a power cut.
            (FileSink::Local(file), _) if self.replaces_files() => file.sync_all(),
            #[cfg(feature = "remote")]
            (FileSink::Remote(upload), Medium::Remote { url, stores, created }) => {
                // Discarding an object that has replaced another would leave neither.
                let is_new = match &self.earlier {
                    Some(earlier) => earlier.files().binary_search(&relative.to_owned()).is_err(),
                    None => !stores.exists(&format!("{url}/{relative}")).unwrap_or(false),
                };
                upload.finish()?;
                if is_new {
                    created
                        .lock()
                        .unwrap_or_else(PoisonError::into_inner)
                        .push(relative.to_owned());
                }
                Ok(())
            }
            _ => Ok(()),
        })
    }

    fn replaces_files(&self) -> bool {
        self.earlier.as_ref().is_some_and(|earlier| !earlier.files().is_empty())
    }

    fn while_open<T>(&self, step: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        let is_open = self.is_open.read().unwrap_or_else(PoisonError::into_inner);
        if *is_open { step() } else { Err(discarded()) }
    }

    /// Makes `files` the table's, and removes those that they take the place of.
    pub fn commit(&self, files: &[&str]) -> Result<()> {
        let failed = |cause| Error::of_path(self.folder.to_string(), cause);
        let mut is_open = self.is_open.write().unwrap_or_else(PoisonError::into_inner);
        if !*is_open {
            return Err(failed(discarded()));
        }
        if let Medium::Local(staging) = &self.medium {
            staging.publish(files, self.existing != Existing::Refuse).map_err(failed)?;
            staging.discard();
        }
        *is_open = false;

        let Some(mut earlier) = self.earlier.clone() else {
            return Ok(());
        };
        let new: HashSet<_> = files.iter().copied().collect();
        let folders: HashSet<_> = files.iter().map(|file| parent(file)).collect();
        earlier.retain(|file| {
            let mut enclosing =
                std::iter::successors(Some(file), |it| (!it.is_empty()).then(|| parent(it)));
            let is_replaced =
                self.existing == Existing::Overwrite || enclosing.any(|it| folders.contains(it));
            is_replaced && !new.contains(file)
        });
        Ok(earlier.remove()?)
    }

    fn discard(&self) {
        let mut is_open = self.is_open.write().unwrap_or_else(PoisonError::into_inner);
        if !std::mem::replace(&mut *is_open, false) {
            return;
        }
        match &self.medium {
            Medium::Local(staging) => staging.discard(),
            #[cfg(feature = "remote")]
            Medium::Remote { url, stores, created } => {
                let _ = stores.remove(url, &created.lock().unwrap_or_else(PoisonError::into_inner));
            }
            Medium::Hook(_) => {}
        }
    }
}

fn parent(path: &str) -> &str {
    path.rsplit_once('/').unwrap_or_default().0
}

fn discarded() -> io::Error {
    io::Error::other("the unfinished table has been discarded")
}

impl Drop for Destination {
    fn drop(&mut self) {
        self.discard();
    }
}

impl FileSink {
    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Local(file) => file,
            #[cfg(feature = "remote")]
            Self::Remote(upload) => upload,
            Self::Hooked(sink) => sink,
        }
    }
}

impl Write for FileSink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}
