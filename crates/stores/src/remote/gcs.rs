//! `gs://` URLs: Google Cloud Storage.

use std::io;
use std::sync::Arc;

use object_store::StaticCredentialProvider;
use object_store::gcp::{GcpCredential, GoogleCloudStorageBuilder, GoogleConfigKey as Key};

use super::error::describe;
use super::settings::{Bucket, Settings, checked_endpoint, has_whole_set, last_value};
use super::transport::Transport;

/// Where `gcloud auth application-default login` leaves its credentials, in the home folder.
const LOGIN_FILE: &str = if cfg!(windows) {
    "AppData/Roaming/gcloud/application_default_credentials.json"
} else {
    ".config/gcloud/application_default_credentials.json"
};
const CREDENTIALS_HINT: &str = "set GOOGLE_APPLICATION_CREDENTIALS, run `gcloud auth \
    application-default login`, or on Google Cloud set GCE_METADATA_HOST=metadata.google.internal";
const CREDENTIAL_SOURCES: &[&[Key]] = &[
    &[Key::ServiceAccount],
    &[Key::ServiceAccountKey],
    &[Key::ApplicationCredentials],
    &[Key::BearerToken],
];

pub(super) fn connect(settings: &Settings, bucket: &str) -> io::Result<Bucket> {
    let configuration = configuration(settings)?;
    let mut builder = GoogleCloudStorageBuilder::new()
        .with_client_options(settings.client(last_value(&configuration, &Key::BaseUrl)))
        .with_retry(settings.retry())
        .with_http_connector(Transport::Store(None));
    for (key, value) in &configuration {
        builder = builder.with_config(*key, value);
    }
    let is_signed = has_whole_set(&configuration, CREDENTIAL_SOURCES)
        || settings.wants_metadata_service()
        || settings.variable("GCE_METADATA_HOST").is_some();
    if !is_signed {
        // With no provider at all, the builder would make one for the metadata service.
        let none = GcpCredential { bearer: String::new() };
        builder = builder
            .with_credentials(Arc::new(StaticCredentialProvider::new(none)))
            .with_skip_signature(true);
    }
    let store = Arc::new(builder.with_bucket_name(bucket).build().map_err(describe)?);
    Ok(Bucket { store, credentials_hint: (!is_signed).then_some(CREDENTIALS_HINT) })
}

/// The options outrank the variables, which outrank the login of `gcloud`.
fn configuration(settings: &Settings) -> io::Result<Vec<(Key, String)>> {
    let mut options: Vec<(Key, String)> = settings.options_for();
    options.extend(settings.bearer_token().map(|token| (Key::BearerToken, token.into())));
    let mut configuration = settings.variables_for("GOOGLE_");
    if has_whole_set(&options, CREDENTIAL_SOURCES) {
        configuration.retain(|(key, _)| !CREDENTIAL_SOURCES.concat().contains(key));
    }
    configuration.extend(options);

    let emulator = settings
        .variable("STORAGE_EMULATOR_HOST")
        .map(|host| if host.contains("://") { host.to_owned() } else { format!("http://{host}") });
    let named = settings.option("endpoint").or(last_value(&configuration, &Key::BaseUrl));
    if let Some(endpoint) = named.or(emulator.as_deref()).map(checked_endpoint).transpose()? {
        configuration.push((Key::BaseUrl, endpoint));
    }
    // An emulator needs no credentials, and must not be sent the user's real ones.
    if emulator.is_none()
        && !has_whole_set(&configuration, CREDENTIAL_SOURCES)
        && let Some(login) = settings.file("GOOGLE_APPLICATION_CREDENTIALS", LOGIN_FILE)
        && login.is_file()
    {
        configuration.push((Key::ApplicationCredentials, login.display().to_string()));
    }
    Ok(configuration)
}
