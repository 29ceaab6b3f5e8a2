#![doc = include_str!("../README.md")]

mod calendar;
mod error;
mod footer;
pub mod keys;
mod location;
mod skim;
pub mod thrift;
mod trailer;
mod writer;

pub use calendar::OldCalendar;
pub use error::Error;
pub use footer::{Footer, RowGroup};
pub use lamella_compression::Codec;
pub use lamella_thrift_compact::Thrift;
pub use location::ChunkLocation;
pub use thrift::{ColumnChunk, ColumnMetaData, ColumnOrder, FileMetaData, KeyValue};
pub use trailer::{ENCRYPTED_MAGIC, MAGIC, TRAILER_LEN};
pub use writer::Writer;
