//! The pages of a chunk, and the inside of one.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use lamella::Bytes;
use lamella_inspect::Inspector;
use lamella_inspect::model::{Anatomy, KeyUses, PageList};
use serde::Serialize;

use super::query::Query;
use crate::error::{Error, Result};

/// An answer whose rows are counted within their row group.
#[derive(Serialize)]
pub(super) struct InRowGroup<T> {
    #[serde(flatten)]
    answer: T,
    /// The number in the file of the row group's first row.
    first_row: u64,
}

#[derive(Serialize)]
pub(super) struct OpenPage {
    #[serde(flatten)]
    anatomy: Anatomy,
    body_size: usize,
}

/// The rows of each page in the chunk that was last asked about. Finding them may decode it all.
#[derive(Default)]
pub(super) struct PageRows(Mutex<Option<ChunkRows>>);

struct ChunkRows {
    group: usize,
    column: usize,
    pages: Vec<Option<Range<u64>>>,
}

pub(super) fn list(inspector: &Inspector, query: &Query) -> Result<InRowGroup<PageList>> {
    let list = inspector.pages(query.group()?, query.column()?, query.positions(), true)?;
    InRowGroup::new(list, inspector, query)
}

pub(super) fn anatomy(inspector: &Inspector, query: &Query) -> Result<InRowGroup<OpenPage>> {
    let wanted = query.items(usize::MAX);
    let anatomy = inspector.anatomy(query.group()?, query.column()?, query.page()?, wanted)?;
    InRowGroup::new(OpenPage { body_size: anatomy.body.len(), anatomy }, inspector, query)
}

/// A page's body, decompressed.
pub(super) fn body(inspector: &Inspector, query: &Query) -> Result<Bytes> {
    Ok(inspector.page_body(query.group()?, query.column()?, query.page()?)?)
}

pub(super) fn entry_at(inspector: &Inspector, query: &Query) -> Result<Option<usize>> {
    Ok(inspector.entry_at(query.group()?, query.column()?, query.page()?, query.at()?)?)
}

pub(super) fn key_uses(inspector: &Inspector, query: &Query) -> Result<InRowGroup<KeyUses>> {
    let key = query.key.ok_or(Error::Missing("key"))?;
    let page = query.page()?;
    let uses = inspector.key_uses(query.group()?, query.column()?, page, key, query.positions())?;
    InRowGroup::new(uses, inspector, query)
}

impl<T> InRowGroup<T> {
    fn new(answer: T, inspector: &Inspector, query: &Query) -> Result<Self> {
        let group = inspector.file().footer().row_groups().get(query.group()?);
        Ok(Self { answer, first_row: group.ok_or(Error::Missing("group"))?.first_row })
    }
}

impl PageRows {
    /// The rows of the pages that are wanted.
    pub fn get(&self, inspector: &Inspector, query: &Query) -> Result<Vec<Option<Range<u64>>>> {
        let group = query.group()?;
        let column = query.column()?;
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let rows = match last.take() {
            Some(rows) if rows.group == group && rows.column == column => rows,
            _ => ChunkRows { group, column, pages: inspector.page_rows(group, column)? },
        };
        let pages = &last.insert(rows).pages;
        Ok(pages[query.items(pages.len())].to_vec())
    }
}
