//! Why files do not make one table.

use arrow_schema::DataType;
use lamella_scan::ErrorKind;

/// What keeps files from being read as one table.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum DatasetError {
    #[error(
        "column {column:?} is {first_type} in {first_file}, but {second_type} in {second_file}"
    )]
    Clash {
        column: String,
        first_type: DataType,
        first_file: String,
        second_type: DataType,
        second_file: String,
    },
    #[error(
        "the geometry column {column:?} has another {what} in {second_file} than in {first_file}"
    )]
    Geometry { column: String, what: &'static str, first_file: String, second_file: String },
    #[error(
        "column {column:?} has a value that would change as {data_type}, its type in the table"
    )]
    ValueWouldChange { column: String, data_type: DataType },
    #[error("its folders give {key:?} two values")]
    RepeatedKey { key: String },
    #[error("its folder {key}={value} does not fit {data_type}, that column's type in the table")]
    PartitionValue { key: String, value: String, data_type: DataType },
    #[error("{key:?} cannot be a partition column: {reason}")]
    PartitionKey { key: String, reason: String },
    #[error("the scan cannot be split, because {0}")]
    Unsplittable(&'static str),
}

impl From<DatasetError> for ErrorKind {
    fn from(error: DatasetError) -> Self {
        Self::Dataset(Box::new(error))
    }
}
