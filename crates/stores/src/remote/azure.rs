//! `az://` and `abfss://` URLs: Azure Blob Storage and Data Lake Storage.

use std::io;
use std::sync::Arc;

use object_store::StaticCredentialProvider;
use object_store::azure::{AzureConfigKey as Key, AzureCredential, MicrosoftAzureBuilder};

use super::error::describe;
use super::settings::{Bucket, Settings, checked_endpoint, has_whole_set, is_true, last_value};
use super::transport::Transport;
use crate::error::invalid;

const CREDENTIALS_HINT: &str = "set AZURE_STORAGE_CONNECTION_STRING, AZURE_STORAGE_ACCOUNT_KEY or \
    AZURE_STORAGE_SAS_TOKEN, or on Azure set AZURE_CREDENTIAL_TYPE=managed_identity";
const CREDENTIAL_SOURCES: &[&[Key]] = &[
    &[Key::AccessKey],
    &[Key::SasKey],
    &[Key::Token],
    &[Key::ClientId, Key::AuthorityId, Key::ClientSecret],
    &[Key::ClientId, Key::AuthorityId, Key::FederatedTokenFile],
    &[Key::MsiEndpoint],
];

/// `authority` is a container, or `container@account.dfs.core.windows.net`.
pub(super) fn connect(settings: &Settings, authority: &str) -> io::Result<Bucket> {
    let configuration = configuration(settings);
    let value = |key| last_value(&configuration, &key);
    let is_on = |key| value(key).is_some_and(is_true);
    if value(Key::AccountName).is_none() && !authority.contains('@') && !is_on(Key::UseEmulator) {
        return Err(invalid(
            "name the account in AZURE_STORAGE_ACCOUNT_NAME, \
             or write abfss://container@account.dfs.core.windows.net/path",
        ));
    }
    let mut builder = MicrosoftAzureBuilder::new()
        .with_url(format!("az://{authority}"))
        .with_client_options(settings.client(value(Key::Endpoint)))
        .with_retry(settings.retry())
        .with_http_connector(Transport::Store(None));
    for (key, value) in &configuration {
        builder = match key {
            Key::Endpoint => builder.with_config(*key, checked_endpoint(value)?),
            _ => builder.with_config(*key, value),
        };
    }
    let is_signed = has_whole_set(&configuration, CREDENTIAL_SOURCES)
        || is_on(Key::UseAzureCli)
        || is_on(Key::UseEmulator)
        || value(Key::CredentialType).is_some_and(|kind| kind != "auto")
        || settings.wants_metadata_service();
    if !is_signed {
        // With no provider at all, the builder would make one for the metadata service.
        let none = AzureCredential::BearerToken(String::new());
        builder = builder
            .with_credentials(Arc::new(StaticCredentialProvider::new(none)))
            .with_skip_signature(true);
    }
    let store = Arc::new(builder.build().map_err(describe)?);
    Ok(Bucket { store, credentials_hint: (!is_signed).then_some(CREDENTIALS_HINT) })
}

/// The options outrank the variables.
fn configuration(settings: &Settings) -> Vec<(Key, String)> {
    let mut options = from_connection_string(settings.option("connection_string"));
    options.extend(settings.options_for());
    if settings.option("token") != settings.bearer_token() {
        options.retain(|(key, _)| *key != Key::Token);
    }

    let mut configuration =
        from_connection_string(settings.variable("AZURE_STORAGE_CONNECTION_STRING"));
    // The Azure command line has names of its own for these two.
    for (name, key) in
        [("AZURE_STORAGE_ACCOUNT", Key::AccountName), ("AZURE_STORAGE_KEY", Key::AccessKey)]
    {
        configuration.extend(settings.variable(name).map(|value| (key, value.to_owned())));
    }
    configuration.extend(settings.variables_for("AZURE_"));
    if has_whole_set(&options, CREDENTIAL_SOURCES) {
        configuration.retain(|(key, _)| !CREDENTIAL_SOURCES.concat().contains(key));
    }
    configuration.extend(options);
    configuration
}

/// The keys in a text such as `AccountName=a;AccountKey=b`.
fn from_connection_string(text: Option<&str>) -> Vec<(Key, String)> {
    let pairs = text.unwrap_or_default().split(';').filter_map(|pair| pair.split_once('='));
    let known = pairs.filter_map(|(name, value)| {
        let key = match name.trim().to_ascii_lowercase().as_str() {
            "accountname" => Key::AccountName,
            "accountkey" => Key::AccessKey,
            "sharedaccesssignature" => Key::SasKey,
            "blobendpoint" => Key::Endpoint,
            "usedevelopmentstorage" => Key::UseEmulator,
            _ => return None,
        };
        Some((key, value.trim().to_owned()))
    });
    known.collect()
}
