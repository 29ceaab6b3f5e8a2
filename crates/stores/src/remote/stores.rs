//! From URLs to the stores that serve them.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::{fmt, io};

use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};
use object_store::path::Path;
use object_store::{ObjectStore, ObjectStoreExt};

use super::error::describe;
use super::hugging_face::{self, HubUrl};
use super::runtime::wait;
use super::settings::{Bucket, Settings};
use super::{azure, gcs, keys, s3, web};
use crate::error::invalid;
use crate::options::StoreOptions;

/// Connections to buckets, each of which is made when it is first used.
#[derive(Default)]
pub struct Stores {
    options: StoreOptions,
    settings: OnceLock<Settings>,
    /// By their URLs.
    buckets: Mutex<HashMap<String, Bucket>>,
}

/// An object, and the store that has it.
pub(super) struct Object {
    pub store: Arc<dyn ObjectStore>,
    pub path: Path,
    /// Whether it is on a web server, which may be one of several mirrors.
    pub is_on_web: bool,
    /// How to give credentials, if it is asked for without any.
    credentials_hint: Option<&'static str>,
}

/// An object that a listing has found.
pub(crate) struct ListedObject {
    /// Its key, from the listed folder on.
    pub name: String,
    pub size: u64,
    /// Consoles and Hadoop mark a folder with an empty object.
    pub is_folder_marker: bool,
}

/// A URL, taken apart.
pub(super) enum Address<'a> {
    Web,
    Hub(HubUrl<'a>),
    /// As in each store's command line, the key is not percent-decoded.
    Bucket {
        scheme: &'a str,
        name: &'a str,
        key: &'a str,
    },
}

impl<'a> Address<'a> {
    pub fn parse(url: &'a str) -> io::Result<Self> {
        let (scheme, rest) = url.split_once("://").ok_or_else(|| invalid("this is not a URL"))?;
        let (name, key) = rest.split_once('/').unwrap_or((rest, ""));
        let is_azure = scheme.starts_with('a');
        let is_allowed = |c: char| {
            c.is_ascii_alphanumeric() || "-._".contains(c) || is_azure && "@$".contains(c)
        };
        match scheme {
            "http" | "https" => Ok(Self::Web),
            "hf" => Ok(Self::Hub(HubUrl::parse(rest)?)),
            _ if !name.is_empty() && name.chars().all(is_allowed) => {
                Ok(Self::Bucket { scheme, name, key })
            }
            _ => Err(invalid(format!(
                "the URL must be {scheme}://bucket/key; credentials go in variables or options"
            ))),
        }
    }

    /// The path inside the bucket or the repository. A web server has no folders to list.
    pub fn key(&self) -> Option<&'a str> {
        match self {
            Self::Web => None,
            Self::Hub(url) => Some(url.path),
            Self::Bucket { key, .. } => Some(key),
        }
    }
}

impl Stores {
    /// Reaches stores with these `options`.
    pub fn new(options: &StoreOptions) -> Self {
        Self { options: options.clone(), ..Self::default() }
    }

    fn settings(&self) -> &Settings {
        self.settings.get_or_init(|| Settings::new(&self.options))
    }

    pub(super) fn object(&self, url: &str) -> io::Result<Object> {
        let on_web = |store, credentials_hint| Object {
            store,
            path: Path::default(),
            is_on_web: true,
            credentials_hint,
        };
        match Address::parse(url)? {
            Address::Web => Ok(on_web(web::connect(self.settings(), url, None)?, None)),
            Address::Hub(url) => Ok(on_web(url.connect(self.settings())?, self.hub_hint())),
            Address::Bucket { scheme, name, key } => {
                let Bucket { store, credentials_hint } = self.bucket(scheme, name)?;
                Ok(Object { store, path: keys::to_path(key)?, is_on_web: false, credentials_hint })
            }
        }
    }

    fn bucket(&self, scheme: &str, name: &str) -> io::Result<Bucket> {
        let url = format!("{scheme}://{name}");
        let mut buckets = self.buckets.lock().unwrap_or_else(PoisonError::into_inner);
        if !buckets.contains_key(&url) {
            let bucket = match scheme {
                "s3" | "s3a" => s3::connect(self.settings(), name)?,
                "gs" | "gcs" => gcs::connect(self.settings(), name)?,
                "az" | "azure" | "abfs" | "abfss" => azure::connect(self.settings(), name)?,
                _ => return Err(invalid(format!("there is no store for {scheme}:// URLs"))),
            };
            buckets.insert(url.clone(), bucket);
        }
        Ok(buckets[&url].clone())
    }

