//! One column, chunk after chunk.

mod end_chunk;
mod end_page;

use std::ops::Range;

use arrow_array::cast::AsArray;
use lamella_file_metadata::ColumnOrder;
use lamella_schema::{Column, LogicalType, PhysicalType};

use crate::choose::Plan;
use crate::chunk::PageSummary;
use crate::dictionary::Dictionary;
use crate::levels::Levels;
use crate::page::Pages;
use crate::statistics::{Extent, Order};
use crate::values::Values;
use crate::{Error, Leaf, Settings, Statistics, Workspace};

/// Encodes one column. It holds one open page, and the finished pages of one chunk.
///
/// After an error it is of no further use.
#[derive(Debug)]
pub struct ColumnWriter {
    settings: Settings,
    physical_type: PhysicalType,
    order: Order,
    is_geometry: bool,
    /// How many rows a chunk is likely to have.
    chunk_rows: usize,

    levels: Levels,
    values: Values,
    /// The [`Leaf::weight`] of the open page.
    weight: usize,
    /// The bytes of the strings that went straight to the dictionary.
    interned_bytes: usize,

    chunk: OpenChunk,
    dictionary_page: Pages,
    data_pages: Pages,
}

#[derive(Debug, Default)]
struct OpenChunk {
    plan: Option<Plan>,
    /// How many values the page had from which the plan was made.
    measured: usize,
    /// Kept to the end, even once pages stop using it.
    dictionary: Option<Dictionary>,
    pages: Vec<PageSummary>,
    /// Leading pages without values, and their levels. They wait for the plan, since Spark fails
    /// on lists whose dictionary starts after their first page.
    null_pages: Vec<(PageSummary, Vec<u8>)>,
    /// For the Bloom filter, of the values that are in no dictionary.
    hashes: Vec<u64>,
    extent: Extent,
}

impl ColumnWriter {
    /// A writer for `column`, in chunks of about `chunk_rows`.
    ///
    /// # Panics
    /// If the settings name an encoding that is not among the column's [`encodings`](crate::encodings).
    pub fn new(column: Column<'_>, settings: Settings, chunk_rows: usize) -> Self {
        let physical_type = column.physical_type();
        assert!(settings.encoding.is_none_or(|it| crate::encodings(physical_type).contains(&it)));
        let is_geometry = matches!(column.logical_type(), Some(LogicalType::Geometry(_)));
        Self {
            settings,
            physical_type,
            order: Order::of(column, settings.total_order),
            is_geometry: is_geometry && settings.statistics > Statistics::None,
            chunk_rows,
            levels: Levels::new(column.max_definition(), column.max_repetition()),
            values: Values::new(column),
            weight: 0,
            interned_bytes: 0,
            chunk: OpenChunk::default(),
            dictionary_page: Pages::default(),
            data_pages: Pages::default(),
        }
    }

    /// The order of the bounds that it writes.
    pub fn column_order(&self) -> ColumnOrder {
        self.order.into()
    }

    /// About how large the chunk would be if it ended now. What is not yet encoded counts in full.
    pub fn size(&self) -> usize {
        let dictionary = self.chunk.dictionary.as_ref().map_or(0, Dictionary::plain_bytes);
        let written = if self.chunk.pages.is_empty() { 0 } else { self.data_pages.bytes.len() };
        let waiting: usize = self.chunk.null_pages.iter().map(|(_, levels)| levels.len()).sum();
        written + waiting + dictionary + self.weight
    }

    /// Adds `rows` of `leaf`, which must have come from this column's field.
    pub fn write(
        &mut self,
        leaf: &Leaf,
        mut rows: Range<usize>,
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        while !rows.is_empty() {
            let room = self.settings.page_bytes.saturating_sub(self.weight);
            let most = rows.len().min(self.settings.page_rows.saturating_sub(self.levels.rows));
            // No row weighs less than a byte.
            let mut len = most.min(room).max(1);
            let mut weight = leaf.weight(rows.start..rows.start + len);
            while weight > room && len > 1 {
                len = ((len as u128 * room as u128 / weight as u128) as usize).max(1);
                weight = leaf.weight(rows.start..rows.start + len);
            }
            if weight <= room || self.levels.rows == 0 {
                i32::try_from(weight).map_err(|_| Error::RowTooLarge)?;
                self.append(leaf, rows.start..rows.start + len, workspace)?;
                self.weight += weight;
                rows.start += len;
            }
            if len < most || weight >= room || self.levels.rows >= self.settings.page_rows {
                self.end_page(false, workspace)?;
            }
        }
        Ok(())
    }

    fn append(
        &mut self,
        leaf: &Leaf,
        rows: Range<usize>,
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        self.adopt_categories(leaf, workspace);
        self.levels.append(leaf, rows.clone())?;
        let slots = leaf.slots(rows);
        let present = leaf.present(slots.clone());
        match self.chunk.live_dictionary().filter(|_| self.physical_type == PhysicalType::ByteArray)
        {
            Some(dictionary) => {
                self.interned_bytes +=
                    dictionary.intern_strings(&leaf.values, slots, present, workspace);
                Ok(())
            }
            None => self.values.append(&leaf.values, slots, present, workspace),
        }
    }

    /// Strings that come in a dictionary are stored in one, with its entries in their order.
    fn adopt_categories(&mut self, leaf: &Leaf, workspace: &mut Workspace) {
        let Some(entries) = leaf.values.as_any_dictionary_opt().map(|array| array.values()) else {
            return;
        };
        let limit = self.settings.dictionary_bytes;
        if self.chunk.plan.is_none()
            && self.values.as_slice().len() == 0
            && self.wants_dictionary() != Some(false)
            && Dictionary::could_adopt(entries, limit)
        {
            self.chunk.plan = Some(Plan::Dictionary { is_aligned: false });
            self.chunk.dictionary = Dictionary::new(self.physical_type);
        }
        if let Some(dictionary) = self.chunk.live_dictionary() {
            dictionary.adopt(entries, limit, workspace);
        }
    }

    fn wants_dictionary(&self) -> Option<bool> {
        match self.chunk.pages.is_empty() {
            true => self.settings.dictionary.or(self.settings.encoding.map(|_| false)),
            // A dictionary starts with the chunk or not at all.
            false => Some(false),
        }
    }
}

impl OpenChunk {
    /// The dictionary, while pages still use it.
    fn live_dictionary(&mut self) -> Option<&mut Dictionary> {
        self.dictionary.as_mut().filter(|_| matches!(self.plan, Some(Plan::Dictionary { .. })))
    }
}
