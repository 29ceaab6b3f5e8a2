//! Where the pages of a chunk lie, and nothing else about them.

use std::ops::Range;

use lamella_page_header::Content;

use crate::chunk::Walk;
use crate::{Inspector, Result};

/// Where a page lies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PagePlace {
    /// Its header and its body.
    pub bytes: Range<u64>,
    /// Whether it is a dictionary page.
    pub is_dictionary: bool,
}

impl Inspector {
    /// Every page of a chunk, as far as their headers parse. [`pages`](Self::pages) says why not.
    pub fn page_places(&self, row_group: usize, column: usize) -> Result<Vec<PagePlace>> {
        self.column(column)?;
        let mut walk = Walk::new(self.file().chunk_of(row_group, column)?);
        let mut input = self.file().chunk_input();
        let pages = std::iter::from_fn(|| walk.next(&mut input).ok()?).map(|page| PagePlace {
            bytes: page.position.offset..page.body().end,
            is_dictionary: matches!(page.layout.content, Content::Dictionary { .. }),
        });
        Ok(pages.collect())
    }
}
