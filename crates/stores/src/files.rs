//! A file that has been found, and one that has been opened.

use lamella_file_reader::ParquetFile;

use crate::location::Location;

/// A file that a listing has found.
#[derive(Clone, Debug)]
pub struct ListedFile {
    /// Where it is.
    pub location: Location,
    /// The folders between the listed folder and the file, joined by slashes.
    pub folders: String,
    /// The file itself, if it had to be opened to learn that it is one.
    pub opened: Option<OpenedFile>,
}

impl ListedFile {
    /// The file at `location`, whose path from the listed folder is `relative`.
    pub fn new(location: Location, relative: &str) -> Self {
        let folders = relative.rsplit_once('/').unwrap_or_default().0.to_owned();
        Self { location, folders, opened: None }
    }
}

/// A file whose footer has been read.
#[derive(Clone, Debug)]
pub struct OpenedFile {
    /// The file.
    pub file: ParquetFile,
    /// Which version of it was opened.
    pub version: FileVersion,
    /// Whether it takes up one of the few descriptors that a process may have.
    pub holds_descriptor: bool,
}

/// What tells a file from another that has taken its place.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FileVersion {
    /// The size of the file.
    pub len: u64,
    /// An entity tag, the time of the last change, or a checksum of the file's end.
    pub stamp: String,
}
