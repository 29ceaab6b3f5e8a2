/// The result of anything in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a question has no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file, or the part of it asked about, cannot be read.
    #[error(transparent)]
    Read(#[from] lamella::Error),
    /// A page cannot be read.
    #[error(transparent)]
    Page(#[from] lamella_column_reader::Error),
    /// A page index is damaged.
    #[error(transparent)]
    Index(#[from] lamella_page_index::Error),
    /// A Bloom filter is damaged.
    #[error(transparent)]
    Bloom(#[from] lamella_bloom_filter::Error),
    /// The value to look for is not one of the column's type.
    #[error(transparent)]
    Value(#[from] lamella_predicate::Error),
    /// A value to look for was copied from where it is shown only in part.
    #[error("the value ends in “…”, as one does that is shown only in part: give all of it")]
    ShortenedValue,
    /// A geometry to look for is not given as its bytes.
    #[error("a Bloom filter holds the bytes of a geometry: give its WKB in hexadecimal")]
    GeometryAsText,
    /// The footer points outside the file.
    #[error("the {what} lies outside the file: {len} bytes at byte {offset}")]
    Outside {
        /// What should be there.
        what: &'static str,
        /// Where it should start.
        offset: i64,
        /// How long it should be.
        len: i64,
    },
    /// Salvaging would leave the rows of an encrypted file unprotected.
    #[error("the file is encrypted, and what is salvaged from it would not be")]
    Encrypted,
    /// An encrypted file has lost its footer.
    #[error("an encrypted file cannot be read without its own footer")]
    EncryptedWithoutFooter,
    /// The file that should show what another is like has no pages.
    #[error("the file to go by has no rows, so it does not show how pages are compressed")]
    EmptyModel,
    /// The pages of a file with no footer are not those of the schema given.
    #[error(
        "the pages up to byte {offset} make no row groups of the other file's columns: its schema or codecs differ, or a page is damaged"
    )]
    Misfit {
        /// Where the furthest page that was tried starts.
        offset: u64,
    },
    /// There is no such row group, column, page or node.
    #[error("there is no {what} {number}: there are {count}, counted from 0")]
    NoSuch {
        /// What was asked for.
        what: &'static str,
        /// Its number.
        number: u64,
        /// How many there are.
        count: u64,
    },
}

/// Converts each `$source` error by way of the `$via` error, which adds its wording.
macro_rules! through {
    ($($source:ty => $via:ty,)*) => {$(
        impl From<$source> for Error {
            fn from(error: $source) -> Self {
                <$via>::from(error).into()
            }
        }
    )*};
}

through! {
    std::io::Error => lamella::Error,
    arrow_schema::ArrowError => lamella::Error,
    lamella_arrow_mapping::Error => lamella::Error,
    lamella_file_metadata::Error => lamella::Error,
    lamella_page_header::Error => lamella_column_reader::Error,
    lamella::ColumnError => lamella_column_reader::Error,
}

impl Error {
    pub(crate) fn check_number(what: &'static str, number: usize, count: usize) -> Result<()> {
        if number < count {
            return Ok(());
        }
        Err(Self::NoSuch { what, number: number as u64, count: count as u64 })
    }

    /// Whether the cause is an encrypted column whose key was not given.
    pub fn needs_key(&self) -> bool {
        matches!(self, Self::Read(error) if error.needs_key())
    }

    /// What went wrong, without the place.
    pub(crate) fn cause(&self) -> String {
        match self {
            Self::Read(error) => error.kind().to_string(),
            other => other.to_string(),
        }
    }
}
