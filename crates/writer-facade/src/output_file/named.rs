//! Temporary names, and a list of those in use so that they can be removed after a signal.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use tempfile::TempPath;

use super::target::Target;

static IN_USE: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn names_in_use() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    IN_USE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the temporary file of every unfinished [`OutputFile`](crate::OutputFile) that has one.
///
/// A program calls this when a signal is about to end it, from an ordinary thread and not from the
/// signal handler itself. On Linux's own file systems there is nothing to remove, since an
/// unfinished file has no name there.
pub fn remove_unfinished_files() {
    for path in std::mem::take(&mut *names_in_use()) {
        // A file that has been renamed meanwhile is no longer there.
        let _ = fs::remove_file(path);
    }
}

/// A name beside the target. Its file is removed if this is dropped.
#[derive(Debug)]
pub(super) struct TemporaryName {
    path: TempPath,
    _listing: Listing,
}

/// An entry in the list of names in use.
#[derive(Debug)]
struct Listing(PathBuf);

impl Drop for Listing {
    fn drop(&mut self) {
        names_in_use().remove(&self.0);
    }
}

impl TemporaryName {
    /// Calls `create` with fresh names until it finds one that does not exist.
    pub fn new<T>(
        target: &Target,
        create: impl FnMut(&Path) -> io::Result<T>,
    ) -> io::Result<(T, Self)> {
        let mut names = names_in_use();
        // Readers of folders pass over names that start with a dot.
        let made = tempfile::Builder::new()
            .prefix(".lamella-")
            .suffix(".tmp")
            .make_in(target.folder(), create)?;
        let (created, path) = made.into_parts();
        names.insert(path.to_path_buf());
        Ok((created, Self { _listing: Listing(path.to_path_buf()), path }))
    }

    /// Gives the file the target's name, in one step.
    pub fn rename_to(self, target: &Target) -> io::Result<()> {
        if target.may_replace {
            Ok(self.path.persist(&target.path)?)
        } else {
            Ok(self.path.persist_noclobber(&target.path)?)
        }
    }
}
