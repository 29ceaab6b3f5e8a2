//! The files, pipes and URLs that hold text or Arrow.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use lamella::Location;
use lamella_convert::{Format, import};

use crate::failure::usage;
use crate::input::{Input, streams};
use crate::inspection::without_footer;
use crate::keys::Keys;
use crate::limits::Limits;

/// `paths` with each local folder or glob replaced by its files.
pub fn expand(paths: &[PathBuf], format: Option<Format>) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        match Location::parse(path.as_os_str())? {
            Location::Path(local) => files.extend(import::list(&local, format)?),
            _ => files.push(path.clone()),
        }
    }
    Ok(files)
}

pub fn open(paths: &[PathBuf], keys: &Keys, limits: &Limits) -> Result<Vec<import::Input>> {
    if paths.iter().any(|path| partition_folders(path).ne(partition_folders(&paths[0]))) {
        return Err(usage(
            "the key=value folders of these files would be lost; convert each folder's files to a \
             Parquet file in a folder of the same name",
        ));
    }
    paths.iter().map(|path| open_one(path, keys, limits)).collect()
}

fn partition_folders(path: &Path) -> impl Iterator<Item = &std::ffi::OsStr> {
    let folders = path.parent().into_iter().flat_map(Path::iter);
    folders.filter(|folder| folder.as_encoded_bytes().contains(&b'='))
}

fn open_one(path: &Path, keys: &Keys, limits: &Limits) -> Result<import::Input> {
    if streams::is_stream(path) {
        return Ok(import::Input::source(streams::name(path), streams::spool(path)?));
    }
    let location = Location::parse(path.as_os_str())?;
    if let Location::Path(local) = location {
        return Ok(import::Input::path(local));
    }
    // A store opens a URL as Parquet, and hands back the bytes of a file that turns out not to be.
    let input = Input { files: vec![path.into()], keys: keys.clone(), limits: limits.clone() };
    let Err(error) = input.open() else { bail!("{location} is Parquet already") };
    let source = without_footer(&error).ok_or(error)?;
    Ok(import::Input::source(location.to_string(), source))
}
