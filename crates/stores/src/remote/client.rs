//! The HTTP clients of a process.
//!
//! `object_store` can build its own, but only on a TLS provider that is installed for the whole
//! process, which is not a library's to choose.

use std::io;
use std::sync::PoisonError;

use object_store::client::HttpClient;
use object_store::{ClientConfigKey as Key, ClientOptions};
use reqwest::{ClientBuilder, NoProxy, Proxy};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;

use super::runtime::Runtime;
use super::settings::is_true;
use super::tls::{self, Trust};
use crate::error::invalid;

const USER_AGENT: &str = concat!("lamella/", env!("CARGO_PKG_VERSION"));

/// The process's client for some options, which all the stores with those options share.
#[derive(Debug)]
pub(super) struct SharedClient {
    options: ClientOptions,
    key: String,
}

impl SharedClient {
    pub fn new(options: &ClientOptions) -> io::Result<Self> {
        let shared = Self { options: options.clone(), key: format!("{options:?}") };
        shared.get()?;
        Ok(shared)
    }

    /// Looked up for each request, since a forked child must not use its parent's connections.
    pub fn get(&self) -> io::Result<HttpClient> {
        let mut clients = Runtime::get()?.clients.lock().unwrap_or_else(PoisonError::into_inner);
        if !clients.contains_key(&self.key) {
            clients.insert(self.key.clone(), HttpClient::new(build(&self.options)?));
        }
        Ok(clients[&self.key].clone())
    }
}

fn build(options: &ClientOptions) -> io::Result<reqwest::Client> {
    let value = |key| options.get_config_value(&key);
    let is_on = |key| value(key).is_some_and(|value| is_true(&value));

    let mut builder = with_durations(ClientBuilder::new(), options)?
        .user_agent(value(Key::UserAgent).unwrap_or(USER_AGENT.into()))
        .https_only(!is_on(Key::AllowHttp))
        .http2_keep_alive_while_idle(is_on(Key::Http2KeepAliveWhileIdle))
        // A range counts stored bytes, so a reply must not be compressed on its way.
        .no_gzip()
        .no_brotli()
        .no_zstd()
        .no_deflate();
    if let Some(count) = value(Key::PoolMaxIdlePerHost) {
        builder = builder.pool_max_idle_per_host(count.parse().map_err(invalid)?);
    }
    if let Some(bytes) = value(Key::Http2MaxFrameSize) {
        builder = builder.http2_max_frame_size(bytes.parse::<u32>().map_err(invalid)?);
    }
    if let Some(url) = value(Key::ProxyUrl) {
        let proxy = Proxy::all(url).map_err(|_| invalid("proxy_url is not a URL"))?;
        let excluded = value(Key::ProxyExcludes).and_then(|hosts| NoProxy::from_string(&hosts));
        builder = builder.proxy(proxy.no_proxy(excluded));
    }

    let trust = if is_on(Key::AllowInvalidCertificates) {
        Trust::Anyone
    } else if is_on(Key::NoSystemCertificates) {
        return Err(invalid("to trust only your own certificates, name them in SSL_CERT_FILE"));
    } else {
        let pem = value(Key::ProxyCaCertificate).unwrap_or_default();
        let further: Result<_, _> = CertificateDer::pem_slice_iter(pem.as_bytes()).collect();
        Trust::System(further.map_err(invalid)?)
    };
    let mut tls = tls::configuration(trust).map_err(io::Error::other)?;
    if is_on(Key::Http2Only) {
        tls.alpn_protocols = vec![b"h2".into()];
        builder = builder.http2_prior_knowledge();
    } else if is_on(Key::Http1Only) {
        tls.alpn_protocols = vec![b"http/1.1".into()];
        builder = builder.http1_only();
    } else {
        tls.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
    }
    builder.tls_backend_preconfigured(tls).build().map_err(io::Error::other)
}

fn with_durations(
    mut builder: ClientBuilder,
    options: &ClientOptions,
) -> io::Result<ClientBuilder> {
    type Setter = fn(ClientBuilder, std::time::Duration) -> ClientBuilder;
    let setters: [(Key, Setter); 6] = [
        (Key::Timeout, ClientBuilder::timeout),
        (Key::ConnectTimeout, ClientBuilder::connect_timeout),
        (Key::ReadTimeout, ClientBuilder::read_timeout),
        (Key::PoolIdleTimeout, ClientBuilder::pool_idle_timeout),
        (Key::Http2KeepAliveInterval, ClientBuilder::http2_keep_alive_interval),
        (Key::Http2KeepAliveTimeout, ClientBuilder::http2_keep_alive_timeout),
    ];
    for (key, set) in setters {
        if let Some(text) = options.get_config_value(&key) {
            let not_a_duration =
                |_| invalid(format!("{} must be a time such as 30s", key.as_ref()));
            builder = set(builder, humantime::parse_duration(&text).map_err(not_a_duration)?);
        }
    }
    Ok(builder)
}