    fn hub_hint(&self) -> Option<&'static str> {
        let has_no_token = matches!(hugging_face::authorization(self.settings()), Ok(None));
        has_no_token.then_some(hugging_face::CREDENTIALS_HINT)
    }

    /// Up to `most` of the objects at any depth under `folder`, which has no slash at its end.
    pub(crate) fn objects_under(&self, folder: &str, most: usize) -> io::Result<Vec<ListedObject>> {
        let address = Address::parse(folder)?;
        let mut objects = match &address {
            Address::Web => return Err(invalid("a web server has no folders to list")),
            Address::Hub(url) => {
                url.list(self.settings()).map_err(|error| with_hint(error, self.hub_hint()))?
            }
            Address::Bucket { .. } => {
                let object = self.object(folder)?;
                let listing = object.store.list(Some(&object.path)).take(most);
                let listing = listing.map_ok(|meta| (keys::to_key(&meta.location), meta.size));
                let objects = wait(async { listing.try_collect().await.map_err(describe) });
                objects.map_err(|error| object.explain(error))?
            }
        };
        objects.sort_unstable();

        let prefix = match address.key() {
            None | Some("") => String::new(),
            Some(key) => format!("{key}/"),
        };
        let listed = objects.iter().filter_map(|(key, size)| {
            let name = key.strip_prefix(&prefix)?.to_owned();
            let is_empty_folder = *size == 0 && !key.ends_with(".parquet");
            let is_folder_marker =
                key.ends_with('/') || is_empty_folder || *size == 0 && has_children(&objects, key);
            Some(ListedObject { name, size: *size, is_folder_marker })
        });
        Ok(listed.collect())
    }

    /// The bytes of `range` in the object at `url`.
    pub(crate) fn read(&self, url: &str, range: Range<u64>) -> io::Result<Bytes> {
        let Object { store, path, .. } = self.object(url)?;
        wait(async move { store.get_range(&path, range).await.map_err(describe) })
    }

    /// Whether there is an object at `url`.
    pub fn exists(&self, url: &str) -> io::Result<bool> {
        let Object { store, path, .. } = self.object(url)?;
        match wait(async move { store.head(&path).await.map_err(describe) }) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            outcome => outcome.map(|_| true),
        }
    }

    /// The object at `url`, which must be one that can be written and removed.
    pub(super) fn writable(&self, url: &str) -> io::Result<Object> {
        match Address::parse(url)? {
            Address::Bucket { key, .. } if !key.is_empty() && !key.ends_with('/') => {
                self.object(url)
            }
            _ => Err(invalid("only a key in s3://, gs:// or az:// can be written")),
        }
    }

    /// Removes the objects with these `names` under the URL `folder`. They need not exist.
    pub fn remove(&self, folder: &str, names: &[impl AsRef<str>]) -> io::Result<()> {
        /// Single requests work with any key and any server, which those for many keys do not.
        const AT_ONCE: usize = 16;
        let folder = folder.trim_end_matches('/');
        let mut removals = Vec::new();
        for name in names {
            let object = self.writable(&format!("{folder}/{}", name.as_ref()))?;
            removals.push(async move {
                match object.store.delete(&object.path).await.map_err(describe) {
                    Err(error) if error.kind() != io::ErrorKind::NotFound => {
                        Err(object.explain(error))
                    }
                    _ => Ok(()),
                }
            });
        }
        wait(stream::iter(removals).buffer_unordered(AT_ONCE).try_collect())
    }
}

fn has_children(sorted: &[(String, u64)], folder: &str) -> bool {
    let prefix = format!("{folder}/");
    let first = sorted.partition_point(|(key, _)| *key < prefix);
    sorted.get(first).is_some_and(|(key, _)| key.starts_with(&prefix))
}

impl Object {
    /// `error`, with a word on credentials if it may be for lack of them.
    pub fn explain(&self, error: io::Error) -> io::Error {
        with_hint(error, self.credentials_hint)
    }
}

fn with_hint(error: io::Error, credentials_hint: Option<&str>) -> io::Error {
    match credentials_hint {
        Some(hint) if error.kind() == io::ErrorKind::PermissionDenied => {
            io::Error::new(error.kind(), format!("{error} (no credentials were sent; {hint})"))
        }
        _ => error,
    }
}

impl fmt::Debug for Stores {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.options.fmt(f)
    }
}
