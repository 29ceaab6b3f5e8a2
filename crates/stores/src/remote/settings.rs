//! The user's options together with the environment, from which each store takes its own.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use object_store::{ClientOptions, ObjectStore, RetryConfig};

use crate::error::invalid;
use crate::options::StoreOptions;

const DEFAULT_RETRIES: usize = 5;
const DEFAULT_READ_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone, Default)]
pub(super) struct Settings {
    pub options: StoreOptions,
    /// Those that are not empty.
    pub variables: BTreeMap<String, String>,
}

/// What settings make of a bucket's name.
#[derive(Clone)]
pub(super) struct Bucket {
    pub store: Arc<dyn ObjectStore>,
    /// How to give credentials, if none were found.
    pub credentials_hint: Option<&'static str>,
}

impl Settings {
    pub fn new(options: &StoreOptions) -> Self {
        let mut variables = BTreeMap::new();
        if !options.ignores_environment {
            for (name, value) in std::env::vars_os() {
                if let (Some(name), Some(value)) = (name.to_str(), value.to_str())
                    && !value.trim().is_empty()
                {
                    variables.insert(name.to_owned(), value.trim().to_owned());
                }
            }
        }
        Self { options: options.clone(), variables }
    }

    pub fn option(&self, key: &str) -> Option<&str> {
        last_value(&self.options.settings, &key.to_owned())
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str)
    }

    /// The option `token`, unless it is the session token that goes with a key for S3.
    pub fn bearer_token(&self) -> Option<&str> {
        let s3_key = self.option("access_key_id").or(self.option("aws_access_key_id"));
        self.option("token").filter(|_| s3_key.is_none())
    }

    /// The options that are keys of the kind `K`.
    pub fn options_for<K: FromStr>(&self) -> Vec<(K, String)> {
        let options = self.options.settings.iter();
        options.filter_map(|(key, value)| Some((key.parse().ok()?, value.clone()))).collect()
    }

    /// The variables that start with `prefix` and are keys of the kind `K`.
    pub fn variables_for<K: FromStr>(&self, prefix: &str) -> Vec<(K, String)> {
        let variables = self.variables.iter().filter(|(name, _)| name.starts_with(prefix));
        let parsed = variables
            .filter_map(|(name, value)| Some((name.to_lowercase().parse().ok()?, value.clone())));
        parsed.collect()
    }

    /// The path that the variable `name` gives, or else `default` in the user's home folder.
    pub fn file(&self, name: &str, default: &str) -> Option<PathBuf> {
        let home = self.variable("HOME").or(self.variable("USERPROFILE"));
        let in_home = home.map(|home| PathBuf::from(home).join(default));
        self.variable(name).map(PathBuf::from).or(in_home)
    }

    /// Whether the user has asked for the credentials of the cloud machine that this runs on.
    pub fn wants_metadata_service(&self) -> bool {
        self.option("metadata_service").is_some_and(is_true)
    }

    pub fn retry(&self) -> RetryConfig {
        let retries = self.option("max_retries").and_then(|count| count.parse().ok());
        RetryConfig { max_retries: retries.unwrap_or(DEFAULT_RETRIES), ..Default::default() }
    }

    /// A reply may take any time while it keeps coming. Plain HTTP is for those who typed it.
    pub fn client(&self, endpoint: Option<&str>) -> ClientOptions {
        let mut client = ClientOptions::new()
            .with_timeout_disabled()
            .with_read_timeout(DEFAULT_READ_TIMEOUT)
            .with_allow_http(endpoint.is_some_and(|endpoint| endpoint.starts_with("http://")));
        for (key, value) in self.options_for() {
            client = client.with_config(key, value);
        }
        client
    }
}

/// The last value of `key`, unless that is empty.
pub(super) fn last_value<'a, K: PartialEq>(pairs: &'a [(K, String)], key: &K) -> Option<&'a str> {
    let (_, value) = pairs.iter().rfind(|(other, _)| other == key)?;
    Some(value.as_str()).filter(|value| !value.is_empty())
}

/// Whether all the keys of one of `sets` have a value.
pub(super) fn has_whole_set<K: PartialEq>(pairs: &[(K, String)], sets: &[&[K]]) -> bool {
    sets.iter().any(|keys| keys.iter().all(|key| last_value(pairs, key).is_some()))
}

pub(super) fn is_true(value: &str) -> bool {
    ["true", "1", "on", "yes", "y"].iter().any(|word| word.eq_ignore_ascii_case(value))
}

/// `endpoint` with no slash at its end.
pub(super) fn checked_endpoint(endpoint: &str) -> io::Result<String> {
    match url::Url::parse(endpoint) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => {
            Ok(url.as_str().trim_end_matches('/').to_owned())
        }
        _ => Err(invalid("the endpoint must be a URL that starts with http:// or https://")),
    }
}
