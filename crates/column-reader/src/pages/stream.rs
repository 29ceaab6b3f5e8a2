//! Walking the pages of a chunk.

use std::ops::Range;

use bytes::Bytes;
use lamella_compression::Codec;
use lamella_page_header::PageLayout;

use super::input::Fetched;
use super::sealed::{LENGTH, sealed_len};
use crate::error::{Error, Result};
use crate::windows::{Body, PIECE_BYTES};
use crate::{Chunk, ErrorKind, Input, Page, Position, Workspace};

/// Enough for most page headers.
const HEADER_GUESS: u64 = 512;
/// What is read past a small page, for the pages after it.
const READ_AHEAD: u64 = 128 << 10;
/// Past a page of this size only the next header is read. Reading part of the next body would
/// waste more than the call that it saves.
const LARGE_PAGE: usize = 24 << 10;

/// The pages of one column chunk, in order. A body is fetched only when it is asked for.
#[derive(Debug)]
pub struct PageStream {
    chunk: Chunk,
    next: Position,
    fetched: Fetched,
    /// How much to fetch beyond what is needed, if a header is.
    header_guess: u64,
}

impl PageStream {
    /// A stream at the first page of `chunk`.
    pub fn new(chunk: Chunk) -> Self {
        let next = Position { number: 0, offset: chunk.range.start };
        Self { chunk, next, fetched: Fetched::default(), header_guess: HEADER_GUESS }
    }

    /// The chunk being read.
    pub fn chunk(&self) -> &Chunk {
        &self.chunk
    }

    /// The page that comes next.
    pub fn position(&self) -> Position {
        self.next
    }

    /// Goes on from the page at `position`.
    pub fn seek(&mut self, position: Position) {
        self.next = position;
    }

    /// Lets go of the bytes that are held.
    pub(crate) fn release(&mut self) {
        self.fetched = Fetched::default();
    }

    /// Reads the next header and steps over its body.
    pub fn next_page(&mut self, input: &mut Input) -> Result<Option<Page>> {
        let position = self.next;
        if position.offset >= self.chunk.range.end {
            return Ok(None);
        }
        let page = self.page_at(position, input)?;
        self.next = Position { number: position.number + 1, offset: page.range().end };
        let small = page.layout.stored_len < LARGE_PAGE / 4;
        self.header_guess =
            if small { READ_AHEAD } else { HEADER_GUESS.max(2 * page.header_len as u64) };
        Ok(Some(page))
    }

    /// Reads the header at `position`.
    pub fn page_at(&mut self, position: Position, input: &mut Input) -> Result<Page> {
        self.parse_header(position, input).map_err(|error| error.in_page(position))
    }

    fn parse_header(&mut self, position: Position, input: &mut Input) -> Result<Page> {
        let Position { offset, .. } = position;
        let room = self.chunk.range.end.saturating_sub(offset);
        if self.fetched.from(offset).is_empty() {
            self.refill(offset..offset + room.min(1), self.header_guess, input)?;
        }
        let (mut layout, header_len) = loop {
            if let Some(cipher) = self.chunk.cipher.clone() {
                let sealed = self.sealed(offset, room, input)?;
                let plain = cipher.header(position.number, &sealed).map_err(ErrorKind::Decrypt)?;
                break (PageLayout::parse(&plain)?.0, sealed.len());
            }
            let held = self.fetched.from(offset);
            match PageLayout::parse(held) {
                Ok(parsed) => break parsed,
                Err(error) if !error.is_truncated() || held.len() as u64 >= room => {
                    return Err(error.into());
                }
                // Statistics can make a header any length.
                Err(_) => {
                    input.limits.check_page(held.len())?;
                    self.refill(
                        offset..offset + room.min(held.len() as u64 * 4 + 1),
                        self.header_guess,
                        input,
                    )?;
                }
            }
        };
        if header_len as u64 + layout.stored_len as u64 > room {
            return Err(ErrorKind::PageOverrun.into());
        }
        let quirks = self.chunk.quirks;
        layout.crc = layout.crc.filter(|&crc| crc != 0 || !quirks.writes_zero_crc);
        let compressed = layout.is_compressed() || quirks.compresses_every_v2_page;
        let codec = if compressed { self.chunk.codec } else { Codec::Uncompressed };
        Ok(Page { position, header_len, layout, codec })
    }

    /// The encrypted header at `offset`, which has `room` bytes to be in.
    fn sealed(&mut self, offset: u64, room: u64, input: &mut Input) -> Result<Bytes> {
        let length = self.bytes(offset..offset + room.min(LENGTH), self.header_guess, input)?;
        let len = sealed_len(&length).filter(|&len| len <= room).ok_or(ErrorKind::SealedLength)?;
        input.limits.check_page(len as usize)?;
        self.bytes(offset..offset + len, self.header_guess, input)
    }

    /// The bytes of `page`'s header, decrypted if need be, which `PageHeader::parse` reads in full.
    pub fn header(&mut self, page: &Page, input: &mut Input) -> Result<Bytes> {
        let stored = self.bytes(page.position.offset..page.body().start, 0, input);
        let plain = stored.and_then(|stored| match &self.chunk.cipher {
            Some(cipher) => {
                Ok(cipher.header(page.position.number, &stored).map_err(ErrorKind::Decrypt)?.into())
            }
            None => Ok(stored),
        });
        plain.map_err(|error| error.in_page(page.position))
    }

