//! `s3://` URLs: Amazon S3, and the servers that speak its protocol.

use std::io;
use std::sync::Arc;

use object_store::aws::{AmazonS3Builder, AmazonS3ConfigKey as Key, AwsCredential};
use object_store::client::{HttpRequest, HttpRequestBody};
use object_store::{ClientOptions, StaticCredentialProvider};

use super::aws_profile::Profile;
use super::client::SharedClient;
use super::error::describe;
use super::runtime::wait;
use super::settings::{Bucket, Settings, checked_endpoint, has_whole_set, last_value};
use super::transport::{S3Signer, Transport};
use crate::error::invalid;

/// Where an EC2 instance hands out its role's credentials.
const INSTANCE_METADATA: &str = "http://169.254.169.254";
const CREDENTIALS_HINT: &str = "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE, \
                                or on EC2 set AWS_EC2_METADATA_DISABLED=false";

/// Keys and their values. Of two for one key, the later counts.
type Configuration = Vec<(Key, String)>;

pub(super) fn connect(settings: &Settings, bucket: &str) -> io::Result<Bucket> {
    let configuration = configuration(settings)?;
    let value = |key| last_value(&configuration, &key);
    let endpoint = value(Key::S3Endpoint).or(value(Key::Endpoint));
    let client = settings.client(endpoint);
    let mut builder = AmazonS3Builder::new()
        .with_client_options(client.clone())
        .with_retry(settings.retry())
        .with_config(Key::DisableBulkDelete, "true")
        .with_http_connector(Transport::Store(None));
    for (key, value) in &configuration {
        builder = match key {
            Key::Endpoint | Key::S3Endpoint => builder.with_config(*key, checked_endpoint(value)?),
            _ => builder.with_config(*key, value),
        };
    }
    let region = match (value(Key::Region).or(value(Key::DefaultRegion)), endpoint) {
        (Some(region), _) => region.to_owned(),
        (None, Some(_)) => "us-east-1".to_owned(),
        (None, None) => ask_for_region(bucket, &client)?,
    };
    builder = builder.with_bucket_name(bucket).with_region(&region);

    let is_signed = has_credentials(&configuration);
    if is_signed {
        // Only a finished store tells which provider the keys amount to.
        let credentials = builder.clone().build().map_err(describe)?.credentials().clone();
        let signer = S3Signer { credentials: credentials.clone(), region };
        builder = builder
            .with_credentials(credentials)
            .with_http_connector(Transport::Store(Some(signer)));
    } else {
        // With no provider at all, the builder would make one for the instance metadata service.
        let none = AwsCredential { key_id: String::new(), secret_key: String::new(), token: None };
        builder = builder
            .with_credentials(Arc::new(StaticCredentialProvider::new(none)))
            .with_skip_signature(true);
    }
    let store = Arc::new(builder.build().map_err(describe)?);
    Ok(Bucket { store, credentials_hint: (!is_signed).then_some(CREDENTIALS_HINT) })
}

/// The options outrank the variables, which outrank the profile. Credentials are never mixed.
fn configuration(settings: &Settings) -> io::Result<Configuration> {
    let options: Configuration = settings.options_for();
    let mut variables: Configuration = settings.variables_for("AWS_");
    if last_value(&options, &Key::Endpoint).is_some() {
        variables.retain(|(key, _)| *key != Key::S3Endpoint);
    }
    if has_credentials(&options) || settings.option("profile").is_some() {
        variables.retain(|(key, _)| !matches!(key, Key::Token));
    }
    if settings.option("profile").is_some() {
        variables.retain(|(key, _)| !matches!(key, Key::AccessKeyId | Key::SecretAccessKey));
    }
    let mut chosen = variables;
    chosen.extend(metadata_endpoint(settings).map(|url| (Key::MetadataEndpoint, url.to_owned())));
    chosen.extend(options);

    let profile = Profile::load(settings)?;
    let mut configuration = profile.place();
    // The profile's region is where its user works, and a bucket may be in any other.
    let has_endpoint = |pairs| has_whole_set(pairs, &[&[Key::Endpoint], &[Key::S3Endpoint]]);
    let is_amazon = !has_endpoint(&configuration) && !has_endpoint(&chosen);
    let is_own_partition = last_value(&configuration, &Key::Region)
        .is_some_and(|region| region.starts_with("cn-") || region.starts_with("us-gov-"));
    if is_amazon && !is_own_partition || last_value(&chosen, &Key::DefaultRegion).is_some() {
        configuration.retain(|(key, _)| *key != Key::Region);
    }
    if !has_credentials(&chosen) || settings.option("profile").is_some() {
        configuration.extend(profile.credentials()?);
    }
    configuration.extend(chosen);
    Ok(configuration)
}

/// The metadata service that the user has asked for, if any.
fn metadata_endpoint(settings: &Settings) -> Option<&str> {
    let named = settings.variable("AWS_EC2_METADATA_SERVICE_ENDPOINT");
    match settings.variable("AWS_EC2_METADATA_DISABLED") {
        _ if settings.wants_metadata_service() => named.or(Some(INSTANCE_METADATA)),
        Some(disabled) if disabled.eq_ignore_ascii_case("false") => {
            named.or(Some(INSTANCE_METADATA))
        }
        Some(_) => None,
        None => named,
    }
}

/// Whether the keys name a source of credentials, completely.
fn has_credentials(configuration: &[(Key, String)]) -> bool {
    let sources: [&[Key]; 6] = [
        &[Key::AccessKeyId],
        &[Key::SecretAccessKey],
        &[Key::WebIdentityTokenFile, Key::RoleArn],
        &[Key::ContainerCredentialsRelativeUri],
        &[Key::ContainerCredentialsFullUri, Key::ContainerAuthorizationTokenFile],
        &[Key::MetadataEndpoint],
    ];
    has_whole_set(configuration, &sources)
}

/// S3 says where a bucket is in its answer to any request for it, even in a refusal.
fn ask_for_region(bucket: &str, options: &ClientOptions) -> io::Result<String> {
    // Amazon's certificate does not cover a host name with further dots in it.
    let url = if bucket.contains('.') {
        format!("https://s3.amazonaws.com/{bucket}")
    } else {
        format!("https://{bucket}.s3.amazonaws.com")
    };
    let mut request = HttpRequest::new(HttpRequestBody::empty());
    *request.method_mut() = reqwest::Method::HEAD;
    *request.uri_mut() = url.parse().map_err(invalid)?;
    let client = SharedClient::new(options)?.get()?;
    let response = wait(async move { client.execute(request).await.map_err(describe) })?;
    match response.headers().get("x-amz-bucket-region").map(|region| region.to_str()) {
        Some(Ok(region)) => Ok(region.to_owned()),
        _ => Err(io::Error::new(io::ErrorKind::NotFound, format!("S3 has no bucket {bucket:?}"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::options::StoreOptions;

    fn resolve(options: StoreOptions, variables: &[(&str, &str)]) -> Configuration {
        let variables = variables.iter().map(|&(name, value)| (name.into(), value.into()));
        configuration(&Settings { options, variables: variables.collect() }).unwrap()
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
    fn options_outrank_the_environment() -> io::Result<()> {
        let options = StoreOptions::default().set("endpoint", "set")?.set("access_key_id", "id")?;
        let variables = [("AWS_ENDPOINT_URL_S3", "other"), ("AWS_SESSION_TOKEN", "stale")];
        let expected = [(Key::Endpoint, "set".into()), (Key::AccessKeyId, "id".into())];
        assert_eq!(resolve(options, &variables), expected);
        Ok(())
    }
}
