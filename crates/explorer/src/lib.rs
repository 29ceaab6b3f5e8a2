#![doc = include_str!("../README.md")]

mod api;
mod assets;
mod error;
mod json;
mod penguins;
mod server;

use std::sync::Arc;

use lamella::{ParquetFile, RecordBatch, Source};

pub use penguins::penguins;
pub use server::Explorer;

/// The one file that an [`Explorer`] serves.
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

/// Gives the text of each value of a batch, column by column, and `None` for a null.
pub type Cells =
    fn(&RecordBatch) -> Result<Vec<Vec<Option<String>>>, lamella::arrow_schema::ArrowError>;
