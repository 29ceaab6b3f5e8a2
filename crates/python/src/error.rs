//! Lamella's errors as the exceptions of `lamella.errors`.

use std::io;

use lamella::{DatasetError, ErrorKind, Place};
use pyo3::prelude::*;

/// Any failure. It is made without the GIL, and becomes an exception on its way out.
pub enum Error {
    Read(lamella::Error),
    Write(lamella_writer::Error),
    Python(PyErr),
}

pub type Result<T> = std::result::Result<T, Error>;

macro_rules! causes {
    ($($variant:ident: $($cause:ty),+;)+) => {$($(
        impl From<$cause> for Error {
            fn from(cause: $cause) -> Self {
                Self::$variant(cause.into())
            }
        }
    )+)+};
}

causes! {
    Read: lamella::Error, io::Error, arrow_schema::ArrowError, lamella::predicate::Error;
    Read: lamella::metadata::Error, lamella_arrow_mapping::Error;
    Write: lamella_writer::Error;
    Python: PyErr;
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        let (class, message, place, cause) = match &error {
            Error::Python(error) => return Python::attach(|py| error.clone_ref(py)),
            Error::Read(error) => {
                let cause =
                    if let ErrorKind::Io(cause) = error.kind() { Some(cause) } else { None };
                (class_of(error), error.to_string(), error.place().clone(), cause)
            }
            Error::Write(error @ lamella_writer::Error::Io { path, cause }) => {
                let mut place = Place::default();
                place.file = path.as_ref().map(|path| path.display().to_string());
                (class_of_io(cause), error.to_string(), place, Some(cause))
            }
            Error::Write(error) => ("ArgumentError", error.to_string(), Place::default(), None),
        };
        Python::attach(|py| match cause.and_then(|it| it.get_ref()?.downcast_ref::<Self>()) {
            // What the caller's own file object raised.
            Some(raised) => raised.clone_ref(py),
            None => exception(py, class, message, place).unwrap_or_else(|error| error),
        })
    }
}

/// An `ArgumentError`.
pub fn argument(message: impl ToString) -> Error {
    lamella_writer::Error::Option(message.to_string()).into()
}

fn class_of(error: &lamella::Error) -> &'static str {
    match error.kind() {
        _ if error.is_unsupported() => "UnsupportedError",
        ErrorKind::Io(cause) => class_of_io(cause),
        ErrorKind::Dataset(cause) => match cause.downcast_ref() {
            Some(DatasetError::NoFiles) => "NotFoundError",
            Some(DatasetError::Changed) => "FileChangedError",
            Some(DatasetError::Scheme { .. } | DatasetError::TableFormat(_)) => "UnsupportedError",
            Some(DatasetError::Glob(_) | DatasetError::Unsplittable(_)) => "ArgumentError",
            _ => "InvalidFileError",
        },
        ErrorKind::Schema(lamella_arrow_mapping::Error::UnknownColumn { .. })
        | ErrorKind::Footer(lamella::metadata::Error::NoSuchRowGroup { .. })
        | ErrorKind::Filter(_)
        | ErrorKind::NoSuchRow { .. } => "ArgumentError",
        _ => "InvalidFileError",
    }
}

fn class_of_io(error: &io::Error) -> &'static str {
    match error.kind() {
        io::ErrorKind::NotFound => "NotFoundError",
        io::ErrorKind::PermissionDenied => "AccessError",
        _ if error.get_ref().is_some_and(|cause| cause.is::<DatasetError>()) => "FileChangedError",
        _ => "StorageError",
    }
}

fn exception(py: Python<'_>, class: &str, message: String, place: Place) -> PyResult<PyErr> {
    let exception = py.import("lamella.errors")?.getattr(class)?.call1((message,))?;
    exception.setattr("file", place.file)?;
    exception.setattr("row_group", place.row_group)?;
    exception.setattr("column", place.column)?;
    exception.setattr("page", place.page)?;
    exception.setattr("offset", place.offset)?;
    Ok(PyErr::from_value(exception))
}
