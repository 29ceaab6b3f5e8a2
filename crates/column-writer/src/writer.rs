//! One column, chunk after chunk.

use std::mem::take;
use std::ops::Range;

use arrow_array::cast::AsArray;
use lamella_file_metadata::ColumnOrder;
use lamella_schema::{Column, LogicalType, PhysicalType};

use crate::choose::{Plan, Trial};
use crate::chunk_encoding::ChunkEncoding;
use crate::dictionary::{Dictionary, DistinctBound};
use crate::error::Error;
use crate::leaves::Leaf;
use crate::open_chunk::OpenChunk;
use crate::open_page::OpenPage;
use crate::pages::DeferredPage;
use crate::settings::{Categories, Settings, Statistics, encodings};
use crate::statistics::{Bounds, BoundsRule};
use crate::summary::Chunk;
use crate::workspace::Workspace;

/// Until a chunk has ended, nothing says how long the file is. Many are short, so a dictionary must
/// pay off within this many pages.
const FIRST_CHUNK_PAGES: usize = 4;
/// A smaller dictionary is not tried again as it grows.
const LEAST_RETRIED_ENTRIES: usize = 4096;
/// The page on which a dictionary doubles is seldom a typical one, so one lost trial is not enough.
const LOST_TRIALS_TO_GIVE_UP: usize = 4;

/// Encodes one column. It holds one open page, and the finished pages of one chunk.
///
/// After an error it is of no further use.
#[derive(Debug)]
pub struct ColumnWriter {
    settings: Settings,
    physical_type: PhysicalType,
    bounds_rule: BoundsRule,
    /// How many rows a chunk is likely to have.
    chunk_rows: usize,
    is_first_chunk: bool,
    page: OpenPage,
    chunk: OpenChunk,
    encoding: ChunkEncoding,
    distinct: DistinctBound,
    /// That of the chunk which has ended and not yet been taken.
    bloom_filter: Option<Vec<u8>>,
}

impl ColumnWriter {
    /// A writer for `column`, in chunks of about `chunk_rows`.
    ///
    /// # Panics
    /// If the settings name an encoding that is not among the column's [`encodings`].
    pub fn new(column: Column<'_>, settings: Settings, chunk_rows: usize) -> Self {
        let physical_type = column.physical_type();
        assert!(settings.encoding.is_none_or(|asked| encodings(physical_type).contains(&asked)));
        let is_geometry = matches!(column.logical_type(), Some(LogicalType::Geometry(_)));
        Self {
            settings,
            physical_type,
            bounds_rule: BoundsRule::of(column, &settings),
            chunk_rows,
            is_first_chunk: true,
            page: OpenPage::new(column, &settings),
            chunk: OpenChunk::new(is_geometry && settings.statistics > Statistics::None),
            encoding: ChunkEncoding::default(),
            distinct: DistinctBound::default(),
            bloom_filter: None,
        }
    }

    /// The order of the bounds that it writes.
    pub fn column_order(&self) -> ColumnOrder {
        self.bounds_rule.column_order()
    }

    /// About how much its rows have added to the chunk. What is not yet encoded counts in full.
    ///
    /// Categories that every chunk repeats are left out, since a smaller chunk would have them too.
    pub fn size(&self) -> usize {
        let dictionary = self.encoding.dictionary.as_ref().map_or(0, Dictionary::plain_bytes);
        self.chunk.size() + self.page.weight + dictionary - self.encoding.category_bytes
    }

    /// About how many bytes it holds for the open chunk.
    pub fn bytes_held(&self) -> usize {
        self.size() + self.encoding.category_bytes + self.chunk.hash_bytes()
    }

    /// Those of the [`bytes_held`](Self::bytes_held) that will go to the file as they are.
    pub fn bytes_ready(&self) -> usize {
        self.chunk.stored_bytes()
    }

