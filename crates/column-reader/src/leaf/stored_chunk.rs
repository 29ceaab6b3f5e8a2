//! The pages of one chunk as they are stored.

use bytes::Bytes;
use lamella_page_header::{Content, Encoding};

use super::stored::StoredPage;
use crate::error::Result;
use crate::pages::Quirks;

/// Opens the pages of one chunk in turn, and carries what a page needs from those before it.
pub struct StoredChunk<'s> {
    leaf: lamella_schema::Column<'s>,
    is_text: bool,
    quirks: Quirks,
    /// How many entries the chunk's dictionary has. Opening that page sets it.
    pub dictionary_len: Option<usize>,
    page: Option<StoredPage>,
}

impl<'s> StoredChunk<'s> {
    /// Before the first page of a chunk of `leaf`. Values must be UTF-8 if it `is_text`.
    pub fn new(leaf: lamella_schema::Column<'s>, is_text: bool, quirks: Quirks) -> Self {
        Self { leaf, is_text, quirks, dictionary_len: None, page: None }
    }

    /// Opens the decompressed `body` of the next page. A page of another kind has no entries.
    ///
    /// If the writer carries prefixes from page to page, each page must be read to its end.
    pub fn open(&mut self, content: Content, body: &Bytes) -> Result<&mut StoredPage> {
        let Self { leaf, is_text, quirks, dictionary_len, .. } = *self;
        let before = self.page.take().filter(|_| quirks.carries_delta_prefix);
        let page = match content {
            Content::Data(layout) => {
                let previous = before.as_ref().and_then(StoredPage::previous).unwrap_or_default();
                StoredPage::data(
                    body,
                    &layout,
                    leaf,
                    is_text,
                    dictionary_len,
                    quirks,
                    previous.to_vec(),
                )?
            }
            Content::Dictionary { values, encoding } => {
                self.dictionary_len = Some(values);
                StoredPage::dictionary(body, values, encoding, leaf, is_text)?
            }
            Content::Other => StoredPage::dictionary(body, 0, Encoding::Plain, leaf, is_text)?,
        };
        Ok(self.page.insert(page))
    }
}