    /// The body of `page` as it is in the file, unchecked.
    pub fn stored(&mut self, page: &Page, input: &mut Input) -> Result<Bytes> {
        let ahead =
            if page.layout.stored_len < LARGE_PAGE { READ_AHEAD } else { self.header_guess };
        let checked = input.limits.check_page(page.layout.stored_len.max(page.layout.len));
        let stored =
            checked.map_err(Into::into).and_then(|()| self.bytes(page.body(), ahead, input));
        stored.map_err(|error| error.in_page(page.position))
    }

    /// The levels that a page of version 2 stores uncompressed. `None` if they are encrypted, or
    /// are longer than the page.
    pub(crate) fn bare_levels(&mut self, page: &Page, input: &mut Input) -> Result<Option<Bytes>> {
        let len = page.layout.bare_len();
        if self.chunk.cipher.is_some() || len > page.layout.stored_len {
            return Ok(None);
        }
        if input.verify_checksums && page.layout.crc.is_some() {
            let body = page.checked(self.stored(page, input)?, None, true)?;
            return Ok(Some(body.slice(..len)));
        }
        input.limits.check_page(len)?;
        let start = page.body().start;
        self.bytes(start..start + len as u64, 0, input).map(Some)
    }

    /// The body of `page`, checked against its CRC and decompressed.
    pub fn load(
        &mut self,
        page: &Page,
        input: &mut Input,
        workspace: &mut Workspace,
    ) -> Result<Bytes> {
        let packed = self.checked(page, input)?;
        workspace.pages_decoded += 1;
        page.decompress_in(&input.pool, packed, workspace)
            .map_err(|error| error.in_page(page.position))
    }

    /// Like [`load`](Self::load), but a huge page may be left to decompress as it is read.
    pub(crate) fn load_in_windows(
        &mut self,
        page: &Page,
        input: &mut Input,
        workspace: &mut Workspace,
    ) -> Result<Body> {
        if !page.is_huge() {
            return self.load(page, input, workspace).map(Body::from);
        }
        let in_page = |error: Error| error.in_page(page.position);
        let body = match self.windows_in_pieces(page, input).map_err(in_page)? {
            Some(body) => body,
            None => {
                let packed = self.checked(page, input)?;
                match page.windows(&input.pool, &packed, None) {
                    Some(body) => body,
                    None => {
                        page.decompress_in(&input.pool, packed, workspace).map_err(in_page)?.into()
                    }
                }
            }
        };
        workspace.pages_decoded += 1;
        Ok(body)
    }

    /// The windows of a huge page with only its first piece fetched, unless it is needed whole.
    fn windows_in_pieces(&mut self, page: &Page, input: &mut Input) -> Result<Option<Body>> {
        let layout = &page.layout;
        let head_len = layout.bare_len() + PIECE_BYTES;
        let is_checked =
            self.chunk.cipher.is_some() || (input.verify_checksums && layout.crc.is_some());
        let is_fetched = self.fetched.from(page.body().start).len() >= layout.stored_len;
        let is_long = (2 * head_len..layout.len).contains(&layout.stored_len);
        if is_checked || is_fetched || !is_long || !input.source.is_local() {
            return Ok(None);
        }
        input.limits.check_page(layout.len)?;
        let start = page.body().start;
        let head = input.source.fetch(start..start + head_len as u64)?;
        Ok(page.windows(&input.pool, &head, Some(input.source.clone())))
    }

    /// The body of `page`, decrypted and checked against its CRC.
    #[inline]
    fn checked(&mut self, page: &Page, input: &mut Input) -> Result<Bytes> {
        let stored = self.stored(page, input)?;
        if page.layout.stored_len >= LARGE_PAGE {
            // Once the body is decrypted or decompressed, the next read can reuse memory in cache.
            self.fetched.forget_before(page.body().end);
        }
        let packed = match self.chunk.cipher.as_deref() {
            Some(cipher) => {
                input.pool = input.pool.confidential();
                page.decrypt(&stored, cipher, input.verify_checksums, &input.pool)
            }
            None => page.checked(stored, None, input.verify_checksums),
        };
        packed.map_err(|error| error.in_page(page.position))
    }

    fn bytes(&mut self, range: Range<u64>, ahead: u64, input: &mut Input) -> Result<Bytes> {
        if let Some(bytes) = self.fetched.get(&range) {
            return Ok(bytes);
        }
        self.refill(range.clone(), ahead, input)?;
        Ok(self.fetched.get(&range).ok_or(ErrorKind::PageOverrun)?)
    }

    /// Fetches `range` and `ahead` bytes more or, under an offset index, the rest of its page.
    fn refill(&mut self, range: Range<u64>, ahead: u64, input: &mut Input) -> Result<()> {
        let end = self.chunk.locations.as_deref().map_or(range.end + ahead, |pages| {
            let after = pages.partition_point(|page| page.range.start <= range.start);
            pages.get(after).map_or(u64::MAX, |page| page.range.start).max(range.end)
        });
        let limit = self.chunk.range.end;
        // Hand the old bytes back first, so that the new ones can take their memory.
        self.release();
        self.fetched = input.fetch(range.start..end.min(limit), limit)?;
        Ok(())
    }
}
