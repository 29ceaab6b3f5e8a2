//! Describing, verifying and salvaging the project's fixtures, whole and damaged.

mod anatomy;
mod bounds;
mod damage;
mod footerless;
mod model;
mod odd_files;
mod salvage;
mod verify;

use std::fs;
use std::path::{Path, PathBuf};

use lamella::ParquetFile;
use lamella_inspect::Inspector;

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../spec-tests/fixtures")
}

fn fixture(name: &str) -> Vec<u8> {
    fs::read(folder().join(format!("{name}.parquet"))).unwrap()
}

/// The names of all plain fixtures.
fn fixtures() -> Vec<String> {
    let names = fs::read_dir(folder()).unwrap().map(|it| it.unwrap().file_name());
    let names = names.filter_map(|name| Some(name.to_str()?.strip_suffix(".parquet")?.to_owned()));
    let mut names: Vec<_> = names.filter(|name| !name.contains("encrypted")).collect();
    names.sort();
    names
}

fn inspect(bytes: &[u8]) -> Inspector {
    Inspector::new(ParquetFile::from_bytes(bytes.to_vec()).unwrap())
}

/// The row group and the column of every chunk.
fn chunks(inspector: &Inspector) -> impl Iterator<Item = (usize, usize)> + use<> {
    let overview = inspector.overview();
    (0..overview.row_groups).flat_map(move |group| (0..overview.columns).map(move |it| (group, it)))
}
