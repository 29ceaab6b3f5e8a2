//! `http://` and `https://` URLs.

use std::io;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use object_store::http::HttpBuilder;
use object_store::{HeaderValue, ObjectStore};
use percent_encoding::percent_decode_str;
use url::Url;

use super::error::describe;
use super::settings::Settings;
use super::transport::Transport;
use crate::error::invalid;

/// A store whose root is the one file at `url`, so that the URL is sent exactly as it is. A user
/// and password in it are sent in place of `authorization`.
pub(super) fn connect(
    settings: &Settings,
    url: &str,
    mut authorization: Option<HeaderValue>,
) -> io::Result<Arc<dyn ObjectStore>> {
    let mut url = Url::parse(url).map_err(|error| invalid(format!("not a URL: {error}")))?;
    if !url.username().is_empty() || url.password().is_some() {
        let pair = format!("{}:{}", url.username(), url.password().unwrap_or_default());
        let pair = BASE64_STANDARD.encode(percent_decode_str(&pair).collect::<Vec<_>>());
        authorization = Some(secret_header(&format!("Basic {pair}"))?);
        // These fail only for a URL without a host, which has no user either.
        let _ = url.set_username("");
        let _ = url.set_password(None);
    }
    let store = HttpBuilder::new()
        .with_client_options(settings.client(Some(url.as_str())))
        .with_url(url)
        .with_retry(settings.retry())
        .with_http_connector(Transport::Web(authorization))
        .build();
    Ok(Arc::new(store.map_err(describe)?))
}

/// A header's value that is never printed.
pub(super) fn secret_header(text: &str) -> io::Result<HeaderValue> {
    let mut header = HeaderValue::from_str(text).map_err(invalid)?;
    header.set_sensitive(true);
    Ok(header)
}