    /// Adds `rows` of `leaf`, which must have come from this column's field.
    pub fn write(
        &mut self,
        leaf: &Leaf,
        mut rows: Range<usize>,
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        while !rows.is_empty() {
            let spare_bytes = self.settings.page_bytes.saturating_sub(self.page.weight);
            let spare_rows = self.settings.page_rows.saturating_sub(self.page.levels.rows);
            let offered = rows.len().min(spare_rows);
            let (count, weight) =
                rows_that_fit(leaf, rows.start..rows.start + offered, spare_bytes);
            // A row that is larger than a page gets one to itself.
            if weight <= spare_bytes || self.page.levels.rows == 0 {
                i32::try_from(weight).map_err(|_| Error::RowTooLarge)?;
                self.append(leaf, rows.start..rows.start + count, workspace)?;
                self.page.weight += weight;
                rows.start += count;
            }
            // Among values of very different sizes, fewer rows may have been taken than would fit.
            let is_nearly_full = self.page.weight >= self.settings.page_bytes / 8 * 7;
            if (count < offered && is_nearly_full) || count >= spare_rows || weight >= spare_bytes {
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
        let is_undecided = self.encoding.plan.is_none() && self.page.values.as_slice().len() == 0;
        if self.physical_type == PhysicalType::ByteArray
            && is_undecided
            && self.wants_dictionary() != Some(false)
        {
            self.encoding.start_early(leaf, rows.start, &self.settings);
        }
        if self.settings.categories != Categories::None {
            self.encoding.adopt_categories(leaf, rows.clone(), self.chunk_rows, &self.settings);
            let entries = leaf.values.as_any_dictionary_opt().map(|array| array.values());
            self.distinct.add(leaf.slots(rows.clone()).len(), entries);
        }
        self.page.append(leaf, rows, self.encoding.live_dictionary(), workspace)
    }

    /// `None` leaves it to a trial.
    fn wants_dictionary(&self) -> Option<bool> {
        // A dictionary starts with the chunk or not at all.
        if self.chunk.has_pages() {
            return Some(false);
        }
        match self.settings.dictionary {
            None if self.settings.encoding.is_some() => Some(false),
            asked => asked,
        }
    }

    fn end_page(&mut self, is_last: bool, workspace: &mut Workspace) -> Result<(), Error> {
        let old_entries = self.encoding.live_dictionary().map_or(0, |dictionary| dictionary.len());
        let statistics = self.page.measure(self.bounds_rule, self.encoding.live_dictionary());
        let is_outgrown = !is_last && self.is_dictionary_outgrown(old_entries, workspace)?;
        if self.encoding.live_dictionary().is_none() {
            self.plan(is_last, statistics.bounds.as_ref(), workspace)?;
        }
        let has_dictionary = self.encoding.live_dictionary().is_some();
        let is_undecided = self.encoding.plan.is_none() && !self.chunk.has_pages() && !is_last;
        if !is_undecided {
            self.chunk.release_null_pages(has_dictionary, &self.settings, workspace)?;
        }
        if !has_dictionary {
            self.chunk.note_values(self.page.values.as_slice().iter(), &self.settings);
        }

        let source = self.encoding.value_source();
        let summary = self.page.encode(source, statistics, &self.settings, &mut workspace.body);
        self.page.clear();
        self.encoding.after_page(summary.string_bytes, &self.settings);
        if is_outgrown {
            self.encoding.plan = None;
        }
        if is_undecided {
            self.chunk.hold_null_page(summary, &workspace.body.bytes);
            return Ok(());
        }
        self.chunk.push_page(summary, &self.settings, workspace)
    }

    /// Makes a plan from the open page, if there is none or it came from far fewer values.
    fn plan(
        &mut self,
        is_last: bool,
        bounds: Option<&Bounds>,
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        let values = self.page.values.as_slice();
        let len = values.len();
        let has_sound_plan = self.encoding.plan.is_some() && len <= 4 * self.encoding.measured;
        if len == 0 || has_sound_plan {
            return Ok(());
        }
        let levels = &self.page.levels;
        let most_pages = match self.is_first_chunk {
            _ if is_last => 1,
            true => FIRST_CHUNK_PAGES,
            false => 1024,
        };
        let pages = (self.chunk_rows / levels.rows).clamp(1, most_pages);
        // A few values among nulls say little, and a dictionary can be given up but not taken up.
        let is_sparse = !is_last && len < 256.min(levels.entries() / 16);
        let wants_dictionary = self.wants_dictionary().or(is_sparse.then_some(true));

        let trial = Trial::new(values, self.physical_type, len * pages, &self.settings, workspace);
        let (plan, dictionary) = trial.choose(wants_dictionary, bounds)?;
        self.encoding.plan = Some(plan);
        self.encoding.measured = len;
        if let Some(dictionary) = dictionary {
            self.encoding.tried_entries = dictionary.len();
            self.encoding.dictionary = Some(dictionary);
        }
        Ok(())
    }

    /// Tries a dictionary of numbers again each time that it has doubled, since its indexes get wider
    /// and compress less. It had `old_entries` before the open page.
    fn is_dictionary_outgrown(
        &mut self,
        old_entries: usize,
        workspace: &mut Workspace,
    ) -> Result<bool, Error> {
        let values = self.page.values.as_slice();
        let ChunkEncoding { plan, dictionary, tried_entries, lost_trials, .. } = &mut self.encoding;
        let (Some(Plan::Dictionary { is_aligned }), Some(dictionary)) = (*plan, dictionary) else {
            return Ok(false);
        };
        let is_due = dictionary.len() >= LEAST_RETRIED_ENTRIES.max(2 * *tried_entries);
        if !is_due || values.len() == 0 || self.settings.dictionary.is_some() {
            return Ok(false);
        }
        let trial =
            Trial::new(values, self.physical_type, self.chunk_rows, &self.settings, workspace);
        if trial.has_outgrown(dictionary, is_aligned, dictionary.len() - old_entries)? {
            *lost_trials += 1;
        } else {
            *lost_trials = 0;
            *tried_entries = dictionary.len();
        }
        Ok(*lost_trials == LOST_TRIALS_TO_GIVE_UP)
    }

    /// Sets aside, uncompressed, the pages that [`write`](Self::write) finishes from now on. This
    /// lets several threads work on one column, and changes no byte of the chunk.
    ///
    /// Each of the [`deferred_pages`](Self::deferred_pages) must be compressed, and then
    /// [`stop_deferring`](Self::stop_deferring) called, before anything but `write` is.
    pub fn start_deferring(&mut self) {
        self.chunk.start_deferring(&self.settings);
    }

    /// What the pages that have been set aside add to [`size`](Self::size). It is an upper bound.
    pub fn deferred_bytes(&self) -> usize {
        self.chunk.deferred_bytes()
    }

    /// The pages that have been set aside.
    pub fn deferred_pages(&mut self) -> impl Iterator<Item = &mut DeferredPage> {
        self.chunk.deferred_pages()
    }

    /// Adds the pages that were set aside to the chunk.
    pub fn stop_deferring(&mut self, workspace: &mut Workspace) -> Result<(), Error> {
        self.chunk.stop_deferring(&self.settings, workspace)
    }

    /// Encodes what is left of the chunk. This is the slow half of ending it, which different
    /// columns can do at once. [`take_chunk`](Self::take_chunk) must follow.
    pub fn end_chunk(&mut self, workspace: &mut Workspace) -> Result<(), Error> {
        if self.page.levels.rows > 0 {
            self.end_page(true, workspace)?;
        }
        let has_dictionary = self.encoding.live_dictionary().is_some();
        self.chunk.release_null_pages(has_dictionary, &self.settings, workspace)?;
        self.chunk.set_dictionary(self.encoding.dictionary.as_ref(), &self.settings, workspace)?;
        self.bloom_filter = self.chunk.take_bloom_filter(&self.settings);
        Ok(())
    }

    /// Hands over the chunk that has ended, and starts the next.
    pub fn take_chunk(&mut self) -> Chunk<'_> {
        let entries = take(&mut self.encoding).dictionary.map_or(0, |dictionary| dictionary.len());
        let mut most_distinct = entries + self.chunk.direct_values();
        if self.settings.categories != Categories::None {
            most_distinct = most_distinct.min(take(&mut self.distinct).most);
        }
        if self.chunk.has_pages() {
            self.chunk_rows = self.chunk.rows();
            self.is_first_chunk = false;
        }
        Chunk {
            bloom_filter: self.bloom_filter.take(),
            most_distinct,
            ..self.chunk.take(&self.settings, self.bounds_rule)
        }
    }
}

/// How many of `rows`, from the first, weigh at most `room`, and their weight. It is at least one.
fn rows_that_fit(leaf: &Leaf, rows: Range<usize>, room: usize) -> (usize, usize) {
    // No row weighs less than a byte.
    let most = rows.len().min(room).max(1);
    // A few rows give the scale first, so that a page of long values does not weigh a whole batch.
    let probed = most.min(64);
    let probed_weight = leaf.weight(rows.start..rows.start + probed).max(1);
    let mut count = most.min((4 * probed).saturating_mul(room) / probed_weight).max(1);
    let mut weight = leaf.weight(rows.start..rows.start + count);
    if weight <= room && count < most {
        count = most;
        weight = leaf.weight(rows.start..rows.start + count);
    }
    while weight > room && count > 1 {
        let in_proportion = (count as u128 * room as u128 / weight as u128) as usize;
        // One vast row would otherwise leave hardly any of the small ones before it.
        count = in_proportion.max(count / 2);
        weight = leaf.weight(rows.start..rows.start + count);
    }
    (count, weight)
}
