//! One column, chunk after chunk.

use std::mem::take;
use std::ops::Range;

use arrow_array::cast::AsArray;
use lamella_bloom_filter::{BloomFilter, hash};
use lamella_file_metadata::ColumnOrder;
use lamella_page_header::{DictionaryPageHeader, Encoding, PageHeader, PageType};
use lamella_schema::{Column, LogicalType, PhysicalType};

use crate::choose::{Plan, Trial};
use crate::chunk::PageSummary;
use crate::dictionary::Dictionary;
use crate::levels::Levels;
use crate::page::Pages;
use crate::statistics::{Bounds, Extent, Order};
use crate::values::Values;
use crate::{Chunk, ChunkSummary, Error, Leaf, Settings, Statistics, Workspace};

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

    fn end_page(&mut self, is_last: bool, workspace: &mut Workspace) -> Result<(), Error> {
        let staged = self.values.as_slice();
        let wants_bounds = self.settings.statistics > Statistics::None;
        let (mut bounds, nans) = if wants_bounds { self.order.bounds(staged) } else { (None, 0) };
        let mut string_bytes = staged.plain_bytes().saturating_sub(4 * staged.len());
        match self.chunk.live_dictionary() {
            Some(dictionary) if self.physical_type == PhysicalType::ByteArray => {
                bounds = self.order.between(wants_bounds.then(|| dictionary.extremes()).flatten());
                string_bytes = take(&mut self.interned_bytes);
            }
            Some(dictionary) => dictionary.intern(staged, bounds.as_ref()),
            None => self.plan(is_last, bounds.as_ref(), workspace)?,
        }

        let is_undecided = self.chunk.plan.is_none() && self.chunk.pages.is_empty() && !is_last;
        if !is_undecided {
            self.release_null_pages(workspace)?;
        }
        let (values, encoding, level_ends) = self.encode_page(workspace);
        let page = PageSummary {
            version: self.settings.page_version,
            encoding,
            level_ends,
            bytes: 0,
            rows: self.levels.rows,
            entries: self.levels.entries(),
            values,
            nans,
            string_bytes,
            bounds,
            histograms: self.levels.histograms(values),
        };
        if is_undecided {
            self.chunk.null_pages.push((page, workspace.body.bytes.clone()));
        } else {
            self.push_page(page, workspace)?;
        }

        let limit = self.settings.dictionary_bytes;
        if self.chunk.live_dictionary().is_some_and(|dictionary| dictionary.plain_bytes() > limit) {
            self.chunk.plan = None;
        }
        self.levels.clear();
        self.values.clear();
        self.weight = 0;
        Ok(())
    }

    fn release_null_pages(&mut self, workspace: &mut Workspace) -> Result<(), Error> {
        for (mut page, levels) in take(&mut self.chunk.null_pages) {
            let body = &mut workspace.body.clear().bytes;
            body.extend(levels);
            if self.chunk.live_dictionary().is_some() {
                page.encoding = Encoding::RleDictionary;
                lamella_dictionary::encode(&[], body);
            }
            self.push_page(page, workspace)?;
        }
        Ok(())
    }

    fn push_page(&mut self, mut page: PageSummary, workspace: &mut Workspace) -> Result<(), Error> {
        if self.chunk.pages.is_empty() {
            self.data_pages.clear();
        }
        page.bytes = self.data_pages.push(page.header(), &self.settings, workspace)?;
        self.chunk.pages.push(page);
        Ok(())
    }

    /// Makes a plan if there is none, or if it came from a page with far fewer values.
    fn plan(
        &mut self,
        is_last: bool,
        bounds: Option<&Bounds>,
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        let values = self.values.as_slice();
        let len = values.len();
        if len == 0 || self.chunk.plan.is_some() && len <= 4 * self.chunk.measured {
            return Ok(());
        }
        let pages = if is_last { 1 } else { (self.chunk_rows / self.levels.rows).clamp(1, 1024) };
        let trial = Trial::new(values, self.physical_type, len * pages, &self.settings, workspace);
        // A few values among nulls say little, and a dictionary can be given up but not taken up.
        let is_sparse = !is_last && len < 256.min(self.levels.entries() / 16);
        let wants_dictionary = self.wants_dictionary().or(is_sparse.then_some(true));
        let (plan, dictionary) = trial.choose(wants_dictionary, bounds)?;
        (self.chunk.plan, self.chunk.measured) = (Some(plan), len);
        self.chunk.dictionary = dictionary.or(self.chunk.dictionary.take());
        Ok(())
    }

    /// Leaves the open page's body in `workspace`. Returns its number of values, their encoding,
    /// and where each kind of level ends.
    fn encode_page(&mut self, workspace: &mut Workspace) -> (usize, Encoding, [usize; 2]) {
        let (staged, body) = (self.values.as_slice(), workspace.body.clear());
        let len = self.chunk.live_dictionary().map_or(staged.len(), |it| it.indexes.len());
        let level_ends = self.levels.encode(len, self.settings.page_version, &mut body.bytes);
        body.cuts.extend(level_ends);
        let encoding = match (self.chunk.plan, &mut self.chunk.dictionary) {
            (Some(Plan::Dictionary { is_aligned }), Some(dictionary)) => {
                let width = Plan::index_width(dictionary.width(), is_aligned);
                lamella_dictionary::encode_at(&dictionary.indexes, width, &mut body.bytes);
                dictionary.indexes.clear();
                return (len, Encoding::RleDictionary, level_ends);
            }
            (Some(Plan::Direct(encoding)), _) if len > 0 => encoding,
            // No values in PLAIN are no bytes, which leaves readers nothing to disagree on.
            _ => Encoding::Plain,
        };
        staged.encode(encoding, body);
        if self.settings.bloom_filter.is_some() {
            self.chunk.hashes.extend(staged.iter().map(hash));
        }
        if self.is_geometry {
            staged.iter().for_each(|wkb| self.chunk.extent.add(wkb));
        }
        (len, encoding, level_ends)
    }

    /// Encodes what is left of a chunk with rows. This is the slow half of ending it, which different
    /// columns can do at once. [`take_chunk`](Self::take_chunk) must follow.
    pub fn end_chunk(&mut self, workspace: &mut Workspace) -> Result<(), Error> {
        if self.levels.rows > 0 {
            self.end_page(true, workspace)?;
        }
        self.release_null_pages(workspace)?;
        self.dictionary_page.clear();
        let Some(dictionary) = &self.chunk.dictionary else { return Ok(()) };
        let entries = (0..dictionary.len()).map(|index| dictionary.entry(index));
        if self.settings.bloom_filter.is_some() {
            self.chunk.hashes.extend(entries.clone().map(hash));
        }
        if self.is_geometry {
            entries.for_each(|wkb| self.chunk.extent.add(wkb));
        }
        dictionary.encode_entries(dictionary.len(), workspace.body.clear());
        let num_values = dictionary.len() as i32;
        let header = PageHeader {
            page_type: PageType::DictionaryPage,
            dictionary_page_header: Some(DictionaryPageHeader {
                num_values,
                encoding: Encoding::Plain,
                is_sorted: None,
            }),
            ..PageHeader::default()
        };
        self.dictionary_page.push(header, &self.settings, workspace).map(drop)
    }

    /// Hands over the chunk that has ended, and starts the next.
    pub fn take_chunk(&mut self) -> Chunk<'_> {
        let OpenChunk { pages, hashes, extent, .. } = take(&mut self.chunk);
        self.chunk_rows = pages.iter().map(|page| page.rows).sum();
        let summary = ChunkSummary {
            codec: self.settings.compression.codec(),
            order: self.order,
            statistics: self.settings.statistics,
            dictionary_bytes: self.dictionary_page.bytes.len(),
            uncompressed_bytes: self.dictionary_page.uncompressed + self.data_pages.uncompressed,
            pages,
            geospatial: self.is_geometry.then(|| extent.statistics().map(Box::new)).flatten(),
        };
        Chunk {
            dictionary_page: &self.dictionary_page.bytes,
            data_pages: &self.data_pages.bytes,
            bloom_filter: self.settings.bloom_filter.map(|rate| bloom_filter(&hashes, rate)),
            summary,
        }
    }
}

impl OpenChunk {
    /// The dictionary, while pages still use it.
    fn live_dictionary(&mut self) -> Option<&mut Dictionary> {
        self.dictionary.as_mut().filter(|_| matches!(self.plan, Some(Plan::Dictionary { .. })))
    }
}

/// Sized as if all were distinct, then shrunk to fit those that are.
fn bloom_filter(hashes: &[u64], rate: f64) -> Vec<u8> {
    let (mut filter, mut bytes) = (BloomFilter::new(hashes.len() as u64, rate), Vec::new());
    hashes.iter().for_each(|&hash| filter.insert_hash(hash));
    filter.shrink_to(rate);
    filter.write(&mut bytes);
    bytes
}
