//! The one error type, which says what went wrong and where.

use std::sync::Arc;
use std::{fmt, io};

use arrow_schema::{ArrowError, DataType};
use lamella_column_reader::{ErrorKind as ColumnError, Failure};
use lamella_compression::Error as CodecError;
use lamella_file_metadata::Error as FooterError;
use lamella_schema::Schema;

use crate::source::Source;

/// The result of anything in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A cause and its place. It displays as one line that has both.
pub struct Error(Box<Parts>);

struct Parts {
    kind: ErrorKind,
    place: Place,
    /// The source of a file that has no usable footer.
    unopened: Option<Arc<dyn Source>>,
}

/// Why a read failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The source failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is empty, cut off, encrypted or not Parquet, or its footer is damaged.
    #[error(transparent)]
    Footer(#[from] FooterError),
    /// The schema is deeper than the limit `nesting_depth`.
    #[error("fields nested {found} deep are over the limit `nesting_depth` of {limit}")]
    TooDeep {
        /// The limit.
        limit: usize,
        /// The names in the longest path.
        found: usize,
    },
    /// A column asked for does not exist, or the schema has no Arrow form.
    #[error(transparent)]
    Schema(#[from] lamella_arrow_mapping::Error),
    /// The filter does not fit the file's columns.
    #[error(transparent)]
    Filter(#[from] lamella_predicate::Error),
    /// A row asked for by its number does not exist.
    #[error("there is no row {row}: the file has {count}, numbered from 0")]
    NoSuchRow {
        /// The number.
        row: u64,
        /// The rows of the file.
        count: u64,
    },
    /// A returned column already has the name chosen for the row numbers.
    #[error("the row numbers cannot be called {0:?}, since another column is")]
    NameTaken(String),
    /// A column cannot be read as the target schema has it.
    #[error("column {name:?} is {found} in the file, but the target schema asks for {wanted}")]
    TargetType {
        /// The top-level field.
        name: String,
        /// The type nearest to the target that it can be read as.
        found: DataType,
        /// The type in the target schema.
        wanted: DataType,
    },
    /// A host names a column that the file lacks, and null cannot stand in for it.
    #[error("the file has no column {0:?}")]
    MissingColumn(String),
    /// A host's own predicate failed.
    #[error(transparent)]
    HostPredicate(ArrowError),
    /// The caller's [`StopSignal`](crate::StopSignal) was raised.
    #[error("the scan was stopped")]
    Stopped,
    /// The pages of a column could not be read.
    #[error(transparent)]
    Column(ColumnError),
    /// The file is a summary, such as `_metadata`, of chunks in other files.
    #[error("this file only summarises others: the column's data is in {0:?}")]
    Elsewhere(String),
    /// The footer puts a column's pages outside the file.
    #[error("the column chunk starts at byte {start}, but the file's data ends at {end}")]
    ChunkOutside {
        /// Where the chunk should start.
        start: u64,
        /// Where the footer starts.
        end: u64,
    },
    /// A column asked for is encrypted.
    #[error("the column is encrypted, and no keys were given")]
    EncryptedColumn,
    /// Files cannot be found, or do not make one table.
    #[error(transparent)]
    Dataset(Box<dyn std::error::Error + Send + Sync>),
    /// A key is missing or wrong, or an encrypted file was changed.
    #[cfg(feature = "encryption")]
    #[error(transparent)]
    Encryption(#[from] lamella_encryption::Error),
    /// The columns do not make a record batch.
    #[error(transparent)]
    Arrow(#[from] ArrowError),
}

/// Where in which file, as far as that is known.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// The path, or the [name](crate::Source::name) of another source.
    pub file: Option<String>,
    /// The row group's position in the file.
    pub row_group: Option<usize>,
    /// The leaf column's path, joined by dots.
    pub column: Option<String>,
    /// The page's position in its column chunk, counting a dictionary page.
    pub page: Option<u64>,
    /// Where that page starts in the file.
    pub offset: Option<u64>,
}

impl Error {
    /// The cause.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// The place.
    pub fn place(&self) -> &Place {
        &self.0.place
    }

    /// The bytes of a file whose footer is missing or damaged, handed back for a closer look.
    pub fn unopened(&self) -> Option<&Arc<dyn Source>> {
        self.0.unopened.as_ref()
    }

    /// Hands `source` back with this error, if it says that the footer is missing or damaged.
    pub fn with_unopened(mut self, source: Arc<dyn Source>) -> Self {
        let is_about_footer = matches!(self.kind(), ErrorKind::Footer(_));
        if is_about_footer && !self.is_unsupported() && !self.is_out_of_memory() {
            self.0.unopened = Some(source);
        }
        self
    }

    /// Whether the file may be sound, but needs a feature that this build lacks.
    pub fn is_unsupported(&self) -> bool {
        matches!(
            self.kind(),
            ErrorKind::Footer(FooterError::Encrypted { .. } | FooterError::UnknownCodec(_))
                | ErrorKind::EncryptedColumn
                | ErrorKind::Column(ColumnError::Encoding(..))
                | ErrorKind::Column(ColumnError::Compression(CodecError::Disabled(_)))
        )
    }

    /// Whether a footer or column is encrypted with a key that was not given. A wrong key is not that.
    pub fn needs_key(&self) -> bool {
        match self.kind() {
            ErrorKind::Footer(FooterError::Encrypted { .. }) | ErrorKind::EncryptedColumn => true,
            #[cfg(feature = "encryption")]
            ErrorKind::Encryption(error) => {
                matches!(error, lamella_encryption::Error::NoKey { .. })
            }
            _ => false,
        }
    }

    /// Whether the file was changed while it was being read. A source says so with the I/O error
    /// kind `StaleNetworkFileHandle`, the one that stands for a handle whose file is gone.
    pub fn is_changed(&self) -> bool {
        let stale = io::ErrorKind::StaleNetworkFileHandle;
        matches!(self.kind(), ErrorKind::Io(error) if error.kind() == stale)
    }

    /// Whether the source has yet to get the bytes that it was asked for.
    pub(crate) fn would_block(&self) -> bool {
        matches!(self.kind(), ErrorKind::Io(error) if error.kind() == io::ErrorKind::WouldBlock)
    }

    /// Whether an allocation was refused. That says nothing of the file.
    pub fn is_out_of_memory(&self) -> bool {
        match self.kind() {
            ErrorKind::Io(error) => error.kind() == io::ErrorKind::OutOfMemory,
            ErrorKind::Footer(error) => *error == FooterError::OutOfMemory,
            kind => matches!(kind, ErrorKind::Column(ColumnError::OutOfMemory(_))),
        }
    }

    /// The error of a column's reader, with the column named as `schema` has it.
    pub fn of_column(error: lamella_column_reader::Error, schema: &Schema) -> Self {
        let Failure { kind, column, page, offset } = error.into_failure();
        let mut error = Self::from(kind);
        error.0.place.page = page;
        error.0.place.offset = offset;
        match column {
            Some(column) => error.in_column(schema, column),
            None => error,
        }
    }

    /// Names the file, unless one is named already.
    pub fn in_file(mut self, name: Option<&str>) -> Self {
        if self.0.place.file.is_none() {
            self.0.place.file = name.map(str::to_owned);
        }
        self
    }

    pub(crate) fn in_row_group(mut self, row_group: usize) -> Self {
        self.0.place.row_group = Some(row_group);
        self
    }

    /// Names the leaf `column` of `schema`.
    pub fn in_column(mut self, schema: &Schema, column: usize) -> Self {
        self.0.place.column =
            (column < schema.num_columns()).then(|| schema.column(column).path().join("."));
        self
    }
}

impl From<ColumnError> for ErrorKind {
    fn from(kind: ColumnError) -> Self {
        match kind {
            ColumnError::Io(error) => Self::Io(error),
            kind => Self::Column(kind),
        }
    }
}

impl<K: Into<ErrorKind>> From<K> for Error {
    fn from(kind: K) -> Self {
        Self(Box::new(Parts { kind: kind.into(), place: Place::default(), unopened: None }))
    }
}

impl From<Error> for ArrowError {
    fn from(error: Error) -> Self {
        Self::ExternalError(Box::new(error))
    }
}

impl std::error::Error for Error {}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Place { file, row_group, column, page, offset } = self.place();
        if let Some(file) = file {
            write!(f, "{file}: ")?;
        }
        let within = [
            row_group.map(|number| format!("row group {number}")),
            column.as_ref().map(|path| format!("column {path:?}")),
            page.map(|number| format!("page {number}")),
            offset.map(|offset| format!("byte {offset}")),
        ];
        let within: Vec<_> = within.into_iter().flatten().collect();
        if !within.is_empty() {
            write!(f, "{}: ", within.join(", "))?;
        }
        self.kind().fmt(f)
    }
}

/// Shows the line that `Display` does, since this is what `main` and `unwrap` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
