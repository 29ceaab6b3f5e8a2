//! Whether a page could belong to a column.

use std::collections::HashMap;

use bytes::Bytes;
use lamella_column_reader::{
    EntryBuffers, Page, Quirks, StoredPage, StoredValues, Workspace, count_levels,
};
use lamella_file_metadata::Codec;
use lamella_page_header::Content;
use lamella_schema::Column;

use super::walk::Walked;
use crate::chunk::Walk;
use crate::{Inspector, Result};

/// What a page is, taken as one of some column.
#[derive(Clone, Copy)]
pub(super) enum Fit {
    /// It does not decode as that, to its last value and no further.
    No,
    /// Its body is damaged, so only its header can be gone by.
    Unreadable,
    Yes {
        rows: u64,
        starts_inside_row: bool,
        /// The least length of a dictionary that has all its indexes.
        dictionary: usize,
    },
}

/// All that decides how a column's pages decode.
struct Kind<'a> {
    column: Column<'a>,
    is_text: bool,
    codec: Codec,
}

pub(super) struct Fitter<'a> {
    pub walked: Walked,
    kinds: Vec<Kind<'a>>,
    /// The kind of each column.
    columns: Vec<usize>,
    /// Whether the writer leaves spare bytes after its values, which then say nothing of their type.
    is_padded: bool,
    known: HashMap<(usize, usize), Fit>,
    workspace: Workspace,
    buffers: EntryBuffers,
}

impl<'a> Fitter<'a> {
    /// `sample` is a row group of `like` that has rows.
    pub fn new(
        walked: Walked,
        like: &'a Inspector,
        sample: usize,
        codecs: &[Codec],
    ) -> Result<Self> {
        let mut kinds = Vec::new();
        let mut columns = Vec::new();
        let mut numbers = HashMap::new();
        for (number, &codec) in codecs.iter().enumerate() {
            let leaf = like.column(number)?;
            let column = leaf.field;
            let is_text = leaf.is_text();
            let storage =
                (i32::from(column.physical_type()), column.type_length(), is_text, codec.id());
            columns.push(
                *numbers
                    .entry((storage, column.max_definition(), column.max_repetition()))
                    .or_insert_with(|| {
                        kinds.push(Kind { column, is_text, codec });
                        kinds.len() - 1
                    }),
            );
        }
        let (workspace, buffers) = Default::default();
        let is_padded = kinds.iter().any(|kind| kind.is_padded(like, sample).unwrap_or(false));
        Ok(Self { walked, kinds, columns, is_padded, known: HashMap::new(), workspace, buffers })
    }

    pub fn columns(&self) -> usize {
        self.columns.len()
    }

    pub fn is_flat(&self, column: usize) -> bool {
        self.kinds[self.columns[column]].column.max_repetition() == 0
    }

    pub fn fit(&mut self, page: usize, column: usize) -> Fit {
        let key = (page, self.columns[column]);
        self.known.get(&key).copied().unwrap_or_else(|| {
            let fit = self.decode(self.walked.pages[page], key.1).unwrap_or(Fit::No);
            *self.known.entry(key).or_insert(fit)
        })
    }

    fn decode(&mut self, page: Page, kind: usize) -> Result<Fit> {
        let codec = self.kinds[kind].codec;
        let Walked { stream, input, .. } = &mut self.walked;
        let is_packed =
            page.layout.is_compressed() || stream.chunk().quirks.compresses_every_v2_page;
        let mut load = |codec| {
            let codec = if is_packed { codec } else { Codec::Uncompressed };
            let body = stream.load(&Page { codec, ..page }, input, &mut self.workspace);
            body.ok().filter(|body| body.len() == page.layout.len)
        };
        let Some(body) = load(codec) else {
            let mut others: Vec<_> =
                self.kinds.iter().map(|kind| kind.codec).filter(|&it| it != codec).collect();
            others.dedup();
            return Ok(if others.into_iter().any(|it| load(it).is_some()) {
                Fit::No
            } else {
                Fit::Unreadable
            });
        };
        let (fit, has_spare) = self.kinds[kind].read(&page, &body, &mut self.buffers)?;
        Ok(if has_spare && !self.is_padded { Fit::No } else { fit })
    }
}

impl Kind<'_> {
    /// What `page` is, and whether it has values to spare.
    fn read(&self, page: &Page, body: &Bytes, buffers: &mut EntryBuffers) -> Result<(Fit, bool)> {
        let Self { column, is_text, .. } = *self;
        let mut decoder = match page.layout.content {
            Content::Dictionary { values, encoding } => {
                StoredPage::dictionary(body, values, encoding, column, is_text)?
            }
            Content::Data(layout) => {
                // Only a page that is sound by the specification may settle whose it is.
                let entries = Some(usize::MAX);
                let quirks = Quirks::default();
                StoredPage::data(body, &layout, column, is_text, entries, quirks, Vec::new())?
            }
            Content::Other => return Ok((Fit::No, false)),
        };
        let mut rows = 0;
        let mut inside = None;
        let mut dictionary = 0;
        while let Some(entries) = decoder.read(usize::MAX, buffers)? {
            inside.get_or_insert(entries.repetition.first().is_some_and(|&level| level > 0));
            rows += (entries.len - count_levels(entries.repetition, 1..=u8::MAX)) as u64;
            if let StoredValues::Indexes(indexes @ [_, ..]) = entries.values {
                dictionary = dictionary.max(lamella_kernels::max(indexes) as usize + 1);
            }
        }
        let fit = Fit::Yes { rows, starts_inside_row: inside == Some(true), dictionary };
        Ok((fit, decoder.has_spare_values()))
    }

    /// Whether the first pages of this column in `row_group` of `like` have values to spare.
    fn is_padded(&self, like: &Inspector, row_group: usize) -> Result<bool> {
        let mut walk = Walk::new(like.file().chunk_of(row_group, self.column.index())?);
        let mut input = like.file().chunk_input();
        let mut is_padded = false;
        while let Some(page) = walk.next(&mut input)?.filter(|page| page.position.number < 2) {
            let body = walk.stream.load(&page, &mut input, &mut Workspace::default())?;
            is_padded |= self.read(&page, &body, &mut EntryBuffers::default())?.1;
        }
        Ok(is_padded)
    }
}
