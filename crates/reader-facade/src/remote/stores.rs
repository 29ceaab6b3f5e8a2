//! From URLs to stores, files and listings.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::{fmt, io};

use futures_util::TryStreamExt;
use object_store::ObjectStore;
use object_store::path::Path;

use super::error::{describe, invalid};
use super::runtime::wait;
use super::{ObjectSource, StoreOptions};
use crate::dataset::{Entry, Location, Opened, Wanted, has_wildcard, redact};
use crate::{ErrorKind, FileSource, OpenOptions, Result};

/// The buckets that one dataset has used.
pub(crate) struct Stores {
    options: StoreOptions,
    buckets: Mutex<HashMap<String, Bucket>>,
}

/// A bucket's store, and whether its requests are signed.
type Bucket = (Arc<dyn ObjectStore>, bool);

/// A URL, taken apart.
pub(super) struct Object {
    pub(super) store: Arc<dyn ObjectStore>,
    pub(super) path: Path,
    /// Whether it is in S3, and asked for without credentials.
    is_unsigned: bool,
}

impl Stores {
    pub(crate) fn new(options: StoreOptions) -> Self {
        Self { options, buckets: Mutex::default() }
    }

    pub(super) fn object(&self, url: &str) -> io::Result<Object> {
        let Some((bucket, key)) = split_s3(url) else {
            return Ok(Object {
                store: self.options.http(url)?,
                path: Path::default(),
                is_unsigned: false,
            });
        };
        if bucket.is_empty()
            || !bucket.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c))
        {
            return Err(invalid(
                "an S3 URL is s3://bucket/key; credentials go in AWS_* variables or options",
            ));
        }
        let mut buckets = self.buckets.lock().unwrap_or_else(PoisonError::into_inner);
        if !buckets.contains_key(bucket) {
            buckets.insert(bucket.into(), self.options.s3(bucket)?);
        }
        let (store, is_signed) = buckets[bucket].clone();
        let path =
            Path::parse(key).map_err(|_| invalid("a key cannot have an empty part, . or .."))?;
        Ok(Object { store, path, is_unsigned: !is_signed })
    }

    pub(crate) fn open(&self, url: &str, options: &OpenOptions) -> Result<Opened> {
        let object = self.object(url)?;
        match ObjectSource::named(object.store.clone(), object.path.clone(), redact(url)) {
            Ok(source) => {
                let version = source.version().clone();
                Ok(Opened { file: options.open_source(source)?, version, holds_descriptor: false })
            }
            // The server knows nothing of ranges, or the file is too empty to have one.
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::Unsupported | io::ErrorKind::UnexpectedEof
                ) =>
            {
                let (copy, version) = super::source::download(object.store, object.path)?;
                let source = FileSource::new(copy, Some(redact(url)))?;
                Ok(Opened { file: options.open_source(source)?, version, holds_descriptor: true })
            }
            Err(error) => Err(object.explain(error).into()),
        }
    }

    /// The files at `url`. Whether a key is a file is learnt by opening it; it stays open if `keep`.
    pub(crate) fn list(&self, url: &str, options: &OpenOptions, keep: bool) -> Result<Vec<Entry>> {
        let file = |opened| Ok(vec![Entry { opened, ..Entry::new(Location::Url(url.into()), "") }]);
        let Some((_, key)) = split_s3(url) else {
            return file(keep.then(|| self.open(url, options)).transpose()?);
        };
        if key.is_empty() || key.ends_with('/') || key.contains('*') {
            return self.list_under(url, key);
        }
        let error = match self.open(url, options) {
            Ok(opened) => return file(keep.then_some(opened)),
            Err(error) => error,
        };
        let is_unreachable = matches!(error.kind(), ErrorKind::Io(error)
            if matches!(error.kind(), io::ErrorKind::NotConnected | io::ErrorKind::TimedOut));
        match (!is_unreachable).then(|| self.list_under(url, key)) {
            Some(Ok(entries)) if !entries.is_empty() => Ok(entries),
            Some(Err(refusal)) if matches!(refusal.kind(), ErrorKind::Dataset(_)) => Err(refusal),
            _ => Err(error),
        }
    }

    /// The files under the folder, or that match the glob, `key`, with which `url` ends.
    fn list_under(&self, url: &str, key: &str) -> Result<Vec<Entry>> {
        let literal = key.split_inclusive('/').take_while(|level| !has_wildcard(level));
        let glob = &key[literal.map(str::len).sum::<usize>()..];
        let folder = url[..url.len() - glob.len()].trim_end_matches('/');
        let wanted = Wanted::matching(glob)?;
        let object = self.object(folder)?;
        let listing = object.store.list(Some(&object.path)).map_ok(|it| (it.location, it.size));
        let listing = wait(async { listing.try_collect::<Vec<_>>().await.map_err(describe) });
        let mut listing = listing.map_err(|error| object.explain(error))?;
        listing.sort_unstable();
        let mut entries = Vec::new();
        for (path, size) in &listing {
            let name = path.as_ref()[object.path.as_ref().len()..].trim_start_matches('/');
            // Consoles and Hadoop mark a folder with an empty object.
            let is_marker = *size == 0 && !name.ends_with(".parquet")
                || name.is_empty()
                || *size == 0 && has_children(&listing, path);
            if wanted.takes(name)? && !is_marker {
                entries.push(Entry::new(Location::Url(format!("{folder}/{name}")), name));
            }
        }
        Ok(entries)
    }
}

fn has_children(sorted: &[(Path, u64)], folder: &Path) -> bool {
    let prefix = format!("{folder}/");
    let first = sorted.partition_point(|(path, _)| path.as_ref() < prefix.as_str());
    sorted.get(first).is_some_and(|(path, _)| path.as_ref().starts_with(&prefix))
}

/// The bucket and the key. As in the AWS command line, the key is not percent-decoded.
pub(super) fn split_s3(url: &str) -> Option<(&str, &str)> {
    let rest = url.strip_prefix("s3://").or(url.strip_prefix("s3a://"))?;
    Some(rest.split_once('/').unwrap_or((rest, "")))
}

impl Object {
    pub(super) fn explain(&self, error: io::Error) -> io::Error {
        if !self.is_unsigned || error.kind() != io::ErrorKind::PermissionDenied {
            return error;
        }
        let hint = "no credentials were sent; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, \
                    or on EC2 set AWS_EC2_METADATA_DISABLED=false";
        io::Error::new(error.kind(), format!("{error} ({hint})"))
    }
}

impl fmt::Debug for Stores {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.options.fmt(f)
    }
}
