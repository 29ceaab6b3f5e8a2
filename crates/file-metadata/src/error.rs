use lamella_thrift_compact::Error as ThriftError;

/// Why a file has no usable footer, or a footer no usable entry.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("the file is empty")]
    Empty,
    /// [`Error::given_head`] tells which.
    #[error("the file does not end with PAR1: it is cut off, or not Parquet")]
    NoMagic,
    #[error("the file is cut off or still being written: it starts as Parquet but has no footer")]
    CutOff,
    #[error("not a Parquet file{}", looks_like.map(|it| format!(": it looks like {it}")).unwrap_or_default())]
    NotParquet { looks_like: Option<&'static str> },
    /// The `length` bytes before the trailer are `FileCryptoMetaData` and the encrypted footer.
    #[error("the file is encrypted, footer and all, and no keys were given")]
    Encrypted { length: usize },
    #[error(
        "the file is cut off or damaged: a footer of {length} bytes cannot be in a file of {file_len}"
    )]
    FooterLength { length: u64, file_len: u64 },
    #[error("a footer cannot be longer than 4 GiB")]
    TooLarge,
    #[error("invalid footer: {0}")]
    Thrift(ThriftError),
    #[error("invalid footer: {0}")]
    Schema(lamella_schema::Error),
    #[error("out of memory while reading the footer")]
    OutOfMemory,
    #[error("invalid footer: row group {row_group} claims {num_rows} rows")]
    RowCount { row_group: usize, num_rows: i64 },
    #[error("invalid footer: row group {row_group} has {chunks} chunks for {columns} columns")]
    ChunkCount { row_group: usize, chunks: usize, columns: usize },
    #[error("there is no row group {row_group}: the file has {count}")]
    NoSuchRowGroup { row_group: usize, count: usize },
    #[error("row group {row_group} has no column {column}")]
    NoSuchColumn { row_group: usize, column: usize },
    #[error("the column chunk has no metadata")]
    NoColumnMetaData,
    #[error("the column chunk's {field} is {value}")]
    Negative { field: &'static str, value: i64 },
    #[error("compression codec {0} is unknown")]
    UnknownCodec(i32),
}

impl From<ThriftError> for Error {
    fn from(error: ThriftError) -> Self {
        if error == ThriftError::OutOfMemory { Self::OutOfMemory } else { Self::Thrift(error) }
    }
}

impl From<lamella_schema::Error> for Error {
    fn from(error: lamella_schema::Error) -> Self {
        match error {
            lamella_schema::Error::Thrift(ThriftError::OutOfMemory) => Self::OutOfMemory,
            invalid => Self::Schema(invalid),
        }
    }
}
