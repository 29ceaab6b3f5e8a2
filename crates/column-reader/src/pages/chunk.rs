use std::ops::Range;
use std::sync::Arc;

use lamella_compression::Codec;

use crate::Decrypt;

/// Where a column chunk is, and what its pages need to be read.
#[derive(Clone, Debug)]
pub struct Chunk {
    /// The bytes of its pages.
    pub range: Range<u64>,
    /// How they are compressed.
    pub codec: Codec,
    /// The rows of its row group.
    pub rows: u64,
    /// Its level entries, as the footer states them.
    pub entries: u64,
    /// Its writer's faults.
    pub quirks: Quirks,
    /// Its data pages in order, if they tile the chunk. With them, rows are reached by a jump, and
    /// no byte is read from a page that is not needed.
    pub locations: Option<Arc<[PageLocation]>>,
    /// What decrypts its pages, if they are encrypted.
    pub cipher: Option<Arc<dyn Decrypt>>,
}

/// An entry of an offset index.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct PageLocation {
    /// The page's header and body.
    pub range: Range<u64>,
    /// The number of its first row in the row group.
    pub first_row: u64,
}

/// What some writers do against the specification.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub struct Quirks {
    /// The values of a v2 page are compressed even where it says they are not.
    pub compresses_every_v2_page: bool,
    /// The first DELTA_BYTE_ARRAY value of a page takes its prefix from the page before.
    pub carries_delta_prefix: bool,
    /// A CRC of zero means that there is none.
    pub writes_zero_crc: bool,
    /// A PLAIN 8-bit integer may take one byte, not four.
    pub stores_bare_bytes: bool,
}
