//! Removing the files of a table that is being replaced.

use std::path::PathBuf;

use lamella::Overwrite;
use pyo3::prelude::*;

use crate::error::Result;
use crate::gil;
use crate::source::{StorageOptions, store_options};

/// The files that replacing the table in `folder` may remove, by their paths from that folder.
#[pyfunction]
pub fn table_files(
    py: Python<'_>,
    folder: PathBuf,
    storage: StorageOptions,
) -> Result<Vec<String>> {
    let stores = store_options(storage)?;
    gil::release(py, true, move |_| Ok(Overwrite::of_folder(folder, &stores)?.files().to_vec()))
}

/// Removes `files`, which [`table_files`] listed.
#[pyfunction]
pub fn remove(
    py: Python<'_>,
    folder: PathBuf,
    files: Vec<String>,
    storage: StorageOptions,
) -> Result<()> {
    let stores = store_options(storage)?;
    gil::release(py, true, move |_| Ok(Overwrite::of_files(folder, files, &stores)?.remove()?))
}
