use arrow_schema::DataType;

use crate::column::Column;
use crate::literal::Literal;

/// Why a filter cannot be parsed, bound or evaluated.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Error {
    #[error("the filter is not valid SQL: {0}")]
    Syntax(String),
    #[error("the filter cannot use `{text}`: {reason}")]
    Unsupported { text: String, reason: String },
    #[error("the filter names a column {column} that does not exist{}", suggest(.nearest))]
    UnknownColumn { column: Column, nearest: Option<Column> },
    #[error("the filter cannot test {column}, because {list} is a list or a map")]
    InsideList { column: Column, list: Column },
    #[error("the filter compares {column} ({data_type}) with {literal}, but {reason}")]
    Literal { column: Column, data_type: DataType, literal: Literal, reason: String },
    #[error("the filter cannot apply {test} to {column}, whose type is {data_type}")]
    Type { column: Column, data_type: DataType, test: &'static str },
    #[error("the filter was bound to another type than {0}")]
    Array(DataType),
    #[error("a geometry is not valid WKB: {0}")]
    Geometry(String),
}

fn suggest(nearest: &Option<Column>) -> String {
    nearest.as_ref().map(|name| format!("; did you mean {name}?")).unwrap_or_default()
}
