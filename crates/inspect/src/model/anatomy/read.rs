//! Finding a page and opening it.

use std::ops::Range;

use bytes::Bytes;
use lamella_column_reader::{EntryBuffers, Input, Page, StoredPage, Workspace};
use lamella_file_metadata::Codec;
use lamella_page_header::{Content, DataLayout, Encoding, PageHeader};

use super::entries::Lister;
use super::parts::describe;
use super::{Anatomy, MOST_ENTRIES};
use crate::chunk::{Dictionary, Walk, is_indexed};
use crate::column::Column;
use crate::model::records::records;
use crate::model::{PageSummary, ThriftNode};
use crate::{Error, Inspector, Result};

impl Inspector {
    /// One page, with the entries whose numbers are `wanted`, up to [`MOST_ENTRIES`] of them.
    pub fn anatomy(
        &self,
        row_group: usize,
        column: usize,
        page: u64,
        wanted: Range<usize>,
    ) -> Result<Anatomy> {
        self.dissected(row_group, column, page, wanted, true)
    }

    /// Text takes most of the time, so without `spelled` there is none, and no records.
    pub(super) fn dissected(
        &self,
        row_group: usize,
        column: usize,
        page: u64,
        wanted: Range<usize>,
        spelled: bool,
    ) -> Result<Anatomy> {
        let leaf = self.column(column)?;
        let chunk = self.column_chunk(row_group, column)?;
        let mut reader = PageReader {
            walk: Walk::new(self.file().chunk_of(row_group, column)?),
            input: self.file().chunk_input(),
            leaf: &leaf,
            dictionary: None,
            previous: Vec::new(),
            spelled,
        };
        reader.input.verify_checksums = false;
        let page = reader.seek(page)?;
        let stream = &mut reader.walk.stream;
        let input = &mut reader.input;
        let context = chunk.meta_data.as_ref().map(|meta| (&leaf, meta));
        let mut summary = PageSummary::read(&page, stream, input, context, true)?;
        if leaf.field.max_repetition() == 0 && matches!(page.layout.content, Content::Data(_)) {
            summary.rows = Some(reader.walk.entries - summary.entries as u64..reader.walk.entries);
        }
        let header = stream.header(&page, input)?;
        let header = lamella_thrift_compact::describe::<PageHeader>(&header)
            .map_err(lamella_page_header::Error::from)?;
        let body = stream.stored(&page, input)?;
        let mut anatomy = Anatomy {
            page: summary,
            header: ThriftNode::of(&header, None, page.position.offset, usize::MAX),
            compressed: false,
            problems: page.layout.verify(&body).err().iter().map(ToString::to_string).collect(),
            body,
            parts: Vec::new(),
            entries: Vec::new(),
            records: Vec::new(),
        };
        let end =
            wanted.end.min(anatomy.page.entries).min(wanted.start.saturating_add(MOST_ENTRIES));
        let continues = reader
            .dissect(&page, wanted.start.min(end)..end, &mut anatomy)
            .unwrap_or_else(|error| {
                anatomy.problems.push(error.cause());
                false
            });
        if spelled && matches!(page.layout.content, Content::Data(_)) {
            anatomy.records = records(self.footer().schema(), &leaf, &anatomy.entries, continues)?;
        }
        Ok(anatomy)
    }
}

struct PageReader<'a> {
    walk: Walk,
    input: Input,
    leaf: &'a Column<'a>,
    /// The dictionary page, once it has been passed.
    dictionary: Option<Page>,
    /// The last value of the page before, for a writer that builds on it.
    previous: Vec<u8>,
    spelled: bool,
}

impl PageReader<'_> {
    fn seek(&mut self, number: u64) -> Result<Page> {
        while let Some(page) = self.walk.next(&mut self.input)? {
            match page.layout.content {
                _ if page.position.number == number => return Ok(page),
                Content::Dictionary { .. } => self.dictionary = Some(page),
                Content::Data(DataLayout { encoding: Encoding::DeltaByteArray, .. })
                    if self.walk.stream.chunk().quirks.carries_delta_prefix =>
                {
                    let mut decoder = self.open(&page, None)?.1;
                    let mut buffers = EntryBuffers::default();
                    while decoder.read(usize::MAX, &mut buffers)?.is_some() {}
                    self.previous = decoder.previous().unwrap_or_default().into();
                }
                _ => {}
            }
        }
        Err(Error::NoSuch { what: "page", number, count: self.walk.stream.position().number })
    }

    fn open(&mut self, page: &Page, dictionary: Option<usize>) -> Result<(Bytes, StoredPage)> {
        let body = self.walk.stream.load(page, &mut self.input, &mut Workspace::default())?;
        let field = self.leaf.field;
        let previous = std::mem::take(&mut self.previous);
        let decoder = match page.layout.content {
            Content::Data(layout) => {
                let quirks = self.walk.stream.chunk().quirks;
                StoredPage::data(&body, &layout, field, false, dictionary, quirks, previous)
            }
            Content::Dictionary { values, encoding } => {
                StoredPage::dictionary(&body, values, encoding, field, false)
            }
            Content::Other => StoredPage::dictionary(&body, 0, Encoding::Plain, field, false),
        }?;
        Ok((body, decoder))
    }

    /// Fills in `anatomy`, and says whether the record of the last entry goes on after it.
    fn dissect(
        &mut self,
        page: &Page,
        wanted: Range<usize>,
        anatomy: &mut Anatomy,
    ) -> Result<bool> {
        let leaf = self.leaf;
        let mut buffers = EntryBuffers::default();
        let layout =
            if let Content::Data(layout) = page.layout.content { Some(layout) } else { None };
        let dictionary =
            match self.dictionary.filter(|_| layout.is_some_and(|it| is_indexed(it.encoding))) {
                Some(page) => Some(Dictionary::read(&mut self.open(&page, None)?.1, &mut buffers)?),
                None => None,
            };
        let (body, mut decoder) = self.open(page, dictionary.as_ref().map(|it| it.len))?;
        (anatomy.body, anatomy.compressed) = (body, page.codec != Codec::Uncompressed);

        let mut lister = Lister::new(leaf, dictionary, wanted, layout.is_some());
        lister.spelled = self.spelled;
        let listed = lister.list(&mut decoder, &mut buffers, &mut anatomy.entries);
        let described = describe(anatomy, layout, leaf, &lister);
        listed.and(described).map(|()| lister.continues)
    }
}
