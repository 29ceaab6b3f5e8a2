use arrow_schema::{ArrowError, DataType, TimeUnit};
use lamella_page_header::Encoding;
use lamella_schema::PhysicalType;

use crate::position::Position;

/// Why a page does not decrypt.
pub type DecryptError = Box<dyn std::error::Error + Send + Sync>;

/// A column that could not be read. It is boxed, so that a success stays small.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.kind)]
pub struct Error(Box<Failure>);

/// What went wrong, and as much of the place as is known.
#[derive(Debug)]
pub struct Failure {
    /// The cause.
    pub kind: ErrorKind,
    /// The leaf column's number in the schema.
    pub column: Option<usize>,
    /// The page's number in its chunk, counting a dictionary page.
    pub page: Option<u64>,
    /// Where the page's header starts in the file.
    pub offset: Option<u64>,
}

impl Error {
    /// The cause and the place.
    pub fn into_failure(self) -> Failure {
        *self.0
    }

    /// Whether the source has yet to get the bytes that it was asked for. The call that failed so
    /// can be made again, and goes on where it stopped.
    pub fn would_block(&self) -> bool {
        matches!(&self.0.kind, ErrorKind::Io(error) if error.kind() == std::io::ErrorKind::WouldBlock)
    }

    pub(crate) fn in_column(mut self, column: usize) -> Self {
        self.0.column.get_or_insert(column);
        self
    }

    /// Names `page` as the place, unless one is known.
    pub fn in_page(mut self, page: Position) -> Self {
        self.0.page.get_or_insert(page.number);
        self.0.offset.get_or_insert(page.offset);
        self
    }
}

impl<K: Into<ErrorKind>> From<K> for Error {
    #[cold]
    fn from(kind: K) -> Self {
        Self(Box::new(Failure { kind: kind.into(), column: None, page: None, offset: None }))
    }
}

/// Why a column could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The source failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// A page's header, framing or CRC is wrong.
    #[error(transparent)]
    Page(#[from] lamella_page_header::Error),
    /// A page does not decompress.
    #[error(transparent)]
    Compression(#[from] lamella_compression::Error),
    /// A page's levels or values do not decode.
    #[error(transparent)]
    Decode(Box<dyn std::error::Error + Send + Sync>),
    /// The decoded parts do not make an Arrow array.
    #[error("the columns of a nested field do not fit together: {0}")]
    Arrow(#[from] ArrowError),
    /// A page is longer than what is left of its chunk.
    #[error("the page runs past the end of its column chunk")]
    PageOverrun,
    /// A page does not decrypt.
    #[error(transparent)]
    Decrypt(DecryptError),
    /// The stated length of an encrypted page or header cannot be true.
    #[error("the encrypted page has an impossible length: the file was changed")]
    SealedLength,
    /// A page's size cannot come from its compressed bytes.
    #[error("{stored} compressed bytes cannot hold the {stated} that the page header states")]
    ImpossibleSize {
        /// The size in the file.
        stored: usize,
        /// The size in the header.
        stated: usize,
    },
    /// The pages end before the row group's last row.
    #[error("the column has {found} rows, but its row group has {expected}")]
    TooFewRows {
        /// The rows in the pages.
        found: u64,
        /// The rows in the footer.
        expected: u64,
    },
    /// The pages go on after the row group's last row.
    #[error("the column has more rows than the {0} of its row group")]
    TooManyRows(u64),
    /// A level is above the maximum that the schema gives.
    #[error("level {found} is above the column's maximum of {max}")]
    LevelTooHigh {
        /// The level in the page.
        found: u8,
        /// The column's maximum.
        max: u8,
    },
    /// A page holds indexes, but no dictionary came before it.
    #[error("the page refers to a dictionary, but the column chunk has none")]
    NoDictionary,
    /// The encoding is unknown, or not one for the column's type.
    #[error("the encoding {0} is not supported for {1} values")]
    Encoding(Encoding, PhysicalType),
    /// The physical type cannot give the Arrow type asked for.
    #[error("{0} values cannot be read as {1}")]
    Type(PhysicalType, DataType),
    /// A value of a fixed-length type has another length.
    #[error("a value is not {0} bytes long, as the column's type requires")]
    ValueLength(usize),
    /// A string column holds other bytes.
    #[error("a string is not valid UTF-8; read strings as bytes to get it as stored")]
    Utf8,
    /// A decimal needs more bytes than its precision allows for.
    #[error("a decimal does not fit the {0} bits that its precision calls for")]
    DecimalOverflow(usize),
    /// A fixed-length decimal column has no length, which only nulls can do without.
    #[error("the decimal column has a value, but the schema gives it no length")]
    DecimalLength,
    /// An INT96 timestamp lies outside what 64 bits of the unit can hold.
    #[error(
        "an INT96 timestamp does not fit 64 bits of unit {0:?}; set `int96_unit` to a coarser one"
    )]
    Int96Overflow(TimeUnit),
    /// A timestamp before 1900 is in the old calendar, in a zone whose rules this build lacks.
    #[error(
        "a timestamp before 1900 is in Spark's old calendar, in a time zone that is not known; named zones need the feature `time-zones`"
    )]
    CalendarZone,
    /// One row has more distinct values than the keys of its dictionary type can tell apart.
    #[error(
        "one row has more than the {0} distinct values that the dictionary keys in ARROW:schema allow"
    )]
    KeyOverflow(usize),
    /// A TIMESTAMP of 12 bytes lies outside what 64 bits of the unit can hold.
    #[error("a 96-bit timestamp does not fit 64 bits of unit {0:?}")]
    TimestampOverflow(TimeUnit),
    /// A part of an INTERVAL does not fit Arrow's signed fields.
    #[error("an interval has more than {} months or days", i32::MAX)]
    IntervalOverflow,
    /// A map has a null key, which Arrow forbids.
    #[error("a map key is null")]
    NullKey,
    /// A list does not have the size that `ARROW:schema` gives it.
    #[error("a list has {found} elements, but ARROW:schema fixes its size at {size}")]
    ListSize {
        /// The elements of the list.
        found: i32,
        /// The fixed size.
        size: i32,
    },
    /// The strings of one row need wider offsets.
    #[error(
        "more than 2 GiB of strings do not fit 32-bit offsets; read them as views or with large offsets"
    )]
    OffsetOverflow,
    /// The file needs more than one of the [`Limits`](crate::Limits) allows.
    #[error("{found} bytes is over the limit `{name}` of {limit}")]
    Limit {
        /// The limit's field.
        name: &'static str,
        /// Its value.
        limit: usize,
        /// What the file needs, at least.
        found: usize,
    },
    /// The allocator refused.
    #[error("out of memory: could not allocate {0} bytes")]
    OutOfMemory(usize),
}

macro_rules! decode_errors {
    ($($codec:ident),*) => {$(
        impl From<$codec::Error> for ErrorKind {
            fn from(error: $codec::Error) -> Self {
                Self::Decode(error.into())
            }
        }
    )*};
}

decode_errors!(
    lamella_alp,
    lamella_bit_packing,
    lamella_byte_stream_split,
    lamella_delta_encodings,
    lamella_dictionary,
    lamella_levels,
    lamella_plain,
    lamella_rle_hybrid
);

pub(crate) type Result<T> = std::result::Result<T, Error>;
