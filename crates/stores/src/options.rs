//! Credentials, endpoints and timeouts, as the user gave them.

use std::{fmt, io};

use crate::error::invalid;

/// Settings for object stores and web servers. What is not set here is taken from the environment,
/// and from the files in which each store's own tools keep their settings.
///
/// Without credentials, requests go unsigned, which is how public buckets are read. A cloud
/// machine's metadata service is asked only if a setting says so.
#[derive(Clone, Default)]
#[must_use]
pub struct StoreOptions {
    /// With keys in lower case. Of two for one key, the later counts.
    pub(crate) settings: Vec<(String, String)>,
    pub(crate) ignores_environment: bool,
}

impl StoreOptions {
    /// Takes nothing from environment variables or from the user's home folder.
    pub fn without_environment(mut self) -> Self {
        self.ignores_environment = true;
        self
    }

    /// Sets one of `object_store`'s keys, such as `endpoint`, `region`, `access_key_id` or
    /// `read_timeout`, or one of `max_retries`, `profile`, `connection_string`, `hf_token` and
    /// `metadata_service`. An unknown key is an error.
    pub fn set(mut self, key: &str, value: impl Into<String>) -> io::Result<Self> {
        let key = key.to_ascii_lowercase();
        let value = value.into().trim().to_owned();
        if !is_known(&key) {
            return Err(invalid(format!("there is no store option {key:?}")));
        }
        if key == "max_retries" && value.parse::<usize>().is_err() {
            return Err(invalid("max_retries must be a count"));
        }
        self.settings.push((key, value));
        Ok(self)
    }
}

#[cfg(feature = "remote")]
fn is_known(key: &str) -> bool {
    const OWN_KEYS: &[&str] =
        &["max_retries", "profile", "connection_string", "hf_token", "metadata_service"];
    OWN_KEYS.contains(&key)
        || key.parse::<object_store::aws::AmazonS3ConfigKey>().is_ok()
        || key.parse::<object_store::gcp::GoogleConfigKey>().is_ok()
        || key.parse::<object_store::azure::AzureConfigKey>().is_ok()
}

/// A build without stores uses no setting.
#[cfg(not(feature = "remote"))]
fn is_known(_: &str) -> bool {
    true
}

/// The keys alone, since values may be secret.
impl fmt::Debug for StoreOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let keys: Vec<_> = self.settings.iter().map(|(key, _)| key).collect();
        f.debug_struct("StoreOptions")
            .field("keys", &keys)
            .field("ignores_environment", &self.ignores_environment)
            .finish()
    }
}
