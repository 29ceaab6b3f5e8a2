use std::io;

use arrow_schema::ArrowError;

/// The result of a conversion.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a conversion failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Error {
    #[error("{name}: {cause}")]
    InFile { name: String, cause: Box<Error> },
    #[error("line {line}: {problem}")]
    Line { line: u64, problem: Problem },
    #[error("there are no columns")]
    NoColumns,
    #[error("its columns differ from those of the first Arrow file")]
    OtherColumns,
    #[error("there is no column {0:?} to keep as text")]
    UnknownColumn(String),
    #[error("there is no encoding {0:?}; try windows-1252, utf-16le or shift_jis")]
    UnknownEncoding(String),
    #[error(transparent)]
    Read(#[from] lamella::Error),
    #[error(transparent)]
    Write(#[from] lamella_writer::Error),
    #[error(transparent)]
    Arrow(#[from] ArrowError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Error {
    pub(crate) fn in_file(self, name: &str) -> Self {
        Self::InFile { name: name.into(), cause: Box::new(self) }
    }
}

/// What is wrong with a line of text. Options are named as the command spells them.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Problem {
    #[error(
        "the header on line {header_line} has {expected} fields, but this row has {found}; if that \
         is not the header, or not how it is split, give --skip-lines or --delimiter"
    )]
    FieldCount { found: usize, expected: usize, header_line: u64 },
    #[error(
        "a quote opens here and is never closed; if quotes are ordinary text, give --no-quotes"
    )]
    UnclosedQuote,
    #[error(
        "a quoted cell starts here and has text after its closing quote; double a quote inside \
         quotes or, if quotes are ordinary text, give --no-quotes"
    )]
    TextAfterQuote,
    #[error("the text is not UTF-8; name its encoding, such as --charset windows-1252 for Excel")]
    NotUtf8,
    #[error("the row is longer than the limit of 512 MiB")]
    RowTooLong,
    #[error(
        "in column {column:?}, {value:?} could have a decimal mark or a thousands separator; give \
         --decimal point or --decimal comma, or keep it with --text"
    )]
    AmbiguousNumber { column: String, value: String },
    #[error(
        "in column {column:?}, {value:?} could start with the day or the month; give \
         --date-order dmy or --date-order mdy, or keep it with --text"
    )]
    AmbiguousDate { column: String, value: String },
    #[error("the line is not valid JSON: {0}; JSON Lines has one whole object on each line")]
    InvalidJson(String),
    #[error(
        "the line is a JSON array; JSON Lines has one object on each line, as `jq -c '.[]'` gives"
    )]
    JsonArray,
    #[error("an object has the key {0:?} twice, and one of its values would be lost")]
    RepeatedKey(String),
    #[error("the objects have more than the limit of {0} different keys")]
    TooManyKeys(usize),
}
