//! A store's errors, with nothing in them that could be a credential.

use std::error::Error;
use std::io::{self, ErrorKind};

use object_store::client::{HttpError, HttpErrorKind};
use reqwest::StatusCode;

/// A reply that is of no use.
#[derive(Debug, thiserror::Error)]
pub(super) enum BadReply {
    /// `code` is the store's word for the cause, such as `NoSuchKey`.
    #[error("the server answered {status}{}{code}", if code.is_empty() { "" } else { ": " })]
    Refused { status: StatusCode, code: String },
    #[error("the server sent other bytes than those that were asked for")]
    WrongRange,
}

impl BadReply {
    fn kind(&self) -> ErrorKind {
        let Self::Refused { status, .. } = self else {
            return ErrorKind::InvalidData;
        };
        match *status {
            StatusCode::NOT_FOUND | StatusCode::GONE => ErrorKind::NotFound,
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => ErrorKind::PermissionDenied,
            StatusCode::RANGE_NOT_SATISFIABLE => ErrorKind::UnexpectedEof,
            StatusCode::BAD_REQUEST => ErrorKind::InvalidInput,
            StatusCode::NOT_IMPLEMENTED => ErrorKind::Unsupported,
            _ => ErrorKind::Other,
        }
    }

    fn may_pass(&self) -> bool {
        match *self {
            Self::Refused { status: StatusCode::NOT_IMPLEMENTED, .. } | Self::WrongRange => false,
            Self::Refused { status, .. } => {
                status.is_server_error()
                    || status == StatusCode::TOO_MANY_REQUESTS
                    || status == StatusCode::REQUEST_TIMEOUT
            }
        }
    }
}

impl From<BadReply> for HttpError {
    fn from(reply: BadReply) -> Self {
        // `object_store` repeats a request that fails with the first kind, and not with the second.
        let kind = if reply.may_pass() { HttpErrorKind::Request } else { HttpErrorKind::Unknown };
        Self::new(kind, reply)
    }
}

/// Keeps only the innermost cause. The outer ones quote the URL, whose query may be a signature.
pub(super) fn describe(error: impl Error + 'static) -> io::Error {
    let outermost: &(dyn Error + 'static) = &error;
    let causes = || std::iter::successors(Some(outermost), |&cause| cause.source());
    if let Some(reply) = causes().find_map(|cause| cause.downcast_ref::<BadReply>()) {
        return io::Error::new(reply.kind(), reply.to_string());
    }
    let transport = causes().find_map(|cause| cause.downcast_ref::<HttpError>());
    let (kind, context) = match (transport.map(HttpError::kind), outermost.downcast_ref()) {
        (Some(HttpErrorKind::Timeout), _) => (ErrorKind::TimedOut, "the server is too slow: "),
        (Some(HttpErrorKind::Connect), _) => (ErrorKind::NotConnected, "cannot connect: "),
        (Some(_), _) => (ErrorKind::ConnectionAborted, "the reply was cut off: "),
        (_, Some(object_store::Error::NotFound { .. })) => (ErrorKind::NotFound, ""),
        (_, Some(object_store::Error::NotSupported { .. })) => (ErrorKind::Unsupported, ""),
        _ => (ErrorKind::Other, ""),
    };
    let innermost = causes().last().unwrap_or(outermost);
    io::Error::new(kind, format!("{context}{innermost}"))
}
