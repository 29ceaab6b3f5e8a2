//! The HTTP client under the stores that are made from URLs.

use std::sync::PoisonError;

use futures_util::StreamExt;
use object_store::ClientOptions;
use object_store::client::{
    HttpClient, HttpConnector, HttpError, HttpErrorKind, HttpRequest, HttpResponse, HttpService,
    ReqwestConnector,
};
use reqwest::StatusCode;
use reqwest::header::{AUTHORIZATION, HeaderValue};

use super::runtime::Runtime;

/// Shares connections between all the stores of a process, and keeps refusals free of secrets.
#[derive(Clone, Debug, Default)]
pub(super) struct Transport {
    /// From the user and password in a URL.
    pub(super) authorization: Option<HeaderValue>,
}

impl HttpConnector for Transport {
    fn connect(&self, options: &ClientOptions) -> object_store::Result<HttpClient> {
        let transport = self.clone();
        let key = format!("{options:?}");
        let service = Service { transport, options: options.clone(), key };
        service.client()?;
        Ok(HttpClient::new(service))
    }
}

#[derive(Debug)]
struct Service {
    transport: Transport,
    options: ClientOptions,
    key: String,
}

impl Service {
    /// Looked up for each request, since a forked child must not use its parent's connections.
    fn client(&self) -> object_store::Result<HttpClient> {
        let failed =
            |error| object_store::Error::Generic { store: "HTTP", source: Box::new(error) };
        let clients = &Runtime::get().map_err(failed)?.clients;
        let mut clients = clients.lock().unwrap_or_else(PoisonError::into_inner);
        if !clients.contains_key(&self.key) {
            clients.insert(self.key.clone(), ReqwestConnector::default().connect(&self.options)?);
        }
        Ok(clients[&self.key].clone())
    }
}

#[async_trait::async_trait]
impl HttpService for Service {
    async fn call(&self, mut request: HttpRequest) -> Result<HttpResponse, HttpError> {
        if let Some(authorization) = &self.transport.authorization {
            request.headers_mut().insert(AUTHORIZATION, authorization.clone());
        }
        let client =
            self.client().map_err(|error| HttpError::new(HttpErrorKind::Unknown, error))?;
        let response = client.execute(request).await?;
        if response.status().is_success() {
            return Ok(response);
        }
        // A refusal may quote the request, key and token included. Only S3's code for it is kept.
        let (mut head, body) = response.into_parts();
        let start = body.bytes_stream().next().await.and_then(Result::ok).unwrap_or_default();
        let start = String::from_utf8_lossy(&start);
        let code = start.split_once("<Code>").and_then(|(_, rest)| rest.split_once("</Code>"));
        let is_word =
            |code: &&str| code.len() < 64 && code.chars().all(|c| c.is_ascii_alphabetic());
        let code = code.map(|(code, _)| code).filter(is_word).unwrap_or_default();
        // Some servers answer so to a range from the end. Asking again would not help.
        if head.status == StatusCode::NOT_IMPLEMENTED {
            head.status = StatusCode::BAD_REQUEST;
        }
        Ok(HttpResponse::from_parts(head, code.to_owned().into()))
    }
}
