//! The pages of a chunk, by their headers.

use std::ops::Range;

use lamella_column_reader::{Input, Page, PageStream, Position};
use lamella_file_metadata::ColumnMetaData;
use lamella_page_header::{Content, PageHeader};
use serde::Serialize;

use super::statistics::Statistics;
use crate::chunk::{ChunkEntry, as_statistics, parse_column_index};
use crate::column::LeafColumn;
use crate::pages::{PageWalk, data_layout, header_statistics};
use crate::{Inspector, Result};

/// Some pages of a chunk.
#[derive(Clone, Debug, Default, Serialize)]
pub struct PageList {
    /// The pages asked for.
    pub pages: Vec<PageSummary>,
    /// How many pages the chunk has, as far as their headers parse.
    pub total: u64,
    /// What kept the headers from being read in full.
    pub problems: Vec<String>,
    /// Why the page index cannot be used. Readers do without it, so no data is lost.
    pub unusable_index: Option<String>,
}

/// A page.
#[derive(Clone, Debug, Serialize)]
pub struct PageSummary {
    /// Its position in the chunk.
    pub number: u64,
    /// Its header and its body.
    pub bytes: Range<u64>,
    /// Where its body starts.
    pub body: u64,
    /// The size of its body once decompressed.
    pub size: usize,
    /// Its type, such as `DATA_PAGE`.
    pub kind: String,
    /// The encoding of its values.
    pub encoding: Option<String>,
    /// Its values, nulls and empty lists.
    pub entries: usize,
    /// Its rows in the row group, where the headers or the offset index tell.
    pub rows: Option<Range<u64>>,
    /// Whether its body is as it was written.
    pub crc: Crc,
    /// What its header claims.
    pub statistics: Option<Statistics>,
    /// What the page index claims.
    pub index: Option<IndexEntry>,
}

/// The state of a page's checksum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Crc {
    /// The page has none.
    Absent,
    /// The body was not read.
    Unchecked,
    /// It matches.
    Valid,
    /// The page is damaged.
    Wrong,
}

/// A page's entries in the offset index and the column index.
#[derive(Clone, Debug, Serialize)]
pub struct IndexEntry {
    /// Its rows in the row group.
    pub rows: Range<u64>,
    /// Whether it is said to hold only nulls.
    pub only_nulls: bool,
    /// Its entry in the column index, if there is one.
    pub statistics: Option<Statistics>,
}

impl Inspector {
    /// The pages of a chunk whose numbers are `wanted`. Only `check_crcs` reads their bodies.
    pub fn pages(
        &self,
        row_group: usize,
        column: usize,
        wanted: Range<u64>,
        check_crcs: bool,
    ) -> Result<PageList> {
        let leaf = self.column(column)?;
        let entry = self.chunk_entry(row_group, column)?;
        let mut list = PageList::default();
        // The offsets of an empty row group mean nothing.
        if self.footer().row_groups()[row_group].num_rows == 0 {
            return Ok(list);
        }
        let meta = entry.chunk.meta_data.as_ref();
        let mut walk = self.walk(row_group, column)?;
        let mut list_pages = || -> Result<()> {
            while let Some(page) = walk.next_page()? {
                list.total += 1;
                if wanted.contains(&page.position.number) {
                    let summary = PageSummary::in_chunk(&page, &mut walk, &leaf, meta, check_crcs)?;
                    list.pages.push(summary);
                }
            }
            Ok(())
        };
        if let Err(error) = list_pages() {
            let Position { number, offset } = walk.stream.position();
            list.problems.push(format!("page {number}, byte {offset}: {}", error.cause()));
        }
        if let Err(error) = entry.add_index(&mut list.pages, &leaf) {
            list.unusable_index = Some(error.cause());
        }
        Ok(list)
    }
}

impl ChunkEntry<'_> {
    /// Gives `pages` their entries in the offset index, and then those in the column index.
    fn add_index(&self, pages: &mut [PageSummary], leaf: &LeafColumn) -> Result<()> {
        let (Some(listed), Some(meta)) = (self.indexed_pages()?, &self.chunk.meta_data) else {
            return Ok(());
        };
        let position_of = |offset: u64| listed.binary_search_by_key(&offset, |it| it.bytes.start);
        for page in pages.iter_mut() {
            if let Ok(position) = position_of(page.bytes.start) {
                let rows = listed[position].rows.clone();
                page.rows.get_or_insert(rows.clone());
                page.index = Some(IndexEntry { rows, only_nulls: false, statistics: None });
            }
        }

        let Some(bytes) = self.column_index_bytes()? else { return Ok(()) };
        let bounds = parse_column_index(&bytes)?.pages(&listed, leaf.field.max_definition() > 0)?;
        for page in pages {
            if let (Ok(position), Some(entry)) = (position_of(page.bytes.start), &mut page.index) {
                let bounds = &bounds[position];
                entry.only_nulls = bounds.bounds.is_none();
                entry.statistics = Some(Statistics::of(&as_statistics(bounds), leaf, meta));
            }
        }
        Ok(())
    }
}

impl PageSummary {
    /// The `page` that `walk` has just given, in a chunk of `column` that has the entry `meta`.
    pub(super) fn in_chunk(
        page: &Page,
        walk: &mut PageWalk,
        column: &LeafColumn,
        meta: Option<&ColumnMetaData>,
        check_crc: bool,
    ) -> Result<Self> {
        let bytes = walk.stream.header(page, &mut walk.input)?;
        let (header, _) = PageHeader::parse(&bytes)?;
        let mut summary = Self::of(page, &header);
        if check_crc {
            summary.check_crc(page, &mut walk.stream, &mut walk.input)?;
        }
        if data_layout(page).is_some() && column.field.max_repetition() == 0 {
            summary.rows = Some(walk.entries - summary.entries as u64..walk.entries);
        }
        if let (Some(stated), Some(meta)) = (header_statistics(&header), meta) {
            summary.statistics = Some(Statistics::of(&stated, column, meta));
        }
        Ok(summary)
    }

    /// A `page` of which the column is not known.
    pub(crate) fn loose(page: &Page, stream: &mut PageStream, input: &mut Input) -> Result<Self> {
        let bytes = stream.header(page, input)?;
        let (header, _) = PageHeader::parse(&bytes)?;
        let mut summary = Self::of(page, &header);
        summary.check_crc(page, stream, input)?;
        Ok(summary)
    }

    fn of(page: &Page, header: &PageHeader) -> Self {
        let (entries, encoding) = match page.layout.content {
            Content::Dictionary { values, encoding } => (values, Some(encoding)),
            Content::Data(data) => (data.entries, Some(data.encoding)),
            Content::Other => (0, None),
        };
        Self {
            number: page.position.number,
            bytes: page.range(),
            body: page.body().start,
            size: page.layout.len,
            kind: header.page_type.to_string(),
            encoding: encoding.map(|encoding| encoding.to_string()),
            entries,
            rows: None,
            crc: if page.layout.crc.is_some() { Crc::Unchecked } else { Crc::Absent },
            statistics: None,
            index: None,
        }
    }

    fn check_crc(&mut self, page: &Page, stream: &mut PageStream, input: &mut Input) -> Result<()> {
        if self.crc == Crc::Unchecked {
            let is_valid = page.layout.verify(&stream.stored(page, input)?).is_ok();
            self.crc = if is_valid { Crc::Valid } else { Crc::Wrong };
        }
        Ok(())
    }
}
