//! `hf://` URLs: repositories on the Hugging Face Hub.
//!
//! A file there is one on a web server. Folders are listed by the Hub's own API.

use std::sync::Arc;
use std::{fs, io};

use object_store::client::{HttpConnector, HttpRequest, HttpRequestBody, HttpResponse};
use object_store::{HeaderValue, ObjectStore};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::error::describe;
use super::runtime::wait;
use super::settings::{Settings, checked_endpoint};
use super::transport::Transport;
use super::web;
use crate::error::invalid;

pub(super) const CREDENTIALS_HINT: &str = "set HF_TOKEN, or run `hf auth login`";
const DEFAULT_ENDPOINT: &str = "https://huggingface.co";
const ESCAPED_IN_NAME: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
const ESCAPED_IN_PATH: &AsciiSet = &ESCAPED_IN_NAME.remove(b'/');

/// `hf://datasets/owner/name@revision/path`, taken apart.
pub(super) struct HubUrl<'a> {
    /// `datasets`, `spaces` or `models`.
    kind: &'a str,
    /// `owner/name`.
    repository: String,
    revision: String,
    pub path: &'a str,
}

impl<'a> HubUrl<'a> {
    /// `text` is what follows `hf://`.
    pub fn parse(text: &'a str) -> io::Result<Self> {
        let (kind, rest) = match text.split_once('/') {
            Some((kind @ ("datasets" | "spaces" | "models"), rest)) => (kind, rest),
            _ => ("models", text),
        };
        let malformed =
            || invalid("a Hugging Face URL is hf://datasets/owner/name[@revision]/path");
        let (owner, rest) = rest.split_once('/').ok_or_else(malformed)?;
        let name_end = rest.find(['/', '@']).unwrap_or(rest.len());
        let (name, rest) = rest.split_at(name_end);
        let (revision, path) = match rest.strip_prefix('@') {
            Some(rest) => split_revision(rest),
            None => ("main", rest.trim_start_matches('/')),
        };
        let is_name = |text: &str| {
            !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c))
        };
        if !is_name(owner) || !is_name(name) {
            return Err(malformed());
        }
        let revision = match revision {
            // DuckDB's name for the Parquet files that the Hub makes of any dataset.
            "~parquet" => "refs/convert/parquet".into(),
            _ => percent_decode_str(revision).decode_utf8_lossy(),
        };
        let revision = utf8_percent_encode(&revision, ESCAPED_IN_NAME).to_string();
        Ok(Self { kind, repository: format!("{owner}/{name}"), revision, path })
    }

    /// A store whose root is the file.
    pub fn connect(&self, settings: &Settings) -> io::Result<Arc<dyn ObjectStore>> {
        let Self { kind, repository, revision, path } = self;
        let kind = if *kind == "models" { String::new() } else { format!("{kind}/") };
        let path = utf8_percent_encode(path, ESCAPED_IN_PATH);
        let url = format!("{}/{kind}{repository}/resolve/{revision}/{path}", endpoint(settings)?);
        web::connect(settings, &url, authorization(settings)?)
    }

    /// The path in the repository and the size of each file under the folder.
    pub fn list(&self, settings: &Settings) -> io::Result<Vec<(String, u64)>> {
        let Self { kind, repository, revision, path } = self;
        let endpoint = endpoint(settings)?;
        let folder = utf8_percent_encode(path, ESCAPED_IN_PATH);
        let tree = format!("{endpoint}/api/{kind}/{repository}/tree/{revision}/{folder}");
        let transport = Transport::Web(authorization(settings)?);
        let client = transport.connect(&settings.client(Some(&endpoint))).map_err(describe)?;

        let mut files = Vec::new();
        let mut next = Some(format!("{}?recursive=true", tree.trim_end_matches('/')));
        while let Some(url) = next {
            // The token goes to the endpoint and nowhere else.
            if !url.starts_with(&format!("{endpoint}/")) {
                return Err(io::Error::other("the listing goes on at another server"));
            }
            let mut request = HttpRequest::new(HttpRequestBody::empty());
            *request.uri_mut() = url.parse().map_err(invalid)?;
            let client = client.clone();
            let response = wait(async move { client.execute(request).await.map_err(describe) })?;
            next = next_page(&response);
            let body = wait(async { response.into_body().bytes().await.map_err(describe) })?;
            for entry in serde_json::from_slice::<Vec<serde_json::Value>>(&body)? {
                if let Some(path) = entry["path"].as_str().filter(|_| entry["type"] == "file") {
                    files.push((path.to_owned(), entry["size"].as_u64().unwrap_or(0)));
                }
            }
        }
        Ok(files)
    }
}

/// The revision at the start of `text`, and the path after it.
fn split_revision(text: &str) -> (&str, &str) {
    let has_three_names = text.starts_with("refs/convert/") || text.starts_with("refs/pr/");
    let slashes_inside = if has_three_names { 2 } else { 0 };
    match text.match_indices('/').nth(slashes_inside) {
        Some((end, _)) => (&text[..end], &text[end + 1..]),
        None => (text, ""),
    }
}

fn endpoint(settings: &Settings) -> io::Result<String> {
    let named = settings.option("endpoint").or(settings.variable("HF_ENDPOINT"));
    checked_endpoint(named.unwrap_or(DEFAULT_ENDPOINT))
}

pub(super) fn authorization(settings: &Settings) -> io::Result<Option<HeaderValue>> {
    let saved = || {
        let folder = settings.file("HF_HOME", ".cache/huggingface");
        let named = settings.variable("HF_TOKEN_PATH").map(Into::into);
        fs::read_to_string(named.or(folder.map(|folder| folder.join("token")))?).ok()
    };
    let given = settings.option("hf_token").or(settings.bearer_token());
    let token = given.or(settings.variable("HF_TOKEN")).map(str::to_owned).or_else(saved);
    token.map(|token| web::secret_header(&format!("Bearer {}", token.trim()))).transpose()
}

/// The URL in a header such as `Link: <https://…>; rel="next"`.
fn next_page(response: &HttpResponse) -> Option<String> {
    let links = response.headers().get(reqwest::header::LINK)?.to_str().ok()?;
    let link = links.split('<').find(|link| link.contains("rel=\"next\""))?;
    Some(link.split_once('>')?.0.to_owned())
}
