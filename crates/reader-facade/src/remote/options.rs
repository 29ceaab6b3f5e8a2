//! Settings for stores, and the stores that they make.

use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use base64::prelude::{BASE64_STANDARD, Engine};
use object_store::aws::{
    AmazonS3Builder, AmazonS3ConfigKey as Key, AwsCredential, resolve_bucket_region,
};
use object_store::http::HttpBuilder;
use object_store::{
    ClientOptions, HeaderValue, ObjectStore, RetryConfig, StaticCredentialProvider,
};
use percent_encoding::percent_decode_str;

use super::error::{describe, invalid};
use super::runtime::wait;
use super::transport::Transport;

/// Where an EC2 instance hands out its role's credentials.
const INSTANCE_METADATA: &str = "http://169.254.169.254";

/// Credentials, endpoints and timeouts. What is not set here is taken from `AWS_*` variables.
///
/// Without credentials, requests go unsigned, which is how public buckets are read. The instance
/// metadata service is asked only if a setting names it.
#[derive(Clone, Default)]
#[must_use]
pub struct StoreOptions {
    settings: Vec<(Key, String)>,
    retries: Option<usize>,
    ignores_environment: bool,
}

impl StoreOptions {
    /// Takes nothing from `AWS_*` variables.
    pub fn without_environment(mut self) -> Self {
        self.ignores_environment = true;
        self
    }

    /// Sets `max_retries`, or one of [`object_store`'s keys](Key), such as `endpoint`, `region`,
    /// `access_key_id`, `secret_access_key` or `read_timeout`. An unknown key is an error.
    pub fn set(mut self, key: &str, value: impl Into<String>) -> io::Result<Self> {
        let key = key.to_ascii_lowercase();
        let value = value.into();
        if key == "max_retries" {
            self.retries = Some(value.parse().map_err(|_| invalid("max_retries must be a count"))?);
        } else {
            let unknown = |_| invalid(format!("there is no store option {key:?}"));
            self.settings.push((key.parse().map_err(unknown)?, value));
        }
        Ok(self)
    }

    /// The settings in force. Of two for one key, the later counts.
    fn resolve(&self, environment: impl Iterator<Item = (String, String)>) -> Vec<(Key, String)> {
        let variables = environment.filter(|(name, value)| {
            !self.ignores_environment && name.starts_with("AWS_") && !value.trim().is_empty()
        });
        let mut inherited = Vec::new();
        for (name, value) in variables {
            match name.as_str() {
                "AWS_EC2_METADATA_SERVICE_ENDPOINT" => {
                    inherited.push((Key::MetadataEndpoint, value))
                }
                "AWS_EC2_METADATA_DISABLED" if value.eq_ignore_ascii_case("false") => {
                    inherited.insert(0, (Key::MetadataEndpoint, INSTANCE_METADATA.into()));
                }
                "AWS_EC2_METADATA_DISABLED" => {
                    inherited.push((Key::MetadataEndpoint, String::new()))
                }
                _ => {
                    inherited.extend(name.to_ascii_lowercase().parse().ok().map(|key| (key, value)))
                }
            }
        }
        // An empty endpoint stands for the service being disabled, which outranks naming it.
        inherited.sort_by_key(|(_, value)| value.is_empty());
        // A variable must not outrank what was set here, or be mixed into other credentials.
        let is_set = |key| self.settings.iter().any(|(set, _)| *set == key);
        inherited.retain(|(key, _)| match key {
            Key::S3Endpoint => !is_set(Key::Endpoint),
            Key::Token => !is_set(Key::AccessKeyId),
            _ => true,
        });
        let settings = inherited.into_iter().chain(self.settings.iter().cloned());
        settings.map(|(key, value)| (key, value.trim().to_owned())).collect()
    }

    fn retry(&self) -> RetryConfig {
        RetryConfig { max_retries: self.retries.unwrap_or(5), ..Default::default() }
    }

    /// The store of `bucket`, and whether its requests are signed.
    pub(super) fn s3(&self, bucket: &str) -> io::Result<(Arc<dyn ObjectStore>, bool)> {
        let text = |text: std::ffi::OsString| text.into_string().ok();
        let settings = self
            .resolve(std::env::vars_os().filter_map(|(name, value)| text(name).zip(text(value))));
        let builder = AmazonS3Builder::new().with_client_options(client(&settings));
        let mut builder =
            settings.iter().fold(builder, |it, (key, value)| it.with_config(*key, value));
        for key in [Key::Endpoint, Key::S3Endpoint] {
            if let Some(endpoint) = get(&settings, key) {
                builder = builder.with_config(key, checked_endpoint(endpoint)?);
            }
        }
        let is_signed = has_credentials(&settings);
        if !is_signed {
            // With no provider at all, the builder would make one for the instance metadata service.
            let none =
                AwsCredential { key_id: String::new(), secret_key: String::new(), token: None };
            let none = Arc::new(StaticCredentialProvider::new(none));
            builder = builder.with_credentials(none).with_skip_signature(true);
        }
        let places = [Key::Region, Key::DefaultRegion, Key::Endpoint, Key::S3Endpoint];
        if places.into_iter().all(|key| get(&settings, key).is_none()) {
            let bucket = bucket.to_owned();
            let client = client(&settings);
            let region =
                async move { resolve_bucket_region(&bucket, &client).await.map_err(describe) };
            builder = builder.with_region(wait(region)?);
        }
        let builder = builder.with_bucket_name(bucket).with_retry(self.retry());
        let store = builder.with_http_connector(Transport::default()).build().map_err(describe)?;
        Ok((Arc::new(store), is_signed))
    }

