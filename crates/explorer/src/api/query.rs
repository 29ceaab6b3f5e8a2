//! What a question is about, and which part of a long answer is wanted.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// The most items of a list in one answer.
const MOST_ITEMS: u64 = 1000;
/// The most bytes of a file or a page in one answer.
const MOST_BYTES: u64 = 1 << 20;
/// The most bytes of one name or value in an answer.
const MOST_TEXT: usize = 4000;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Query {
    pub group: Option<usize>,
    pub column: Option<usize>,
    page: Option<u64>,
    /// A byte of the file, or of a page's body.
    at: Option<u64>,
    /// An index into a dictionary.
    pub key: Option<u32>,
    start: u64,
    count: Option<u64>,
    /// The first top-level field wanted, and how many.
    pub field: usize,
    pub fields: Option<usize>,
    /// Positions in the footer's tree, joined by dots.
    pub path: String,
    pub search: String,
    pub filter: String,
    pub value: String,
}

impl Query {
    pub fn group(&self) -> Result<usize> {
        self.group.ok_or(Error::Missing("group"))
    }

    pub fn column(&self) -> Result<usize> {
        self.column.ok_or(Error::Missing("column"))
    }

    pub fn page(&self) -> Result<u64> {
        self.page.ok_or(Error::Missing("page"))
    }

    pub fn at(&self) -> Result<u64> {
        self.at.ok_or(Error::Missing("byte"))
    }

    /// The bytes wanted, of `total`.
    pub fn bytes(&self, total: u64) -> Range<u64> {
        self.within(total, MOST_BYTES)
    }

    /// The positions wanted in a list whose length is not known.
    pub fn positions(&self) -> Range<u64> {
        self.within(u64::MAX, MOST_ITEMS)
    }

    /// Up to `most` of the positions wanted, of those below `total`.
    fn within(&self, total: u64, most: u64) -> Range<u64> {
        let count = self.count.unwrap_or(most).min(most);
        self.start.min(total)..self.start.saturating_add(count).min(total)
    }

    /// The positions wanted in a list of `total` items.
    pub fn items(&self, total: usize) -> Range<usize> {
        let Range { start, end } = self.within(total as u64, MOST_ITEMS);
        start as usize..end as usize
    }
}

/// The part of a list that is wanted.
#[derive(Serialize)]
pub(crate) struct Listing<T> {
    pub total: usize,
    pub items: Vec<T>,
}

impl<T> Listing<T> {
    pub fn of(mut all: Vec<T>, query: &Query) -> Self {
        let total = all.len();
        Self { total, items: all.drain(query.items(total)).collect() }
    }
}

/// Cuts text that no screen could hold.
pub(crate) fn shorten(text: &mut String) {
    if text.len() > MOST_TEXT {
        text.replace_range(text.floor_char_boundary(MOST_TEXT).., "…");
    }
}
