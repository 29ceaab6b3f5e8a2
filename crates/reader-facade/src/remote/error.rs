//! A store's errors, with nothing in them that could be a credential.

use std::error::Error;
use std::io::{self, ErrorKind};

use object_store::client::{HttpError, HttpErrorKind};

/// Keeps only the innermost cause. The outer ones quote the URL, whose query may be a signature.
pub(super) fn describe(error: object_store::Error) -> io::Error {
    use object_store::Error::*;
    let causes = || std::iter::successors(Some(&error as &dyn Error), |&it| it.source());
    let cause = causes().last().map(ToString::to_string).unwrap_or_default();
    let cause = cause.replace("Server returned non-2xx status code:", "the server answered");
    let cause = cause.trim_end_matches([':', ' ']);
    let transport = causes().find_map(|it| it.downcast_ref::<HttpError>()).map(HttpError::kind);
    let (kind, context) = match (&error, transport) {
        (_, Some(HttpErrorKind::Timeout)) => (ErrorKind::TimedOut, "the server is too slow: "),
        (_, Some(HttpErrorKind::Connect)) => (ErrorKind::NotConnected, "cannot connect: "),
        (_, Some(_)) => (ErrorKind::ConnectionAborted, "the reply was cut off: "),
        (NotFound { .. }, _) => (ErrorKind::NotFound, ""),
        (NotSupported { .. }, _) => (ErrorKind::Unsupported, ""),
        // Only S3's own errors are sorted by status.
        _ if cause.contains("answered 401") || cause.contains("answered 403") => {
            (ErrorKind::PermissionDenied, "")
        }
        _ if cause.contains("answered 416") => (ErrorKind::UnexpectedEof, ""),
        _ if cause.contains("answered 400") => (ErrorKind::InvalidInput, ""),
        _ if cause.starts_with("Requested") => (ErrorKind::InvalidData, "wrong bytes were sent: "),
        _ => (ErrorKind::Other, ""),
    };
    io::Error::new(kind, format!("{context}{cause}"))
}

pub(super) fn changed() -> io::Error {
    io::Error::other(crate::DatasetError::Changed)
}

pub(super) fn invalid(cause: impl ToString) -> io::Error {
    io::Error::new(ErrorKind::InvalidInput, cause.to_string())
}
