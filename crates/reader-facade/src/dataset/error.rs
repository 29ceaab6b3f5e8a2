use arrow_schema::DataType;

/// Why files cannot be found, or do not make one table.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum DatasetError {
    #[error("no Parquet files were found")]
    NoFiles,
    #[error("not a valid glob: {0}")]
    Glob(&'static str),
    #[error(
        "this is a {0} table, whose log says which of its files count; \
         to read every file regardless, add /**/*.parquet"
    )]
    TableFormat(&'static str),
    #[error("cannot read {scheme}:// URLs: {reason}")]
    Scheme { scheme: String, reason: &'static str },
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
    #[error("its folders give {key:?} two values")]
    RepeatedKey { key: String },
    #[error("its folder {key}={value} does not fit {data_type}, that column's type in other files")]
    PartitionValue { key: String, value: String, data_type: DataType },
    #[error("the file has changed since it was first opened")]
    Changed,
    #[error("the scan cannot be split, because {0}")]
    Unsplittable(&'static str),
    #[error("the file's columns are not those of the plan: use the same options for both")]
    OtherOptions,
}
