//! One page's levels and values as they are stored, for tools that check or show them.

use arrow_buffer::Buffer;
use arrow_schema::DataType;
use bytemuck::{cast_slice, cast_slice_mut};
use bytes::Bytes;
use lamella_page_header::{DataLayout, Encoding, Framing};
use lamella_schema::{IntType, LogicalType, PhysicalType};

use super::data_page::{DataPage, STEP};
use super::stored_values::{Entries, StoredValues};
use crate::column::LeafColumn;
use crate::error::Result;
use crate::memory::Scratch;
use crate::values::{Decoder, Dictionary, Direct, Format, Heap};
use crate::{ErrorKind, Pool, Quirks};

/// About the most bytes of values in one step.
const STEP_BYTES: usize = 256 << 10;

/// Decodes one page, with no conversion to Arrow and no slots for nulls.
pub struct StoredPage {
    page: DataPage,
    column: LeafColumn,
    /// How many entries the indexes may refer to.
    dictionary: Option<usize>,
}

/// The memory that [`Entries`] borrow.
#[derive(Default)]
pub struct EntryBuffers {
    repetition: Scratch,
    definition: Scratch,
    values: Scratch,
    lengths: Scratch,
    heap: Vec<Buffer>,
}

impl StoredPage {
    /// Opens the decompressed `body` of a data page. Values must be UTF-8 if they are `text`.
    /// `dictionary` is the length of the chunk's, and `previous` what [`previous`](Self::previous)
    /// gave for the page before, if the writer carries prefixes from page to page.
    pub fn data(
        body: &Bytes,
        layout: &DataLayout,
        leaf: lamella_schema::Column<'_>,
        text: bool,
        dictionary: Option<usize>,
        quirks: Quirks,
        previous: Vec<u8>,
    ) -> Result<Self> {
        let column = stored_column(leaf, text)?;
        Ok(Self {
            page: DataPage::new(
                body.clone().into(),
                layout,
                &column,
                quirks,
                previous,
                &Pool::new(0),
            )?,
            column,
            dictionary,
        })
    }

    /// Opens the decompressed `body` of a dictionary page, as entries that have no levels.
    pub fn dictionary(
        body: &Bytes,
        entries: usize,
        encoding: Encoding,
        leaf: lamella_schema::Column<'_>,
        text: bool,
    ) -> Result<Self> {
        Dictionary::check_encoding(encoding, leaf.physical_type())?;
        let column =
            LeafColumn { max_definition: 0, max_repetition: 0, ..stored_column(leaf, text)? };
        let framing = Framing::V2 { repetition_len: 0, definition_len: 0, compressed: true };
        let layout = DataLayout { entries, encoding: Encoding::Plain, framing };
        let page = DataPage::new(
            body.clone().into(),
            &layout,
            &column,
            Quirks::default(),
            Vec::new(),
            &Pool::new(0),
        )?;
        Ok(Self { page, column, dictionary: None })
    }

    /// The next entries, at most `most` of them; `None` at the page's end.
    pub fn read<'a>(
        &'a mut self,
        most: usize,
        buffers: &'a mut EntryBuffers,
    ) -> Result<Option<Entries<'a>>> {
        let page = &mut self.page;
        let LeafColumn { format, max_definition, max_repetition, .. } = self.column;
        let len = page.step(&self.column, STEP_BYTES).min(most);
        if len == 0 {
            return Ok(None);
        }
        page.left -= len;
        let mut repetition: &mut [u8] = &mut [];
        let mut definition: &mut [u8] = &mut [];
        if max_repetition > 0 {
            repetition = buffers.repetition.room(len)?;
            page.repetition.read(repetition)?;
        }
        let constant = page.definition.take_constant(len)?;
        let all_present = constant == Some(max_definition);
        if !all_present {
            definition = buffers.definition.room(len)?;
            match constant {
                Some(level) => definition.fill(level),
                None => page.definition.read(definition)?,
            }
        }
        let count = if all_present { len } else { count_levels(definition, max_definition..=255) };

        let values = match &mut page.values {
            Decoder::Indexes(_) if count == 0 => StoredValues::Indexes(&[]),
            Decoder::Indexes(decoder) => {
                let indexes = cast_slice_mut(buffers.values.room(count * size_of::<u32>())?);
                decoder.read_indexes(self.dictionary.ok_or(ErrorKind::NoDictionary)?, indexes)?;
                StoredValues::Indexes(indexes)
            }
            Decoder::Direct(decoder) => {
                let mut heap = Heap::new(&Pool::new(0));
                let lengths = &mut buffers.lengths;
                let bytes =
                    decoder.take(count, &format, &mut heap, lengths, &mut buffers.values)?;
                buffers.heap = heap.finish().0;
                match format.has_views() {
                    true => {
                        StoredValues::Arrays { views: cast_slice(bytes), buffers: &buffers.heap }
                    }
                    false => StoredValues::Fixed { bytes, width: format.stored, len: count },
                }
            }
        };
        Ok(Some(Entries { len, repetition, definition, values }))
    }

    /// The last value read, where the next is built from it.
    pub fn previous(&self) -> Option<&[u8]> {
        self.page.values.previous()
    }

    /// Whether, with every entry read, there are values over and above any padding.
    pub fn has_spare_values(&mut self) -> bool {
        let is_boolean = self.column.format.physical == PhysicalType::Boolean;
        match &self.page.values {
            Decoder::Indexes(_) | Decoder::Direct(Direct::BooleanRuns(_)) => false,
            _ => {
                self.column.format.stored > 0
                    && self.page.values.skip(if is_boolean { 8 } else { 1 }).is_ok()
            }
        }
    }
}

/// How many of `levels` lie in `range`.
pub fn count_levels(levels: &[u8], range: std::ops::RangeInclusive<u8>) -> usize {
    let mut marks = lamella_kernels::Bitmap::with_capacity(levels.len().min(STEP));
    lamella_kernels::compare(levels, range, &mut marks);
    marks.bits().count_ones()
}

fn stored_column(leaf: lamella_schema::Column<'_>, text: bool) -> Result<LeafColumn> {
    // Any physical type can be read as Arrow's null type, which takes no conversion.
    let mut format = Format::new(leaf, &DataType::Null)?;
    // The page has to know an 8-bit integer, which one writer stores in a single byte.
    if let Some(LogicalType::Integer(IntType { bit_width: 8, .. })) = leaf.logical_type() {
        format.width = 1;
    }
    Ok(LeafColumn {
        number: leaf.index(),
        format: Format { text: text && format.has_views(), ..format },
        max_definition: leaf.max_definition(),
        max_repetition: leaf.max_repetition(),
        slot_definition: 0,
        keeps_levels: true,
        keeps_keys: true,
        is_ordered: false,
        most_distinct: None,
    })
}
