/// Why an index cannot be relied on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Error {
    #[error("the page index does not parse: {0}")]
    Thrift(#[from] lamella_thrift_compact::Error),
    #[error("the offset index's pages do not fill the column chunk, at page {page}")]
    Bytes { page: usize },
    #[error(
        "the offset index's first rows do not rise from 0 within the row group, at page {page}"
    )]
    Rows { page: usize },
    #[error("the column index does not have one entry for each of the {pages} pages")]
    Lengths { pages: usize },
    #[error("the column index says that page {page} is all null, which it cannot be")]
    NullPage { page: usize },
}
