//! The place in a chunk: which page is open, and which dictionary applies.

use std::sync::Arc;

use lamella_page_header::{Content, DataLayout, Encoding};

use super::context::Context;
use super::data_page::DataPage;
use crate::column::LeafColumn;
use crate::error::Result;
use crate::pages::Ahead;
use crate::values::Dictionary;
use crate::windows::Body;
use crate::{Chunk, Error, ErrorKind, Page, PageStream, Position};

pub(super) struct Cursor {
    pub(super) pages: PageStream,
    pub(super) ahead: Option<Box<Ahead>>,
    pub(super) page: Option<DataPage>,
    /// The data page last met.
    pub(super) position: Option<Position>,
    /// A data page whose header has been passed, and whose body has yet to be loaded.
    pub(super) awaited: Option<(Page, DataLayout)>,
    /// The rows that the offset index gives the page jumped to, until that page is seen to agree.
    pub(super) unconfirmed_rows: Option<u64>,
    /// Where the dictionary may be, until a page needs it.
    pub(super) unread_dictionary: Option<Position>,
    pub(super) dictionary: Option<Arc<Dictionary>>,
    /// The rows that have begun, read or not.
    pub(super) row: u64,
    /// The entries of the pages met so far. A jump loses the count.
    pub(super) entries: Option<u64>,
    /// Whether the offset index has told the truth so far.
    pub(super) trusts_index: bool,
}

impl Cursor {
    pub(super) fn new(chunk: Chunk) -> Self {
        Self {
            trusts_index: !chunk.quirks.carries_delta_prefix,
            pages: PageStream::new(chunk),
            ahead: None,
            page: None,
            position: None,
            awaited: None,
            unconfirmed_rows: None,
            unread_dictionary: None,
            dictionary: None,
            row: 0,
            entries: Some(0),
        }
    }

    pub(super) fn chunk(&self) -> &Chunk {
        self.pages.chunk()
    }

    pub(super) fn share_pages(&mut self, depth: usize) {
        self.ahead = Some(Ahead::new(self.chunk().clone(), depth).into());
    }

    pub(super) fn locate(&self, error: Error) -> Error {
        match self.position {
            Some(position) => error.in_page(position),
            None => error,
        }
    }

    /// The entries left in the open page.
    pub(super) fn left(&self) -> usize {
        self.page.as_ref().map_or(0, |page| page.left)
    }

    /// Whether the open page, or by the footer's count a later one, has more entries.
    pub(super) fn has_more(&self) -> bool {
        let pages_follow = self.pages.position().offset < self.chunk().range.end;
        self.left() > 0
            || self.awaited.is_some()
            || pages_follow && self.entries.is_some_and(|met| met < self.chunk().entries)
    }

    /// Whether every row and, by the footer's count, every entry has been met.
    pub(super) fn is_complete(&self) -> bool {
        self.row == self.chunk().rows
            && self.entries == Some(self.chunk().entries)
            && self.awaited.is_none()
    }

    /// Lets go of all memory, once the last row is read.
    pub(super) fn release(&mut self) {
        self.page = None;
        self.dictionary = None;
        self.ahead = None;
        self.pages.release();
    }

    pub(super) fn too_few_rows(&self) -> Error {
        ErrorKind::TooFewRows { found: self.row, expected: self.chunk().rows }.into()
    }

    /// Whether a page in `encoding` can be left unread without harm to the next.
    pub(super) fn can_step_over(&self, encoding: Encoding) -> bool {
        encoding != Encoding::DeltaByteArray || !self.chunk().quirks.carries_delta_prefix
    }

