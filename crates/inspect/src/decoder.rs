//! Decoding the pages of a chunk in turn, to show them.

use bytes::Bytes;
use lamella_column_reader::{Entries, EntryBuffers, Page, StoredChunk, StoredPage, Workspace};
use lamella_page_header::{Content, Encoding};

use crate::pages::{PageWalk, data_layout};
use crate::{Error, Inspector, Result};

/// Opens pages even if their checksums are wrong or their text is not UTF-8.
pub(crate) struct ChunkDecoder<'a> {
    pub walk: PageWalk,
    /// The last dictionary page that has been passed.
    pub dictionary_page: Option<Page>,
    chunk: StoredChunk<'a>,
    workspace: Workspace,
}

impl Inspector {
    pub(crate) fn decoder(&self, row_group: usize, column: usize) -> Result<ChunkDecoder<'_>> {
        let field = self.column(column)?.field;
        let mut walk = self.walk(row_group, column)?;
        walk.input.verify_checksums = false;
        Ok(ChunkDecoder {
            chunk: StoredChunk::new(field, false, walk.stream.chunk().quirks),
            walk,
            dictionary_page: None,
            workspace: Workspace::default(),
        })
    }
}

impl ChunkDecoder<'_> {
    pub fn next_page(&mut self) -> Result<Option<Page>> {
        let page = self.walk.next_page()?;
        if let Some(Content::Dictionary { values, .. }) = page.map(|page| page.layout.content) {
            self.dictionary_page = page;
            self.chunk.dictionary_len = Some(values);
        }
        Ok(page)
    }

    /// Moves on to the page with this `number`, decoding only the pages that it builds on.
    pub fn seek(&mut self, number: u64) -> Result<Page> {
        while let Some(page) = self.next_page()? {
            if page.position.number == number {
                return Ok(page);
            }
            let is_built_on = self.walk.stream.chunk().quirks.carries_delta_prefix
                && data_layout(&page).is_some_and(|it| it.encoding == Encoding::DeltaByteArray);
            if is_built_on {
                self.decode(&page, |_| {})?;
            }
        }
        Err(Error::NoSuch { what: "page", number, count: self.walk.stream.position().number })
    }

    /// The decompressed body of `page`, and its decoder.
    pub fn open(&mut self, page: &Page) -> Result<(Bytes, &mut StoredPage)> {
        let body = self.walk.stream.load(page, &mut self.walk.input, &mut self.workspace)?;
        let entries = self.chunk.open(page.layout.content, &body)?;
        Ok((body, entries))
    }

    /// Hands all entries of `page` to `visit`, some at a time.
    pub fn decode(&mut self, page: &Page, mut visit: impl FnMut(&Entries)) -> Result<()> {
        let (_, decoder) = self.open(page)?;
        let mut buffers = EntryBuffers::default();
        while let Some(entries) = decoder.read(usize::MAX, &mut buffers)? {
            visit(&entries);
        }
        Ok(())
    }
}
