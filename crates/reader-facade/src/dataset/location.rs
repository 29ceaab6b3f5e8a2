//! Where a file is, and which version of it was seen.

use std::ffi::OsStr;
use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;
use std::{fmt, io};

use bytes::Bytes;
use percent_encoding::percent_decode_str;

use super::{DatasetError, DatasetOptions};
use crate::host::TAIL_BYTES as TAIL;
use crate::{Error, FileSource, OpenOptions, ParquetFile, Result, Source};

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Location {
    Path(PathBuf),
    Url(String),
    /// The name of a file that the caller opened.
    Given(String),
}

/// What tells a file from another that has taken its place.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Version {
    pub(crate) len: u64,
    /// An entity tag, or else the time of the last change.
    pub(crate) stamp: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Opened {
    pub(crate) file: ParquetFile,
    pub(crate) version: Version,
    /// Whether it takes up one of the few descriptors that a process may have.
    pub(crate) holds_descriptor: bool,
}

impl Location {
    pub(super) fn parse(input: &OsStr) -> Result<Self> {
        let url = input.to_str().and_then(|text| text.trim().split_once("://"));
        let is_scheme = |text: &str| text.len() > 1 && text.chars().all(char::is_alphanumeric);
        let Some((scheme, rest)) = url.filter(|(scheme, _)| is_scheme(scheme)) else {
            return Ok(Self::Path(input.into()));
        };
        let scheme = scheme.to_ascii_lowercase();
        let reason = match scheme.as_str() {
            "file" => {
                let path = rest.strip_prefix("localhost").unwrap_or(rest);
                return Ok(Self::Path(
                    percent_decode_str(path).decode_utf8_lossy().as_ref().into(),
                ));
            }
            "s3" | "s3a" | "http" | "https" if cfg!(feature = "remote") => {
                return Ok(Self::Url(format!("{scheme}://{rest}")));
            }
            "s3" | "s3a" | "http" | "https" => "this build lacks the `remote` feature",
            _ => "the schemes are s3, http, https and file",
        };
        Err(DatasetError::Scheme { scheme, reason }.into())
    }

    pub(super) fn is_remote(&self) -> bool {
        matches!(self, Self::Url(_))
    }

    /// `error`, as having happened here.
    pub(crate) fn blame(&self, error: impl Into<Error>) -> Error {
        error.into().in_file(Some(&self.to_string()))
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(path) => path.display().fmt(f),
            Self::Url(url) => f.write_str(&redact(url)),
            Self::Given(name) => f.write_str(name),
        }
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_string().fmt(f)
    }
}

/// `url` without the parts that may hold credentials: the user, the password and the query.
pub(crate) fn redact(url: &str) -> String {
    let (scheme, rest) = url.split_once("://").unwrap_or_default();
    let authority = rest.split(['/', '?']).next().unwrap_or_default();
    // A secret key may have a bare slash in it, so a colon with no port after it starts a password.
    let has_password = authority.rsplit_once(':').is_some_and(|(_, after)| {
        !after.ends_with(']') && (!scheme.starts_with("http") || after.parse::<u16>().is_err())
    });
    let at = authority.rfind('@').or_else(|| rest.rfind('@').filter(|_| has_password));
    let rest = at.map_or(rest, |at| &rest[at + 1..]);
    // In a key, a question mark is a wildcard, unless settings follow it.
    let is_query = |&at: &usize| scheme.starts_with("http") || rest[at..].contains('=');
    format!("{scheme}://{}", &rest[..rest.find(['?', '#']).filter(is_query).unwrap_or(rest.len())])
}

/// Opens locations, and shares the connections to their stores.
#[derive(Clone, Debug)]
pub(crate) struct Opener {
    pub(super) files: OpenOptions,
    #[cfg(feature = "remote")]
    pub(super) stores: std::sync::Arc<crate::remote::Stores>,
}

impl Opener {
    pub(super) fn new(options: &DatasetOptions) -> Self {
        Self {
            files: options.files.clone(),
            #[cfg(feature = "remote")]
            stores: crate::remote::Stores::new(options.stores.clone()).into(),
        }
    }

    pub(super) fn open(&self, location: &Location) -> Result<Opened> {
        let opened = match location {
            Location::Path(path) => self.open_path(path),
            #[cfg(feature = "remote")]
            Location::Url(url) => self.stores.open(url, &self.files),
            _ => Err(io::Error::from(io::ErrorKind::Unsupported).into()),
        };
        opened.map_err(|error| location.blame(error))
    }

    fn open_path(&self, path: &Path) -> Result<Opened> {
        let file = File::open(path)?;
        let name = path.display().to_string();
        let modified = file.metadata()?.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
        let source = FileSource::new(file, Some(name.clone()))?;
        let version = Version { len: source.len(), stamp: modified.as_nanos().to_string() };
        let holds_descriptor = source.len() > TAIL;
        let file = if holds_descriptor {
            self.files.open_source(source)
        } else {
            self.files.open_source(Loaded { bytes: source.read(0..source.len())?, name })
        };
        Ok(Opened { file: file?, version, holds_descriptor })
    }
}

/// A small file that has been read and closed.
struct Loaded {
    bytes: Bytes,
    name: String,
}

impl Source for Loaded {
    fn len(&self) -> u64 {
        Source::len(&self.bytes)
    }

    fn read(&self, range: Range<u64>) -> io::Result<Bytes> {
        self.bytes.read(range)
    }

    fn name(&self) -> Option<&str> {
        Some(&self.name)
    }
}
