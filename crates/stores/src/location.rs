//! Where a file or a folder is.

use std::ffi::OsStr;
use std::fmt;
use std::path::{Component, Path, PathBuf};

use lamella_scan::{Error, Result};
use percent_encoding::percent_decode_str;

use crate::error::StoreError;

const REMOTE_SCHEMES: &[&str] =
    &["s3", "s3a", "gs", "gcs", "az", "azure", "abfs", "abfss", "hf", "http", "https"];

/// A path or a URL. It prints without any credentials.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Location {
    /// On this machine.
    Path(PathBuf),
    /// In an object store or on a web server. The scheme is in lower case.
    Url(String),
    /// The name of a file that only the caller can open.
    Named(String),
}

impl Location {
    /// Tells a URL from a path. A `file://` URL becomes a path.
    pub fn parse(input: &OsStr) -> Result<Self> {
        let url = input.to_str().and_then(|text| text.trim().split_once("://"));
        // A single letter is a drive on Windows.
        let is_scheme = |text: &str| text.len() > 1 && text.chars().all(char::is_alphanumeric);
        let Some((scheme, rest)) = url.filter(|(scheme, _)| is_scheme(scheme)) else {
            return Ok(Self::Path(input.into()));
        };
        let scheme = scheme.to_ascii_lowercase();
        if scheme == "file" {
            let path = rest.strip_prefix("localhost").unwrap_or(rest);
            let path = percent_decode_str(path).decode_utf8_lossy();
            return Ok(Self::Path(path.as_ref().into()));
        }
        let reason = if !REMOTE_SCHEMES.contains(&scheme.as_str()) {
            "the schemes are s3, gs, az, hf, http, https and file"
        } else if cfg!(feature = "remote") {
            return Ok(Self::Url(format!("{scheme}://{rest}")));
        } else {
            "this build lacks the `remote` feature"
        };
        Err(StoreError::Scheme { scheme, reason }.into())
    }

    /// Whether it is behind a URL.
    pub fn is_remote(&self) -> bool {
        matches!(self, Self::Url(_))
    }

    /// What lies at the path `relative` inside this folder.
    pub fn join(&self, relative: &str) -> Self {
        let joined = |folder: &str| format!("{}/{relative}", folder.trim_end_matches('/'));
        match self {
            Self::Path(path) => Self::Path(path.join(relative)),
            Self::Url(url) => Self::Url(joined(url)),
            Self::Named(name) => Self::Named(joined(name)),
        }
    }

    /// The names of all the folders on the way to this file, joined by slashes.
    pub fn folders(&self) -> String {
        match self {
            Self::Path(path) => folder_names(path.parent().unwrap_or(path)).join("/"),
            _ => {
                let text = self.to_string();
                text.rsplit_once('/').unwrap_or_default().0.to_owned()
            }
        }
    }

    /// `error`, as having happened here.
    pub fn blame(&self, error: impl Into<Error>) -> Error {
        error.into().in_file(Some(&self.to_string()))
    }
}

/// The names in `path`, without those that a `..` takes back.
fn folder_names(path: &Path) -> Vec<String> {
    let mut names = Vec::new();
    for component in path.components() {
        match component {
            Component::Normal(name) => names.push(name.to_string_lossy().into_owned()),
            Component::ParentDir => _ = names.pop(),
            _ => {}
        }
    }
    names
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(path) => path.display().fmt(f),
            Self::Url(url) => f.write_str(&redact(url)),
            Self::Named(name) => f.write_str(name),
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
    let is_web = scheme.starts_with("http");
    let rest = without_user(scheme, rest);
    // In a key, a question mark is a wildcard, unless settings follow it.
    let query = rest.find(['?', '#']).filter(|&start| is_web || rest[start..].contains('='));
    format!("{scheme}://{}", &rest[..query.unwrap_or(rest.len())])
}

fn without_user<'a>(scheme: &str, rest: &'a str) -> &'a str {
    let authority = rest.split(['/', '?']).next().unwrap_or_default();
    // Azure's URLs name the container where others name the user.
    if scheme.starts_with('a') && !authority.contains(':') {
        return rest;
    }
    // A secret key may have a bare slash in it, so a colon with no port after it starts a password.
    let has_password = authority.rsplit_once(':').is_some_and(|(_, after)| {
        let is_port = scheme.starts_with("http") && after.parse::<u16>().is_ok();
        let is_ipv6_address = after.ends_with(']');
        !is_port && !is_ipv6_address
    });
    let user_end = authority.rfind('@').or_else(|| rest.rfind('@').filter(|_| has_password));
    user_end.map_or(rest, |end| &rest[end + 1..])
}
