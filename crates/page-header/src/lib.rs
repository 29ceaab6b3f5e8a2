#![doc = include_str!("../README.md")]

mod encoding;
mod error;
mod header;
mod layout;
mod statistics;
mod usual;

pub use encoding::Encoding;
pub use error::Error;
pub use header::{DataPageHeader, DataPageHeaderV2, DictionaryPageHeader, PageHeader, PageType};
pub use lamella_thrift_compact::Thrift;
pub use layout::{Content, DataLayout, Framing, PageLayout, Sections};
pub use statistics::Statistics;

/// The CRC-32 that [`PageHeader::crc`] holds, of a page's body as stored: compressed, encrypted.
#[inline]
pub fn checksum(body: &[u8]) -> u32 {
    crc32fast::hash(body)
}
