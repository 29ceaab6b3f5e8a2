#![doc = include_str!("../README.md")]

mod crc;
mod encoding;
mod error;
mod header;
mod layout;
mod statistics;
mod usual;

pub use crc::checksum;
pub use encoding::Encoding;
pub use error::Error;
pub use header::{DataPageHeader, DataPageHeaderV2, DictionaryPageHeader, PageHeader, PageType};
pub use lamella_thrift_compact::Thrift;
pub use layout::{Content, DataLayout, Framing, PageLayout, Sections};
pub use statistics::Statistics;
