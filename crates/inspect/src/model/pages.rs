//! The pages of a chunk, by their headers.

use std::ops::Range;

use lamella_column_reader::{Input, Page, PageStream};
use lamella_file_metadata::ColumnMetaData;
use lamella_page_header::{Content, PageHeader};
use serde::Serialize;

use super::{Statistics, indexed};
use crate::chunk::{Stated, Walk, parse_column_index};
use crate::column::Column;
use crate::{Inspector, Result};

/// Some pages of a chunk.
#[derive(Clone, Debug, Default, Serialize)]
pub struct PageList {
    /// The pages asked for.
    pub pages: Vec<PageSummary>,
    /// How many pages the chunk has, as far as their headers parse.
    pub total: u64,
    /// What kept the headers, or the page index, from being read in full.
    pub problems: Vec<String>,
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
        let chunk = self.stated_chunk(row_group, column)?;
        let mut walk = Walk::new(self.file().chunk_of(row_group, column)?);
        let mut input = self.file().chunk_input();
        let mut list = PageList::default();
        let context = chunk.chunk.meta_data.as_ref().map(|meta| (&leaf, meta));
        let mut walk_all = || -> Result<()> {
            while let Some(page) = walk.next(&mut input)? {
                list.total += 1;
                if wanted.contains(&page.position.number) {
                    let mut summary = PageSummary::read(
                        &page,
                        &mut walk.stream,
                        &mut input,
                        context,
                        check_crcs,
                    )?;
                    let is_data = matches!(page.layout.content, Content::Data(_));
                    summary.rows = (is_data && leaf.field.max_repetition() == 0)
                        .then(|| walk.entries - summary.entries as u64..walk.entries);
                    list.pages.push(summary);
                }
            }
            Ok(())
        };
        if let Err(error) = walk_all() {
            let place = walk.stream.position();
            list.problems.push(format!(
                "page {}, byte {}: {}",
                place.number,
                place.offset,
                error.cause()
            ));
        }
        if let Err(error) = chunk.add_index(&mut list.pages, &leaf, walk.stream.chunk().rows) {
            list.problems.push(error.cause());
        }
        Ok(list)
    }
}

impl Stated<'_> {
    /// Gives `pages` their entries in the page index. The chunk has `rows`.
    fn add_index(&self, pages: &mut [PageSummary], leaf: &Column, rows: u64) -> Result<()> {
        let (Some(offsets), Some(meta), 1..) = (self.offset_index()?, &self.chunk.meta_data, rows)
        else {
            return Ok(());
        };
        let places = offsets.pages(self.chunk.location()?.range, rows)?;
        let bytes = self.column_index_bytes()?;
        let bounds = bytes.as_deref().map(|bytes| -> Result<_> {
            Ok(parse_column_index(bytes)?.pages(&places, leaf.field.max_definition() > 0)?)
        });
        let bounds = bounds.transpose();
        for page in pages {
            if let Ok(at) = places.binary_search_by_key(&page.bytes.start, |it| it.bytes.start) {
                let bounds = bounds.iter().flatten().next().map(|bounds| &bounds[at]);
                page.rows.get_or_insert(places[at].rows.clone());
                page.index = Some(IndexEntry {
                    rows: places[at].rows.clone(),
                    only_nulls: bounds.is_some_and(|it| it.bounds.is_none()),
                    statistics: bounds.map(|it| Statistics::of(&indexed(it), leaf, meta)),
                });
            }
        }
        bounds.map(drop)
    }
}

impl PageSummary {
    /// Statistics need the page's column and chunk.
    pub(crate) fn read(
        page: &Page,
        stream: &mut PageStream,
        input: &mut Input,
        context: Option<(&Column, &ColumnMetaData)>,
        check_crc: bool,
    ) -> Result<Self> {
        let bytes = stream.header(page, input)?;
        let (header, _) = PageHeader::parse(&bytes)?;
        let (entries, encoding) = match page.layout.content {
            Content::Dictionary { values, encoding } => (values, Some(encoding)),
            Content::Data(data) => (data.entries, Some(data.encoding)),
            Content::Other => (0, None),
        };
        Ok(Self {
            number: page.position.number,
            bytes: page.position.offset..page.body().end,
            body: page.body().start,
            size: page.layout.len,
            kind: header.page_type.to_string(),
            encoding: encoding.map(|encoding| encoding.to_string()),
            entries,
            rows: None,
            crc: match page.layout.crc {
                None => Crc::Absent,
                Some(_) if !check_crc => Crc::Unchecked,
                Some(_) if page.layout.verify(&stream.stored(page, input)?).is_ok() => Crc::Valid,
                Some(_) => Crc::Wrong,
            },
            statistics: header_statistics(&header)
                .zip(context)
                .map(|(stated, (leaf, meta))| Statistics::of(&stated, leaf, meta)),
            index: None,
        })
    }
}

pub(crate) fn header_statistics<'a>(
    header: &PageHeader<'a>,
) -> Option<lamella_page_header::Statistics<'a>> {
    let v1 = header.data_page_header.and_then(|page| page.statistics);
    v1.or(header.data_page_header_v2.and_then(|page| page.statistics))
}
