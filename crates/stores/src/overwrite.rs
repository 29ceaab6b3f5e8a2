//! Removing the files that a new table takes the place of.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path};

use lamella_scan::Result;
use walkdir::WalkDir;

use crate::error::StoreError;
use crate::local::{check_enclosing_table, relative};
use crate::location::Location;
use crate::options::StoreOptions;
use crate::selector::FileSelector;

/// The Parquet files in a folder, to be removed once others have been written.
///
/// Nothing else is ever removed: no other kind of file, and nothing outside the folder or behind a
/// link. The folder's name is never read as a glob.
#[derive(Clone, Debug)]
pub struct Overwrite {
    folder: Location,
    files: Vec<String>,
    #[cfg_attr(not(feature = "remote"), expect(dead_code))]
    stores: StoreOptions,
}

impl Overwrite {
    /// Lists the Parquet files in `folder`, which is a path or a URL and need not exist.
    ///
    /// A table with a log is an error. So is a link that a read of the folder would follow, since
    /// its rows would stay in the table.
    pub fn of_folder(folder: impl AsRef<OsStr>, stores: &StoreOptions) -> Result<Self> {
        let folder = Location::parse(folder.as_ref())?;
        let files = match &folder {
            Location::Path(path) => list_local(path),
            #[cfg(feature = "remote")]
            Location::Url(url) => list_remote(url, stores),
            _ => Ok(Vec::new()),
        };
        let files = files.map_err(|error| folder.blame(error))?;
        Ok(Self { folder, files, stores: stores.clone() })
    }

    /// Takes up the [`files`](Self::files) of an earlier listing of `folder`, or some of them.
    pub fn of_files(
        folder: impl AsRef<OsStr>,
        files: impl IntoIterator<Item: Into<String>>,
        stores: &StoreOptions,
    ) -> Result<Self> {
        let folder = Location::parse(folder.as_ref())?;
        let files = files.into_iter().map(Into::into).collect();
        Ok(Self { folder, files, stores: stores.clone() })
    }

    /// The paths of the files from the folder on, with slashes between their names.
    pub fn files(&self) -> &[String] {
        &self.files
    }

    /// Spares the files for which `is_replaced` is false.
    pub fn retain(&mut self, mut is_replaced: impl FnMut(&str) -> bool) {
        self.files.retain(|file| is_replaced(file));
    }

    /// Removes the files, and the folders that this leaves empty.
    pub fn remove(&self) -> Result<()> {
        #[cfg(feature = "remote")]
        if let Location::Url(url) = &self.folder {
            let stores = crate::remote::Stores::new(&self.stores);
            return stores.remove(url, &self.files).map_err(|error| self.folder.blame(error));
        }
        if let Location::Path(folder) = &self.folder {
            for file in &self.files {
                remove_local(folder, file).map_err(|error| self.folder.join(file).blame(error))?;
            }
        }
        Ok(())
    }
}

/// Whether a read of the folder takes the file at `path`, or it is a summary of such files.
fn belongs_to_table(path: &str) -> bool {
    FileSelector::default().takes(path) || path == "_metadata" || path == "_common_metadata"
}

fn is_parquet_magic(start: &[u8]) -> bool {
    start == b"PAR1" || start == b"PARE"
}

fn list_local(folder: &Path) -> Result<Vec<String>> {
    check_enclosing_table(folder)?;
    if !folder.try_exists()? {
        return Ok(Vec::new());
    }
    let selector = FileSelector::default();
    let mut files = Vec::new();
    let mut walker = WalkDir::new(folder).min_depth(1).into_iter();
    while let Some(item) = walker.next() {
        let item = item.map_err(io::Error::from)?;
        let name = relative(item.path(), folder);
        selector.check_for_log(&name)?;
        if item.file_type().is_dir() && !selector.enters(&name) {
            walker.skip_current_dir();
        } else if item.path_is_symlink() && selector.takes(&name) {
            return Err(StoreError::Link(name).into());
        } else if belongs_to_table(&name) && is_parquet_file(item.path())? {
            files.push(name);
        }
    }
    files.sort_unstable();
    Ok(files)
}

/// Whether `path` is itself a Parquet file, or the empty start of one.
fn is_parquet_file(path: &Path) -> io::Result<bool> {
    if !path.symlink_metadata()?.is_file() {
        return Ok(false);
    }
    let mut start = Vec::new();
    File::open(path)?.take(4).read_to_end(&mut start)?;
    let is_named_so = path.extension().is_some_and(|extension| extension == "parquet");
    Ok(is_parquet_magic(&start) || start.is_empty() && is_named_so)
}

/// Checks the file once more, since the folder may have changed after it was listed.
fn remove_local(folder: &Path, name: &str) -> Result<()> {
    let relative = Path::new(name);
    if !relative.components().all(|part| matches!(part, Component::Normal(_))) {
        return Err(StoreError::Outside(name.into()).into());
    }
    let parents = relative.ancestors().skip(1).filter(|parent| !parent.as_os_str().is_empty());
    if let Some(link) = parents.clone().find(|parent| folder.join(parent).is_symlink()) {
        return Err(StoreError::Link(link.display().to_string()).into());
    }
    let path = folder.join(relative);
    match is_parquet_file(&path) {
        Ok(true) => fs::remove_file(path)?,
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error.into()),
        _ => return Ok(()),
    }
    for parent in parents {
        // This fails, as it should, if the folder still holds anything.
        if fs::remove_dir(folder.join(parent)).is_err() {
            break;
        }
    }
    Ok(())
}

#[cfg(feature = "remote")]
fn list_remote(folder: &str, options: &StoreOptions) -> Result<Vec<String>> {
    let stores = crate::remote::Stores::new(options);
    let folder = folder.trim_end_matches('/');
    crate::remote::check_enclosing_table(&stores, folder)?;
    let mut files = Vec::new();
    for object in stores.objects_under(folder, usize::MAX)? {
        FileSelector::default().check_for_log(&object.name)?;
        if object.is_folder_marker || !belongs_to_table(&object.name) {
            continue;
        }
        // Looking into each object would take a request for each.
        let is_parquet = object.name.ends_with(".parquet")
            || object.size >= 4
                && is_parquet_magic(&stores.read(&format!("{folder}/{}", object.name), 0..4)?);
        if is_parquet {
            files.push(object.name);
        }
    }
    Ok(files)
}
