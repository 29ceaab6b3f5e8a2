//! Listing and opening the files behind a URL.

use std::io::{self, Seek};

use lamella_file_reader::{FileSource, OpenOptions};
use lamella_scan::{Error, ErrorKind, Result};

use super::pinned::{PinnedObject, download};
use super::runtime::wait;
use super::source::ObjectSource;
use super::stores::{Address, Stores};
use crate::commits::CommitMarkers;
use crate::files::{ListedFile, OpenedFile};
use crate::location::{Location, redact};
use crate::selector::{FileSelector, has_wildcard};
use crate::table_log::check_enclosing;

pub(crate) fn open(stores: &Stores, url: &str, options: &OpenOptions) -> Result<OpenedFile> {
    let object = stores.object(url)?;
    let name = redact(url);
    match wait(PinnedObject::open(object.store.clone(), object.path.clone(), object.is_on_web)) {
        Ok(pinned) => {
            let version = pinned.version();
            let file = options.open_source(ObjectSource::new(pinned, name))?;
            Ok(OpenedFile { file, version, holds_descriptor: false })
        }
        Err(error) if PinnedObject::is_refused_range(&error) => {
            // The server knows nothing of ranges, or the file is too empty to have one.
            let (copy, version) = wait(download(object.store, object.path, object.is_on_web))?;
            let file = options.open_source(FileSource::new(copy, Some(name))?)?;
            Ok(OpenedFile { file, version, holds_descriptor: true })
        }
        Err(error) => Err(object.explain(error).into()),
    }
}

/// The files that `url` stands for. Whether a key is a file is learnt by opening it.
pub(crate) fn list(
    stores: &Stores,
    url: &str,
    selector: &FileSelector,
    options: &OpenOptions,
) -> Result<Vec<ListedFile>> {
    let one_file = |opened| {
        let location = Location::Url(url.into());
        vec![ListedFile { location, folders: String::new(), opened: Some(opened) }]
    };
    let Some(key) = Address::parse(url)?.key() else {
        return Ok(vec![ListedFile::new(Location::Url(url.into()), "")]);
    };
    if key.is_empty() || key.ends_with('/') || key.contains('*') {
        return list_folder_or_glob(stores, url, key, selector);
    }
    let not_a_file = match open(stores, url, options) {
        Ok(opened) => return Ok(one_file(opened)),
        Err(error) if is_unreachable(&error) => return Err(error),
        Err(error) => error,
    };
    match list_folder_or_glob(stores, url, key, selector) {
        Ok(files) if !files.is_empty() => Ok(files),
        Err(refusal) if matches!(refusal.kind(), ErrorKind::Dataset(_)) => Err(refusal),
        _ => Err(not_a_file),
    }
}

fn is_unreachable(error: &Error) -> bool {
    let ErrorKind::Io(cause) = error.kind() else {
        return false;
    };
    matches!(cause.kind(), io::ErrorKind::NotConnected | io::ErrorKind::TimedOut)
}

/// `url` ends with `key`. As on disk, a folder that exists is taken by its name, even if that has
/// brackets in it.
fn list_folder_or_glob(
    stores: &Stores,
    url: &str,
    key: &str,
    selector: &FileSelector,
) -> Result<Vec<ListedFile>> {
    let list_from_first = |is_glob: fn(&str) -> bool| {
        let literal_levels = key.split_inclusive('/').take_while(|level| !is_glob(level));
        let glob = &key[literal_levels.map(str::len).sum::<usize>()..];
        let typed = &url[..url.len() - glob.len()];
        let folder = typed.trim_end_matches('/');
        // A doubled slash may be in the keys, or may come from joining two parts of the URL.
        if !glob.is_empty() && typed.ends_with("//") {
            let files = list_matches(stores, &typed[..typed.len() - 1], glob, selector)?;
            if !files.is_empty() {
                return Ok(files);
            }
        }
        list_matches(stores, folder, glob, selector)
    };
    if key.contains(['[', '?']) {
        match list_from_first(|level| level.contains('*')) {
            Ok(files) if !files.is_empty() => return Ok(files),
            Err(refusal) if matches!(refusal.kind(), ErrorKind::Dataset(_)) => return Err(refusal),
            _ => {}
        }
    }
    list_from_first(has_wildcard)
}

fn list_matches(
    stores: &Stores,
    folder: &str,
    glob: &str,
    selector: &FileSelector,
) -> Result<Vec<ListedFile>> {
    let selector = selector.matching(glob)?;
    let mut names = Vec::new();
    let mut markers = CommitMarkers::default();
    for object in stores.objects_under(folder, usize::MAX)? {
        selector.check_for_log(&object.name)?;
        if selector.heeds_marker(&object.name) {
            markers.add(&object.name);
        }
        if !object.is_folder_marker && selector.takes(&object.name) {
            names.push(object.name);
        }
    }
    let read = |marker: &str| {
        let object = stores.object(&format!("{folder}/{marker}")).map_err(io::Error::other)?;
        let (mut copy, _) = wait(download(object.store, object.path, object.is_on_web))?;
        copy.rewind()?;
        io::read_to_string(copy)
    };
    let dead = markers.dead_files(names.iter().map(String::as_str), read)?;
    names.retain(|name| !dead.contains(name));
    let listed = |name: &String| ListedFile::new(Location::Url(format!("{folder}/{name}")), name);
    let files: Vec<_> = names.iter().map(listed).collect();
    if glob.is_empty() && !files.is_empty() {
        check_enclosing_table(stores, folder)?;
    }
    Ok(files)
}

/// Fails if `folder` is a part of a table with a log, as far as the user may see.
pub(crate) fn check_enclosing_table(stores: &Stores, folder: &str) -> Result<()> {
    /// One page of a listing.
    const MOST_NAMES: usize = 1_000;
    // A bucket that is called `data` is inside no other.
    if Address::parse(folder)?.key().is_none_or(str::is_empty) {
        return Ok(());
    }
    let bucket = folder.split_inclusive('/').take(3).collect::<String>();
    let names_in = |log: &str| {
        let objects = log.starts_with(&bucket).then(|| stores.objects_under(log, MOST_NAMES));
        let objects = objects.and_then(Result::ok).unwrap_or_default();
        objects.into_iter().map(|object| object.name).collect()
    };
    Ok(check_enclosing(folder, names_in)?)
}
