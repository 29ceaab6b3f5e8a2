#![doc = include_str!("../README.md")]

mod columns;
#[cfg(feature = "compare")]
pub mod compare;
mod error;
mod footer;
mod options;
mod output;
#[cfg(feature = "serde")]
pub mod rows;
#[cfg(feature = "encryption")]
mod sealed_chunk;
mod sealer;
mod sorting;
mod writer;

use std::path::Path;

pub use arrow_array::{self, RecordBatch};
pub use arrow_schema;
pub use lamella_column_writer::{Error as ColumnError, PageVersion, Statistics};
pub use lamella_compression::{Codec, Compression};
#[cfg(feature = "encryption")]
pub use lamella_encryption as encryption;
pub use lamella_page_header::Encoding;

pub use error::{Error, Result};
pub use options::{ColumnOptions, Options, parse_encoding};
pub use sorting::SortKey;
pub use writer::{Summary, Writer};

/// Writes `batches` to `path` with the default options. To stream them, use a [`Writer`].
pub fn write(path: impl AsRef<Path>, batches: &[RecordBatch]) -> Result<Summary> {
    let schema = batches.first().ok_or(Error::NoSchema)?.schema();
    let mut writer = Writer::create(path, schema, &Options::default())?;
    batches.iter().try_for_each(|batch| writer.write(batch))?;
    writer.finish()
}
