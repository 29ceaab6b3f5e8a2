//! Lamella's errors as the exceptions of `lamella.errors`.

use std::io;

use lamella::encryption::Error as EncryptionError;
use lamella::metadata::Error as FooterError;
use lamella::predicate::Error as FilterError;
use lamella::{DatasetError, ErrorKind, Place, StoreError};
use lamella_arrow_mapping::Error as MappingError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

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
    Read: lamella::Error, io::Error, arrow_schema::ArrowError, FilterError;
    Read: FooterError, MappingError;
    Write: lamella_writer::Error, EncryptionError;
    Python: PyErr;
}

impl From<lamella_dataset_writer::Error> for Error {
    fn from(error: lamella_dataset_writer::Error) -> Self {
        match error {
            lamella_dataset_writer::Error::Read(cause) => Self::Read(cause),
            lamella_dataset_writer::Error::Write(cause) => Self::Write(cause),
            other => argument(other),
        }
    }
}

/// An `ArgumentError`.
pub fn argument(message: impl ToString) -> Error {
    lamella_writer::Error::Option(message.to_string()).into()
}

/// What `_exceptions.build` makes an exception from.
pub struct Exception {
    /// A class of `lamella.errors`.
    pub class: &'static str,
    pub message: String,
    /// Whether pyarrow raises an `OSError` in this case, which handlers written for it expect.
    pub is_os_error: bool,
    pub place: Place,
}

impl Exception {
    fn of_read(error: &lamella::Error) -> Self {
        let class = read_class(error);
        let is_inside_file = matches!(
            error.kind(),
            ErrorKind::Column(_)
                | ErrorKind::Encryption(_)
                | ErrorKind::EncryptedColumn
                | ErrorKind::TooDeep { .. }
                | ErrorKind::Footer(FooterError::Thrift(_) | FooterError::Encrypted { .. })
        );
        let is_os_error = is_inside_file && !error.is_out_of_memory();
        Self { class, message: read_message(error), is_os_error, place: error.place().clone() }
    }

    fn of_write(error: &lamella_writer::Error) -> Self {
        let mut place = Place::default();
        let class = match error {
            lamella_writer::Error::Io { path, cause } => {
                place.file = path.as_ref().map(|path| path.display().to_string());
                io_class(cause)
            }
            _ => "ArgumentError",
        };
        let is_os_error = matches!(error, lamella_writer::Error::Schema(_));
        Self { class, message: error.to_string(), is_os_error, place }
    }

    fn build(self, py: Python<'_>) -> PyResult<PyErr> {
        let place = PyDict::new(py);
        place.set_item("file", self.place.file)?;
        place.set_item("row_group", self.place.row_group)?;
        place.set_item("column", self.place.column)?;
        place.set_item("page", self.place.page)?;
        place.set_item("offset", self.place.offset)?;
        let arguments = (self.class, self.message, self.is_os_error, place);
        let exception = py.import("lamella._exceptions")?.call_method1("build", arguments)?;
        Ok(PyErr::from_value(exception))
    }

    pub fn into_python(self, py: Python<'_>) -> PyErr {
        self.build(py).unwrap_or_else(|failure| failure)
    }
}

impl Error {
    /// What the caller's own file object or key service raised, if that is the cause.
    fn python_cause(&self) -> Option<&PyErr> {
        match self {
            Self::Python(error) => Some(error),
            Self::Write(lamella_writer::Error::Io { cause, .. }) => cause.get_ref()?.downcast_ref(),
            Self::Write(_) => None,
            Self::Read(error) => match error.kind() {
                ErrorKind::Io(cause) => cause.get_ref()?.downcast_ref(),
                ErrorKind::Encryption(EncryptionError::KeySource(cause)) => cause.downcast_ref(),
                _ => None,
            },
        }
    }
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        Python::attach(|py| match (error.python_cause(), &error) {
            (Some(raised), _) | (None, Error::Python(raised)) => raised.clone_ref(py),
            (None, Error::Read(error)) => Exception::of_read(error).into_python(py),
            (None, Error::Write(error)) => Exception::of_write(error).into_python(py),
        })
    }
}

/// The error's own words, and those by which programs written for pyarrow recognise its cause.
fn read_message(error: &lamella::Error) -> String {
    let no_match = |name: &str| format!("{error} (No match for FieldRef.Name({name}))");
    match (error.kind(), error.unopened()) {
        (ErrorKind::Schema(MappingError::UnknownColumn { name, .. }), _) => no_match(name),
        (ErrorKind::Filter(FilterError::UnknownColumn { column, .. }), _) => {
            no_match(&column.path.join("."))
        }
        (ErrorKind::TooDeep { .. }, _) => {
            format!("{error} (Parquet schema too deeply nested: see schema_depth_limit)")
        }
        (_, Some(file)) => format!("{error} (its size is {} bytes)", file.len()),
        _ => error.to_string(),
    }
}

fn read_class(error: &lamella::Error) -> &'static str {
    match error.kind() {
        _ if error.is_out_of_memory() => "OutOfMemoryError",
        _ if error.is_unsupported() || error.needs_key() => "UnsupportedError",
        ErrorKind::Io(cause) => io_class(cause),
        ErrorKind::Dataset(cause) => dataset_class(cause.as_ref()),
        ErrorKind::Schema(MappingError::UnknownColumn { .. })
        | ErrorKind::Footer(FooterError::NoSuchRowGroup { .. })
        | ErrorKind::Filter(_)
        | ErrorKind::NoSuchRow { .. } => "ArgumentError",
        _ => "InvalidFileError",
    }
}

fn dataset_class(error: &(dyn std::error::Error + 'static)) -> &'static str {
    match (error.downcast_ref(), error.downcast_ref()) {
        (Some(StoreError::NoFiles), _) => "NotFoundError",
        (Some(StoreError::Changed), _) => "FileChangedError",
        (Some(StoreError::Scheme { .. } | StoreError::TableFormat { .. }), _) => "UnsupportedError",
        (Some(_), _)
        | (_, Some(DatasetError::Unsplittable(_) | DatasetError::PartitionKey { .. })) => {
            "ArgumentError"
        }
        _ => "InvalidFileError",
    }
}

fn io_class(error: &io::Error) -> &'static str {
    match error.kind() {
        io::ErrorKind::NotFound => "NotFoundError",
        io::ErrorKind::PermissionDenied => "AccessError",
        io::ErrorKind::StaleNetworkFileHandle => "FileChangedError",
        io::ErrorKind::OutOfMemory => "OutOfMemoryError",
        _ if error.get_ref().is_some_and(|cause| cause.is::<StoreError>()) => "FileChangedError",
        _ => "StorageError",
    }
}
