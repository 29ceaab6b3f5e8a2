//! The ways to declare the order of a file's rows.

use lamella_file_metadata::thrift::SortingColumn;

/// One key of a sort order. A bare name is ascending, with nulls last.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SortKey {
    /// A column that is in no list.
    pub column: String,
    /// Whether the greatest value comes first.
    pub descending: bool,
    /// Whether nulls come before the values.
    pub nulls_first: bool,
}

impl From<&str> for SortKey {
    fn from(column: &str) -> Self {
        Self { column: column.into(), descending: false, nulls_first: false }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum DeclaredOrder {
    /// A row out of order is an error.
    Required(Vec<SortKey>),
    /// A row group with a row out of order declares none.
    WhereTrue(Vec<SortKey>),
    Unchecked(Vec<SortingColumn>),
}
