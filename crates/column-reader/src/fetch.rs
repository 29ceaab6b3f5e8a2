use std::io;
use std::ops::Range;

use bytes::Bytes;

/// Whatever holds the bytes that chunks refer to.
pub trait Fetch: Send + Sync {
    /// Exactly the bytes of `range`. An error of the kind `WouldBlock` means that they have not come
    /// yet; see [`Error::would_block`](crate::Error::would_block).
    fn fetch(&self, range: Range<u64>) -> io::Result<Bytes>;

    /// Whether fetches are cheap and never block, as from a local file. A huge page is then fetched
    /// in pieces, which overlap a little.
    fn is_local(&self) -> bool {
        false
    }
}