    /// The header of the next data page that has entries. A dictionary on the way is decoded at
    /// once if `reading` on from here, while its bytes are at hand.
    pub(super) fn next_header(
        &mut self,
        reading: bool,
        column: &LeafColumn,
        cx: &mut Context<'_>,
    ) -> Result<Option<(Page, DataLayout)>> {
        if let Some(awaited) = self.awaited.take() {
            return Ok(Some(awaited));
        }
        while let Some(page) = self.pages.next_page(cx.input)? {
            match page.layout.content {
                Content::Dictionary { .. } if reading => self.load_dictionary(&page, column, cx)?,
                Content::Dictionary { .. } => self.unread_dictionary = Some(page.position),
                Content::Data(layout) if layout.entries > 0 => {
                    self.position = Some(page.position);
                    self.entries = self.entries.map(|met| met + layout.entries as u64);
                    return Ok(Some((page, layout)));
                }
                Content::Data(_) | Content::Other => {}
            }
        }
        Ok(None)
    }

    /// Makes `page`, whose header came last, the open one.
    pub(super) fn open(
        &mut self,
        page: &Page,
        layout: &DataLayout,
        column: &LeafColumn,
        cx: &mut Context<'_>,
    ) -> Result<()> {
        let quirks = self.chunk().quirks;
        if !quirks.carries_delta_prefix {
            // Its memory can take the next page.
            self.page = None;
        }
        let body = self.load_body(page, layout, column, cx).inspect_err(|error| {
            self.awaited = error.would_block().then_some((*page, *layout));
        })?;
        let before = self.page.take();
        let previous = before.as_ref().and_then(|page| page.values.previous()).unwrap_or_default();
        self.page =
            Some(DataPage::new(body, layout, column, quirks, previous.to_vec(), &cx.input.pool)?);
        Ok(())
    }

    /// Fetches all that `page` needs: its body, and first its dictionary.
    fn load_body(
        &mut self,
        page: &Page,
        layout: &DataLayout,
        column: &LeafColumn,
        cx: &mut Context<'_>,
    ) -> Result<Body> {
        if layout.encoding.has_indexes() || column.is_ordered {
            self.load_unread_dictionary(column, cx)?;
        }
        if let Some(ahead) = &mut self.ahead
            && let Some(body) = ahead.take(&self.pages, page, cx.input, cx.workspace)
        {
            return Ok(body.into());
        }
        if layout.encoding == Encoding::Plain && column.format.has_views() {
            self.pages.load_in_windows(page, cx.input, cx.workspace)
        } else {
            self.pages.load(page, cx.input, cx.workspace).map(Body::from)
        }
    }

    /// Decodes the first page if it is a dictionary and is next. Any other is left where it is.
    pub(super) fn load_leading_dictionary(
        &mut self,
        column: &LeafColumn,
        cx: &mut Context<'_>,
    ) -> Result<()> {
        let start = self.pages.position();
        if start.number > 0 {
            return self.load_unread_dictionary(column, cx);
        }
        match self.pages.next_page(cx.input)? {
            Some(page) if matches!(page.layout.content, Content::Dictionary { .. }) => {
                self.load_dictionary(&page, column, cx)?;
            }
            _ => self.pages.seek(start),
        }
        Ok(())
    }

    fn load_unread_dictionary(&mut self, column: &LeafColumn, cx: &mut Context<'_>) -> Result<()> {
        let Some(position) = self.unread_dictionary else { return Ok(()) };
        let page = self.pages.page_at(position, cx.input)?;
        self.load_dictionary(&page, column, cx)
    }

    fn load_dictionary(
        &mut self,
        page: &Page,
        column: &LeafColumn,
        cx: &mut Context<'_>,
    ) -> Result<()> {
        if let Content::Dictionary { values, encoding } = page.layout.content {
            self.unread_dictionary = Some(page.position);
            let body = self.pages.load(page, cx.input, cx.workspace)?;
            let dictionary =
                Dictionary::decode(body, values, encoding, &column.format, &cx.input.pool);
            self.dictionary =
                Some(Arc::new(dictionary.map_err(|error| error.in_page(page.position))?));
        }
        self.unread_dictionary = None;
        Ok(())
    }
}
