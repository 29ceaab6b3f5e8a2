//! The file that is served.

use std::sync::Arc;

use lamella::{ParquetFile, Source};

/// The one file that an [`Explorer`](crate::Explorer) serves.
#[non_exhaustive]
pub enum Subject {
    /// A file whose footer can be read.
    Parquet(ParquetFile),
    /// Any other, of which only the bytes and the page headers are shown.
    Unreadable {
        /// Its bytes.
        source: Arc<dyn Source>,
        /// Why it does not open.
        problem: String,
    },
}

impl Subject {
    pub(crate) fn source(&self) -> &dyn Source {
        match self {
            Self::Parquet(file) => file.source(),
            Self::Unreadable { source, .. } => source.as_ref(),
        }
    }
}
