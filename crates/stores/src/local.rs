//! Listing and opening files on this machine.

use std::fs::{self, File};
use std::io;
use std::ops::Range;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::time::UNIX_EPOCH;

use bytes::Bytes;
use lamella_file_reader::{FileSource, OpenOptions};
use lamella_scan::{Result, Source, TAIL_BYTES};
use walkdir::WalkDir;

use crate::commits::CommitMarkers;
use crate::error::changed;
use crate::files::{FileVersion, ListedFile, OpenedFile};
use crate::location::Location;
use crate::selector::{FileSelector, has_wildcard};
use crate::table_log::check_enclosing;

/// The files that `path` stands for, which may be a file, a folder or a glob.
pub(crate) fn list(path: &Path, selector: &FileSelector) -> Result<Vec<ListedFile>> {
    match path.metadata() {
        Ok(metadata) if metadata.is_dir() => {
            check_enclosing_table(path)?;
            walk(path, selector)
        }
        Ok(_) => Ok(vec![ListedFile::new(Location::Path(path.into()), "")]),
        Err(error) if !path.to_str().is_some_and(has_wildcard) => Err(error.into()),
        Err(_) => {
            // A folder that exists is taken by its name, even if that has brackets in it.
            let is_literal = |base: &&Path| base.is_dir() || !has_wildcard(&base.to_string_lossy());
            let base = path.ancestors().find(is_literal).unwrap_or(Path::new(""));
            walk(base, &selector.matching(&relative(path, base))?)
        }
    }
}

/// Fails if `folder` is a part of a table with a log.
pub(crate) fn check_enclosing_table(folder: &Path) -> Result<()> {
    let names_in = |folder: &str| {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
    };
    let absolute = std::path::absolute(folder)?;
    let absolute = absolute.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    Ok(check_enclosing(absolute.trim_end_matches('/'), names_in)?)
}

fn walk(base: &Path, selector: &FileSelector) -> Result<Vec<ListedFile>> {
    let root = if base.as_os_str().is_empty() { Path::new(".") } else { base };
    let mut found = Vec::new();
    let mut markers = CommitMarkers::default();
    let mut walker = WalkDir::new(root).follow_links(true).min_depth(1).into_iter();
    while let Some(item) = walker.next() {
        let item = match item {
            Ok(item) => item,
            Err(error) => {
                check_unreadable(error, root, selector)?;
                continue;
            }
        };
        let name = relative(item.path(), root);
        selector.check_for_log(&name)?;
        if selector.heeds_marker(&name) {
            markers.add(&name);
        }
        if item.file_type().is_dir() && !selector.enters(&name) {
            walker.skip_current_dir();
        } else if item.file_type().is_file() && selector.takes(&name) {
            let path = base.join(item.path().strip_prefix(root).unwrap_or(item.path()));
            found.push((name, path));
        }
    }
    let names = found.iter().map(|(name, _)| name.as_str());
    let dead = markers.dead_files(names, |marker| fs::read_to_string(root.join(marker)))?;
    found.retain(|(name, _)| !dead.contains(name));
    found.sort_unstable();
    let files = found.into_iter().map(|(name, path)| ListedFile::new(Location::Path(path), &name));
    Ok(files.collect())
}

/// A broken link or a closed folder is an error only if it would have been read.
fn check_unreadable(error: walkdir::Error, root: &Path, selector: &FileSelector) -> Result<()> {
    let path = error.path().unwrap_or(root).to_owned();
    if error.depth() > 0 && !selector.takes(&relative(&path, root)) {
        return Ok(());
    }
    let cause = error.into_io_error().unwrap_or_else(|| io::Error::other("the links form a loop"));
    Err(Location::Path(path).blame(cause))
}

/// `path` from `base` on, with slashes between its names.
pub(crate) fn relative(path: &Path, base: &Path) -> String {
    path.strip_prefix(base).unwrap_or(path).to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

pub(crate) fn open(path: &Path, options: &OpenOptions) -> Result<OpenedFile> {
    let file = File::open(path)?;
    let version = version_of(&file.metadata()?)?;
    let name = path.display().to_string();
    let source = FileSource::new(file, Some(name.clone()))?;
    // Opening a small file reads all of it, so it can be closed at once.
    let holds_descriptor = source.len() > TAIL_BYTES;
    let source: Box<dyn Source> =
        if holds_descriptor { Box::new(source) } else { Box::new(source.read(0..source.len())?) };
    let origin = Some((path.to_owned(), version.clone()));
    let file = options.open_source(NamedSource { source, name, origin })?;
    Ok(OpenedFile { file, version, holds_descriptor })
}

fn version_of(metadata: &fs::Metadata) -> io::Result<FileVersion> {
    let modified = metadata.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    Ok(FileVersion { len: metadata.len(), stamp: modified.as_nanos().to_string() })
}

/// Any source, under the name that errors should give it.
pub(crate) struct NamedSource {
    pub source: Box<dyn Source>,
    pub name: String,
    /// The local file that it was opened from, and the version that was there.
    pub origin: Option<(PathBuf, FileVersion)>,
}

impl Source for NamedSource {
    fn len(&self) -> u64 {
        self.source.len()
    }

    fn read(&self, range: Range<u64>) -> io::Result<Bytes> {
        self.source.read(range)
    }

    fn name(&self) -> Option<&str> {
        Some(&self.name)
    }

    fn prefetch(&self, ranges: &[Range<u64>]) {
        self.source.prefetch(ranges);
    }

    fn is_local(&self) -> bool {
        self.source.is_local()
    }

    fn check_unchanged(&self) -> io::Result<()> {
        if let Some((path, version)) = &self.origin
            && version_of(&path.metadata()?)? != *version
        {
            return Err(changed());
        }
        self.source.check_unchanged()
    }
}
