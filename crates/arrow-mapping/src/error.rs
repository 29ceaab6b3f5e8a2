/// Why columns cannot be chosen or given Arrow types.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("there is no column {name:?}{}", nearest.as_ref().map(|it| format!("; did you mean {it:?}?")).unwrap_or_default())]
    UnknownColumn { name: String, nearest: Option<String> },
    #[error("there is no column {column}: the file has {count}")]
    NoSuchColumn { column: usize, count: usize },
    #[error("column {column:?} has the unknown physical type {number}")]
    UnknownPhysicalType { column: String, number: i32 },
}
