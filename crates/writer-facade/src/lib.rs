#![doc = include_str!("../README.md")]

#[cfg(feature = "async")]
mod async_writer;
mod columns;
#[cfg(feature = "compare")]
pub mod compare;
mod copy;
mod encoder;
mod error;
mod finished;
mod footer;
mod hint;
mod options;
mod output;
mod output_file;
#[cfg(feature = "serde")]
pub mod rows;
#[cfg(feature = "encryption")]
mod sealed_chunk;
mod sealer;
mod sorting;
mod step;
mod writer;

pub use arrow_array::{self, RecordBatch};
pub use arrow_schema;
pub use lamella_arrow_mapping::FormatVersion;
pub use lamella_column_writer::{Error as ColumnError, PageVersion, Statistics};
pub use lamella_compression::{Codec, Compression};
#[cfg(feature = "encryption")]
pub use lamella_encryption as encryption;
pub use lamella_file_metadata::thrift::SortingColumn;
pub use lamella_page_header::Encoding;

#[cfg(feature = "async")]
pub use async_writer::AsyncWriter;
pub use copy::StoredRowGroup;
pub use error::{Error, Result};
pub use finished::{Finished, Summary};
pub use options::{ColumnOptions, Options, SortKey, parse_encoding};
pub use output_file::{OutputFile, OutputOptions, remove_unfinished_files};
pub use writer::{Writer, write};
