//! Finding a page and taking it apart.

use std::ops::Range;

use bytes::Bytes;
use lamella_column_reader::{EntryBuffers, Page};
use lamella_file_metadata::Codec;
use lamella_page_header::PageHeader;

use super::entries::{Detail, EntryLister};
use super::records::records;
use super::types::Anatomy;
use crate::column::LeafColumn;
use crate::decoder::ChunkDecoder;
use crate::model::pages::PageSummary;
use crate::model::thrift::ThriftNode;
use crate::pages::{Dictionary, data_layout};
use crate::{Inspector, Result};

/// The most entries in one [`Anatomy`].
pub const MOST_ENTRIES: usize = 1 << 20;

impl Inspector {
    /// One page, with the entries whose numbers are `wanted`, up to [`MOST_ENTRIES`] of them.
    pub fn anatomy(
        &self,
        row_group: usize,
        column: usize,
        page: u64,
        wanted: Range<usize>,
    ) -> Result<Anatomy> {
        self.dissect(row_group, column, page, wanted, Detail::WithText)
    }

    /// The [`body`](Anatomy::body) of one page alone, which takes no decoding.
    pub fn page_body(&self, row_group: usize, column: usize, page: u64) -> Result<Bytes> {
        let mut decoder = self.decoder(row_group, column)?;
        let page = decoder.seek(page)?;
        match decoder.open(&page) {
            Ok((body, _)) => Ok(body),
            Err(_) => Ok(decoder.walk.stream.stored(&page, &mut decoder.walk.input)?),
        }
    }

    pub(super) fn dissect(
        &self,
        row_group: usize,
        column: usize,
        page: u64,
        wanted: Range<usize>,
        detail: Detail,
    ) -> Result<Anatomy> {
        let leaf = self.column(column)?;
        let chunk = self.column_chunk(row_group, column)?;
        let mut decoder = self.decoder(row_group, column)?;
        let page = decoder.seek(page)?;

        let walk = &mut decoder.walk;
        let summary = PageSummary::in_chunk(&page, walk, &leaf, chunk.meta_data.as_ref(), true)?;
        let header = walk.stream.header(&page, &mut walk.input)?;
        let header = lamella_thrift_compact::describe::<PageHeader>(&header)
            .map_err(lamella_page_header::Error::from)?;
        let stored = walk.stream.stored(&page, &mut walk.input)?;
        let checksum_error = page.layout.verify(&stored).err();
        let mut anatomy = Anatomy {
            page: summary,
            header: ThriftNode::of_page_header(&header, page.position.offset, &leaf),
            compressed: false,
            dictionary_page: None,
            body: stored,
            parts: Vec::new(),
            entries: Vec::new(),
            records: Vec::new(),
            problems: checksum_error.iter().map(ToString::to_string).collect(),
        };

        let most = wanted.start.saturating_add(MOST_ENTRIES);
        let end = wanted.end.min(anatomy.page.entries).min(most);
        let wanted = wanted.start.min(end)..end;
        let decoded = anatomy.decode(&mut decoder, &page, &leaf, wanted, detail);
        let record_continues = decoded.unwrap_or_else(|error| {
            anatomy.problems.push(error.cause());
            false
        });
        if detail == Detail::WithText && data_layout(&page).is_some() {
            let schema = self.footer().schema();
            anatomy.records = records(schema, &leaf, &anatomy.entries, record_continues)?;
        }
        Ok(anatomy)
    }
}

impl Anatomy {
    /// Fills in the body, the entries and the parts, as far as `page` decodes. Returns whether the
    /// record of the last entry goes on after it.
    fn decode(
        &mut self,
        decoder: &mut ChunkDecoder,
        page: &Page,
        leaf: &LeafColumn,
        wanted: Range<usize>,
        detail: Detail,
    ) -> Result<bool> {
        let layout = data_layout(page);
        let mut dictionary = None;
        if layout.is_some_and(|layout| layout.encoding.has_indexes())
            && let Some(dictionary_page) = decoder.dictionary_page
        {
            self.dictionary_page = Some(dictionary_page.position.number);
            let (_, entries) = decoder.open(&dictionary_page)?;
            dictionary = Some(Dictionary::read(entries, &mut EntryBuffers::default())?);
        }
        let (body, entries) = decoder.open(page)?;
        self.body = body;
        self.compressed = page.codec != Codec::Uncompressed;

        let max_definition = if layout.is_some() { leaf.field.max_definition() } else { 0 };
        let mut lister = EntryLister::new(leaf, dictionary, max_definition, wanted, detail);
        let listed = lister.list(entries, &mut self.entries);
        let described = self.add_parts(layout, leaf.field, &lister);
        listed?;
        described?;
        Ok(lister.record_continues)
    }
}
