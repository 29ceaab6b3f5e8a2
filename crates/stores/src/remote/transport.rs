//! What happens to each request and reply between `object_store` and the network.

use std::ops::Range;

use futures_util::StreamExt;
use object_store::ClientOptions;
use object_store::aws::{AwsAuthorizer, AwsCredentialProvider};
use object_store::client::{
    HttpClient, HttpConnector, HttpError, HttpErrorKind, HttpRequest, HttpResponse, HttpService,
};
use reqwest::StatusCode;
use reqwest::header::{self, HeaderMap, HeaderValue};

use super::client::SharedClient;
use super::error::BadReply;
use super::keys::{marked_listing, unmarked_url};

/// The connector of every store that is made from a URL.
#[derive(Clone, Debug)]
pub(super) enum Transport {
    /// To a web server, with this `Authorization` header.
    Web(Option<HeaderValue>),
    /// To an object store. A request whose key has to be changed is signed anew, if it is for S3.
    Store(Option<S3Signer>),
}

#[derive(Clone, Debug)]
pub(super) struct S3Signer {
    pub credentials: AwsCredentialProvider,
    pub region: String,
}

/// A web server's `Last-Modified` header, in whatever form it came. It is an extension of a reply.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct LastModified(HeaderValue);

impl HttpConnector for Transport {
    fn connect(&self, options: &ClientOptions) -> object_store::Result<HttpClient> {
        let client = SharedClient::new(options).map_err(|error| object_store::Error::Generic {
            store: "HTTP",
            source: error.into(),
        })?;
        Ok(HttpClient::new(Service { transport: self.clone(), client }))
    }
}

#[derive(Debug)]
struct Service {
    transport: Transport,
    client: SharedClient,
}

#[async_trait::async_trait]
impl HttpService for Service {
    async fn call(&self, mut request: HttpRequest) -> Result<HttpResponse, HttpError> {
        match &self.transport {
            Transport::Web(authorization) => {
                if let Some(authorization) = authorization {
                    request.headers_mut().insert(header::AUTHORIZATION, authorization.clone());
                }
                Ok(from_web_server(self.send(request).await?))
            }
            Transport::Store(signer) => {
                restore_key(&mut request, signer.as_ref()).await?;
                let is_listing = request.uri().query().is_some_and(|it| it.contains("list-type=2"));
                let response = self.send(request).await?;
                if !is_listing {
                    return Ok(response);
                }
                let (head, body) = response.into_parts();
                let listing = marked_listing(&String::from_utf8_lossy(&body.bytes().await?));
                Ok(HttpResponse::from_parts(head, listing.into()))
            }
        }
    }
}

impl Service {
    /// Gives only a reply that is a success, and has the range that was asked for if it has any.
    async fn send(&self, request: HttpRequest) -> Result<HttpResponse, HttpError> {
        let asked = text(request.headers(), header::RANGE).map(str::to_owned);
        let mut response = self.client.get().map_err(lasting)?.execute(request).await?;
        if !response.status().is_success() {
            return Err(refusal(response).await.into());
        }
        if let Some(asked) = asked
            && response.status() == StatusCode::PARTIAL_CONTENT
        {
            let sent = sent_range(response.headers(), &asked).ok_or(BadReply::WrongRange)?;
            // `object_store` insists on a length, which a chunked reply does not state.
            response.headers_mut().insert(header::CONTENT_LENGTH, (sent.end - sent.start).into());
        }
        Ok(response)
    }
}

fn lasting(cause: impl std::error::Error + Send + Sync + 'static) -> HttpError {
    HttpError::new(HttpErrorKind::Unknown, cause)
}

fn text(headers: &HeaderMap, name: header::HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

/// The range that a partial reply holds, if it is the one that the header `asked` means.
fn sent_range(reply: &HeaderMap, asked: &str) -> Option<Range<u64>> {
    let content_range = text(reply, header::CONTENT_RANGE)?.trim().strip_prefix("bytes ")?;
    let (span, size) = content_range.split_once('/')?;
    let size: u64 = size.parse().ok()?;
    let (first, last) = span.split_once('-')?;
    let sent = first.parse().ok()?..last.parse::<u64>().ok()?.checked_add(1)?;
    let wanted = match asked.strip_prefix("bytes=")?.split_once('-')? {
        ("", suffix) => size.saturating_sub(suffix.parse().ok()?)..size,
        (first, "") => first.parse().ok()?..size,
        (first, last) => first.parse().ok()?..size.min(last.parse::<u64>().ok()? + 1),
    };
    (sent == wanted && !sent.is_empty()).then_some(sent)
}

/// A refusal may quote the request, key and token included. Only the store's code for it is kept.
async fn refusal(response: HttpResponse) -> BadReply {
    let status = response.status();
    let start = response.into_body().bytes_stream().next().await;
    let start = start.and_then(Result::ok).unwrap_or_default();
    let start = String::from_utf8_lossy(&start);
    let element = start.split_once("<Code>").and_then(|(_, rest)| rest.split_once("</Code>"));
    let is_word = |code: &&str| code.len() < 64 && code.chars().all(|c| c.is_ascii_alphabetic());
    let code = element.map(|(code, _)| code).filter(is_word).unwrap_or_default();
    BadReply::Refused { status, code: code.to_owned() }
}

/// Leaves out the headers that `object_store` would parse strictly although nothing needs them,
/// such as a date in `UTC` or a file name that is not ASCII.
fn from_web_server(mut response: HttpResponse) -> HttpResponse {
    let mut sent = std::mem::take(response.headers_mut());
    if let Some(date) = sent.remove(header::LAST_MODIFIED) {
        response.extensions_mut().insert(LastModified(date));
    }
    if !sent.contains_key(header::CONTENT_LENGTH) {
        // A whole file of unknown length is read to its end. Without a tag, it is not resumed.
        sent.insert(header::CONTENT_LENGTH, HeaderValue::from(0));
        sent.remove(header::ETAG);
    }
    for name in [header::CONTENT_LENGTH, header::CONTENT_RANGE, header::ETAG, header::LINK] {
        if let Some(value) = sent.remove(&name).filter(|value| value.to_str().is_ok()) {
            response.headers_mut().insert(name, value);
        }
    }
    response
}

/// Takes the marks out of a key that has empty names in it.
async fn restore_key(
    request: &mut HttpRequest,
    signer: Option<&S3Signer>,
) -> Result<(), HttpError> {
    let Some(url) = unmarked_url(&request.uri().to_string()) else {
        return Ok(());
    };
    *request.uri_mut() = url.parse().map_err(lasting)?;
    if let Some(signer) = signer
        && request.headers_mut().remove(header::AUTHORIZATION).is_some()
    {
        let credential = signer.credentials.get_credential().await.map_err(lasting)?;
        let authorizer = AwsAuthorizer::new(&credential, "s3", &signer.region);
        authorizer.with_sign_payload(false).try_authorize(request, None).map_err(lasting)?;
    }
    Ok(())
}
