//! Whether a page could belong to a column.

use std::collections::HashMap;
use std::hash::Hash;

use bytes::Bytes;
use lamella_column_reader::{
    EntryBuffers, Page, Quirks, StoredChunk, StoredValues, Workspace, count_levels,
};
use lamella_file_metadata::Codec;
use lamella_page_header::Content;
use lamella_schema::Column;

use super::walk::LoosePages;
use crate::{Inspector, Result};

/// What a page is, taken as one of some column.
#[derive(Clone, Copy)]
pub(super) enum Fit {
    /// It does not decode as that, to its last value and no further.
    No,
    /// Its body is damaged, so only its header can be gone by.
    Unreadable,
    Yes {
        /// How many rows begin in it.
        rows: u64,
        starts_inside_row: bool,
        /// The least length of a dictionary that has all its indexes.
        dictionary_needed: usize,
    },
}

/// All that decides how a column's pages decode. Columns of one kind cannot be told apart.
struct ColumnKind<'a> {
    column: Column<'a>,
    is_text: bool,
    codec: Codec,
}

/// Tries pages as pages of columns, and remembers the outcome.
pub(super) struct Fitter<'a> {
    pub loose: LoosePages,
    kinds: Vec<ColumnKind<'a>>,
    /// For each column, its position among the `kinds`.
    kind_of_column: Vec<usize>,
    /// Whether the writer leaves spare bytes after its values, which then say nothing of their type.
    is_padded: bool,
    /// By the positions of the page and of the kind.
    known: HashMap<(usize, usize), Fit>,
    workspace: Workspace,
    buffers: EntryBuffers,
}

impl<'a> Fitter<'a> {
    /// `sample` is a row group of `like` that has rows.
    pub fn new(
        loose: LoosePages,
        like: &'a Inspector,
        sample: usize,
        codecs: &[Codec],
    ) -> Result<Self> {
        let mut kinds = Vec::new();
        let mut kind_of_column = Vec::new();
        let mut positions = HashMap::new();
        for (number, &codec) in codecs.iter().enumerate() {
            let leaf = like.column(number)?;
            let kind = ColumnKind { column: leaf.field, is_text: leaf.is_text(), codec };
            let position = *positions.entry(kind.identity()).or_insert(kinds.len());
            if position == kinds.len() {
                kinds.push(kind);
            }
            kind_of_column.push(position);
        }
        Ok(Self {
            loose,
            is_padded: kinds.iter().any(|kind| kind.is_padded(like, sample).unwrap_or(false)),
            kinds,
            kind_of_column,
            known: HashMap::new(),
            workspace: Workspace::default(),
            buffers: EntryBuffers::default(),
        })
    }

    pub fn columns(&self) -> usize {
        self.kind_of_column.len()
    }

    pub fn is_flat(&self, column: usize) -> bool {
        self.kinds[self.kind_of_column[column]].column.max_repetition() == 0
    }

    /// What the page at this `position` is, taken as one of `column`.
    pub fn fit(&mut self, position: usize, column: usize) -> Fit {
        let kind = self.kind_of_column[column];
        if let Some(&fit) = self.known.get(&(position, kind)) {
            return fit;
        }
        let fit = self.decode(self.loose.pages[position], kind).unwrap_or(Fit::No);
        self.known.insert((position, kind), fit);
        fit
    }

    fn decode(&mut self, page: Page, kind: usize) -> Result<Fit> {
        let codec = self.kinds[kind].codec;
        let Some(body) = self.decompress(page, codec) else {
            // A body that another column's codec can decompress is sound, and is not this column's.
            let mut others: Vec<_> = self.kinds.iter().map(|kind| kind.codec).collect();
            others.retain(|&other| other != codec);
            others.dedup();
            let is_sound = others.into_iter().any(|other| self.decompress(page, other).is_some());
            return Ok(if is_sound { Fit::No } else { Fit::Unreadable });
        };
        let (fit, has_spare_values) = self.kinds[kind].read(&page, &body, &mut self.buffers)?;
        Ok(if has_spare_values && !self.is_padded { Fit::No } else { fit })
    }

    /// The body of `page`, if `codec` gives it the length that its header states.
    fn decompress(&mut self, page: Page, codec: Codec) -> Option<Bytes> {
        let LoosePages { stream, input, .. } = &mut self.loose;
        let is_compressed =
            page.layout.is_compressed() || stream.chunk().quirks.compresses_every_v2_page;
        let codec = if is_compressed { codec } else { Codec::Uncompressed };
        let body = stream.load(&Page { codec, ..page }, input, &mut self.workspace).ok()?;
        (body.len() == page.layout.len).then_some(body)
    }
}

impl ColumnKind<'_> {
    fn identity(&self) -> impl Eq + Hash + use<> {
        let column = self.column;
        let values = (i32::from(column.physical_type()), column.type_length(), self.is_text);
        (values, column.max_definition(), column.max_repetition(), self.codec.id())
    }

    /// What `page` is, and whether it has values to spare.
    fn read(&self, page: &Page, body: &Bytes, buffers: &mut EntryBuffers) -> Result<(Fit, bool)> {
        if matches!(page.layout.content, Content::Other) {
            return Ok((Fit::No, false));
        }
        // Only a page that is sound by the specification may settle whose it is: no quirks.
        let mut chunk = StoredChunk::new(self.column, self.is_text, Quirks::default());
        chunk.dictionary_len = Some(usize::MAX);
        let decoder = chunk.open(page.layout.content, body)?;
        let mut rows = 0;
        let mut first_level = None;
        let mut dictionary_needed = 0;
        while let Some(entries) = decoder.read(usize::MAX, buffers)? {
            first_level = first_level.or(entries.repetition.first().copied());
            rows += (entries.len - count_levels(entries.repetition, 1..=u8::MAX)) as u64;
            if let StoredValues::Indexes(indexes @ [_, ..]) = entries.values {
                let largest = lamella_kernels::max(indexes) as usize;
                dictionary_needed = dictionary_needed.max(largest + 1);
            }
        }
        let starts_inside_row = first_level.is_some_and(|level| level > 0);
        let fit = Fit::Yes { rows, starts_inside_row, dictionary_needed };
        Ok((fit, decoder.has_spare_values()))
    }

    /// Whether the first pages of this column in `row_group` of `like` have values to spare.
    fn is_padded(&self, like: &Inspector, row_group: usize) -> Result<bool> {
        let mut walk = like.walk(row_group, self.column.index())?;
        let mut is_padded = false;
        while let Some(page) = walk.next_page()?.filter(|page| page.position.number < 2) {
            let body = walk.stream.load(&page, &mut walk.input, &mut Workspace::default())?;
            let (_, has_spare_values) = self.read(&page, &body, &mut EntryBuffers::default())?;
            is_padded |= has_spare_values;
        }
        Ok(is_padded)
    }
}
