#![doc = include_str!("../README.md")]

#[cfg(feature = "async")]
mod async_file;
mod batches;
mod file;
mod file_source;
mod open;
mod pages;
mod scan;
#[cfg(feature = "async")]
mod stream;

#[cfg(feature = "async")]
pub use async_file::{AsyncBatches, AsyncFile, AsyncSource};
pub use batches::Batches;
pub use file::ParquetFile;
pub use file_source::FileSource;
pub use open::OpenOptions;
pub use pages::{Pages, RawPage};
pub use scan::Scan;
#[cfg(feature = "async")]
pub use stream::{BatchStream, unblock};