    /// A store whose root is the one file at `url`, so that the URL is sent exactly as it is.
    pub(super) fn http(&self, url: &str) -> io::Result<Arc<dyn ObjectStore>> {
        let mut url =
            url::Url::parse(url).map_err(|error| invalid(format!("not a URL: {error}")))?;
        let mut transport = Transport::default();
        if !url.username().is_empty() || url.password().is_some() {
            let pair = format!("{}:{}", url.username(), url.password().unwrap_or_default());
            let pair = BASE64_STANDARD.encode(percent_decode_str(&pair).collect::<Vec<_>>());
            let mut header = HeaderValue::from_str(&format!("Basic {pair}")).map_err(invalid)?;
            header.set_sensitive(true);
            transport.authorization = Some(header);
            let _ = (url.set_username(""), url.set_password(None));
        }
        let client = client(&self.settings).with_allow_http(url.scheme() == "http");
        let builder =
            HttpBuilder::new().with_url(url).with_client_options(client).with_retry(self.retry());
        Ok(Arc::new(builder.with_http_connector(transport).build().map_err(describe)?))
    }
}

fn get(settings: &[(Key, String)], key: Key) -> Option<&str> {
    let (_, value) = settings.iter().rfind(|(set, _)| *set == key)?;
    Some(value.as_str()).filter(|value| !value.is_empty())
}

/// Whether the settings name a source of credentials, completely.
fn has_credentials(settings: &[(Key, String)]) -> bool {
    let sources: [&[Key]; 6] = [
        &[Key::AccessKeyId],
        &[Key::SecretAccessKey],
        &[Key::WebIdentityTokenFile, Key::RoleArn],
        &[Key::ContainerCredentialsRelativeUri],
        &[Key::ContainerCredentialsFullUri, Key::ContainerAuthorizationTokenFile],
        &[Key::MetadataEndpoint],
    ];
    sources.iter().any(|keys| keys.iter().all(|&key| get(settings, key).is_some()))
}

fn checked_endpoint(endpoint: &str) -> io::Result<String> {
    let url = url::Url::parse(endpoint).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or_else(|| {
        invalid("the S3 endpoint must be a URL that starts with http:// or https://")
    })?;
    Ok(url.as_str().trim_end_matches('/').to_owned())
}

/// A reply may take any time while it keeps coming. Plain HTTP is for those who typed it.
fn client(settings: &[(Key, String)]) -> ClientOptions {
    let endpoint = get(settings, Key::S3Endpoint).or(get(settings, Key::Endpoint));
    let client = ClientOptions::new()
        .with_timeout_disabled()
        .with_read_timeout(Duration::from_secs(30))
        .with_allow_http(endpoint.is_some_and(|endpoint| endpoint.starts_with("http://")));
    settings.iter().fold(client, |client, (key, value)| match key {
        Key::Client(key) => client.with_config(*key, value),
        _ => client,
    })
}

/// The keys alone, since values may be secret.
impl fmt::Debug for StoreOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.settings.iter().map(|(key, _)| key)).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn resolve(options: StoreOptions, variables: &[(&str, &str)]) -> Vec<(Key, String)> {
        options.resolve(variables.iter().map(|&(name, value)| (name.into(), value.into())))
    }

    #[test]
    fn only_a_whole_source_of_credentials_counts() {
        let signs = |variables| has_credentials(&resolve(StoreOptions::default(), variables));
        assert!(!signs(&[]));
        assert!(!signs(&[("AWS_REGION", "eu-west-1"), ("AWS_ACCESS_KEY_ID", "")]));
        assert!(!signs(&[("AWS_ROLE_ARN", "role"), ("AWS_SKIP_SIGNATURE", "false")]));
        assert!(!signs(&[("AWS_CONTAINER_CREDENTIALS_FULL_URI", "http://127.0.0.1")]));
        assert!(!signs(&[
            ("AWS_EC2_METADATA_DISABLED", "true"),
            ("AWS_EC2_METADATA_SERVICE_ENDPOINT", "http://127.0.0.1")
        ]));
        assert!(signs(&[("AWS_ACCESS_KEY_ID", "id"), ("AWS_SECRET_ACCESS_KEY", "secret")]));
        assert!(signs(&[("AWS_EC2_METADATA_DISABLED", "false")]));
    }

    #[test]
    fn settings_outrank_the_environment() -> io::Result<()> {
        let options = StoreOptions::default().set("endpoint", "set")?.set("access_key_id", "id")?;
        let settings =
            resolve(options, &[("AWS_ENDPOINT_URL_S3", "other"), ("AWS_SESSION_TOKEN", "stale")]);
        assert_eq!(settings, [(Key::Endpoint, "set".into()), (Key::AccessKeyId, "id".into())]);
        Ok(())
    }
}
