//! Huge pages, decompressed a window at a time.
//!
//! DuckDB puts a whole column chunk in one page, and pyarrow's pages of long text run to tens of
//! megabytes. Decompressed whole, such a page needs fresh memory, and has left the cache by the time
//! its strings are found and checked. A *window* is a piece of it that fits the cache and the pool.

use std::ops::Range;
use std::sync::Arc;

use bytes::{Buf, Bytes};
use lamella_compression::{Codec, Decompressor, SNAPPY_FRAGMENT, SnappyFragments};

use crate::error::Result;
use crate::fetch::Fetch;
use crate::memory::Pool;

/// The bytes that are decompressed at a time, unless one value needs more.
const WINDOW_BYTES: usize = 4 * SNAPPY_FRAGMENT;
/// A page up to this size is decompressed whole.
pub(crate) const LARGEST_WHOLE_PAGE: usize = 6 * WINDOW_BYTES;
/// The compressed bytes that are fetched at a time, from a source that allows it.
pub(crate) const PIECE_BYTES: usize = 1 << 20;

/// The decompressed body of a page, or its start.
pub(crate) struct Body {
    pub(crate) bytes: Bytes,
    pub(crate) rest: Option<Box<Windows>>,
}

/// The part of a page that is still compressed.
pub(crate) struct Windows {
    block: SnappyBlock,
    /// The whole length of what the block holds.
    len: usize,
    fragments: SnappyFragments,
    /// How many decompressed bytes have been handed out.
    done: usize,
    pool: Pool,
}

/// The compressed bytes of a page, of which only a piece may be in memory.
pub(crate) struct SnappyBlock {
    piece: Bytes,
    /// Where the piece starts in the block.
    piece_start: usize,
    len: usize,
    /// The file and the block's place in it, unless the piece is the whole block.
    origin: Option<(Arc<dyn Fetch>, u64)>,
}

impl SnappyBlock {
    /// The block of `len` bytes that `head` starts. If it is longer, the rest is at `origin`.
    pub(crate) fn new(head: Bytes, len: usize, origin: Option<(Arc<dyn Fetch>, u64)>) -> Self {
        Self { piece: head, piece_start: 0, len, origin }
    }

    /// The bytes of `range` that lie within the block, and perhaps more after them.
    fn at_least(&mut self, range: Range<usize>) -> Result<&[u8]> {
        let end = range.end.min(self.len);
        let is_held = self.piece_start <= range.start && end <= self.piece_start + self.piece.len();
        if !is_held && let Some((source, offset)) = &self.origin {
            let end = end.max(range.start + PIECE_BYTES).min(self.len);
            // The new piece can take the memory of the old.
            self.piece = Bytes::new();
            self.piece_start = range.start;
            self.piece = source.fetch(offset + range.start as u64..offset + end as u64)?;
        }
        Ok(self.piece.get(range.start - self.piece_start..).unwrap_or_default())
    }
}

impl From<Bytes> for Body {
    fn from(bytes: Bytes) -> Self {
        Self { bytes, rest: None }
    }
}

impl Body {
    /// Adds a window of at least `more` bytes. False if the page has no more.
    pub(crate) fn extend(&mut self, more: usize) -> Result<bool> {
        let Some(rest) = self.rest.as_mut().filter(|rest| rest.remaining() > 0) else {
            return Ok(false);
        };
        self.bytes = rest.next(&self.bytes, more)?;
        Ok(true)
    }
}

impl Windows {
    /// The `len` bytes that `block` holds. `None` if it says otherwise.
    pub(crate) fn new(block: SnappyBlock, len: usize, pool: &Pool) -> Option<Self> {
        let fragments = SnappyFragments::new(&block.piece, len)?;
        Some(Self { block, len, fragments, done: 0, pool: pool.clone() })
    }

    /// How many bytes have yet to be handed out.
    pub(crate) fn remaining(&self) -> usize {
        self.len - self.done
    }

    /// The bytes `carried` over from the window before, then at least `more` if so many are left.
    pub(crate) fn next(&mut self, carried: &[u8], more: usize) -> Result<Bytes> {
        let wanted = more.clamp(WINDOW_BYTES, self.len.max(WINDOW_BYTES));
        let mut fresh = wanted.next_multiple_of(SNAPPY_FRAGMENT).min(self.remaining());
        if self.remaining() - fresh < SNAPPY_FRAGMENT {
            fresh = self.remaining();
        }
        let mut window = self.pool.block(carried.len() + fresh)?;
        let (start, room) = window.split_at_mut(carried.len());
        let position = self.fragments.position();
        let input = self.block.at_least(position..position + SnappyFragments::most_input(fresh))?;
        let is_filled = self.fragments.decompress_next(input, room);
        let has_spare_input =
            fresh == self.remaining() && self.fragments.position() < self.block.len;
        if !is_filled || has_spare_input {
            drop(window);
            return self.all_the_rest(carried);
        }
        start.copy_from_slice(carried);
        self.done += fresh;
        Ok(window.into_bytes())
    }

    /// Decompresses the block whole, because its fragments depend on each other or it is damaged.
    #[cold]
    fn all_the_rest(&mut self, carried: &[u8]) -> Result<Bytes> {
        let mut whole = self.pool.block(carried.len() + self.len)?;
        let room = &mut whole[carried.len()..];
        Decompressor::default().decompress(
            Codec::Snappy,
            self.block.at_least(0..usize::MAX)?,
            room,
        )?;
        whole[self.done..][..carried.len()].copy_from_slice(carried);
        let mut bytes = whole.into_bytes();
        bytes.advance(self.done);
        self.done = self.len;
        Ok(bytes)
    }
}
