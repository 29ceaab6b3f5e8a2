//! The rows that have not yet become a page.

use std::ops::Range;

use lamella_page_header::Encoding;
use lamella_plain::byte_array::PREFIX;
use lamella_schema::{Column, PhysicalType};

use crate::choose::Plan;
use crate::dictionary::Dictionary;
use crate::error::Error;
use crate::leaves::Leaf;
use crate::levels::PageLevels;
use crate::settings::Settings;
use crate::statistics::{BoundsRule, PageStatistics};
use crate::strings::Strings;
use crate::summary::PageSummary;
use crate::values::{StagedValues, encode};
use crate::workspace::{PageBody, Workspace};

#[derive(Debug)]
pub(crate) struct OpenPage {
    pub levels: PageLevels,
    /// Byte arrays bypass these while the chunk has a dictionary.
    pub values: StagedValues,
    /// The [`Leaf::weight`] of its rows.
    pub weight: usize,
    has_byte_arrays: bool,
    /// The sum of the lengths of the byte arrays that went straight to the dictionary.
    interned_bytes: usize,
}

/// Where a page's values are encoded from.
pub(crate) enum ValueSource<'a> {
    Indexes { dictionary: &'a mut Dictionary, is_aligned: bool },
    Staged(Encoding),
}

impl OpenPage {
    pub fn new(column: Column<'_>, settings: &Settings) -> Self {
        Self {
            levels: PageLevels::new(column.max_definition(), column.max_repetition()),
            values: StagedValues::new(column, settings),
            weight: 0,
            has_byte_arrays: column.physical_type() == PhysicalType::ByteArray,
            interned_bytes: 0,
        }
    }

    /// Adds `rows` of `leaf`. `dictionary` is the chunk's, while its pages use one.
    pub fn append(
        &mut self,
        leaf: &Leaf,
        rows: Range<usize>,
        dictionary: Option<&mut Dictionary>,
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        self.levels.append(leaf, rows.clone())?;
        let slots = leaf.slots(rows);
        let present = leaf.present(slots.clone());
        match dictionary {
            Some(dictionary) if self.has_byte_arrays => {
                let strings = Strings::of(&leaf.values);
                self.interned_bytes +=
                    dictionary.intern_strings(strings, slots, present, workspace);
                Ok(())
            }
            _ => self.values.append(&leaf.values, slots, present, workspace),
        }
    }

    /// Computes the page's statistics. If it uses a `dictionary`, that then has all its indexes.
    pub fn measure(&self, rule: BoundsRule, dictionary: Option<&mut Dictionary>) -> PageStatistics {
        let staged = self.values.as_slice();
        match dictionary {
            Some(dictionary) if self.has_byte_arrays => {
                let extremes = if rule.has_bounds() { dictionary.extremes() } else { None };
                let bounds = extremes.and_then(|extremes| rule.of_byte_arrays(extremes));
                PageStatistics { bounds, nans: 0 }
            }
            Some(dictionary) => {
                let statistics = rule.measure(staged);
                dictionary.intern(staged, statistics.bounds.as_ref());
                statistics
            }
            None => rule.measure(staged),
        }
    }

    /// Replaces `body` with the page's levels and values.
    pub fn encode(
        &mut self,
        source: ValueSource<'_>,
        statistics: PageStatistics,
        settings: &Settings,
        body: &mut PageBody,
    ) -> PageSummary {
        let staged = self.values.as_slice();
        let values = match &source {
            ValueSource::Indexes { dictionary, .. } => dictionary.indexes.len(),
            ValueSource::Staged(_) => staged.len(),
        };
        let level_ends = self.levels.encode(values, settings.page_version, &mut body.clear().bytes);
        body.cuts.extend([level_ends.repetition, level_ends.definition]);
        let encoding = match source {
            ValueSource::Indexes { dictionary, is_aligned } => {
                let width = Plan::index_width(dictionary.index_width(), is_aligned);
                lamella_dictionary::encode_at(&dictionary.indexes, width, &mut body.bytes);
                dictionary.indexes.clear();
                settings.index_encoding()
            }
            // No values in PLAIN are no bytes, which leaves readers nothing to disagree on.
            ValueSource::Staged(_) if values == 0 => Encoding::Plain,
            ValueSource::Staged(encoding) => {
                encode(staged, encoding, body);
                encoding
            }
        };
        let staged_bytes =
            if self.has_byte_arrays { staged.plain_bytes() - PREFIX * staged.len() } else { 0 };
        PageSummary {
            version: settings.page_version,
            encoding,
            level_ends,
            bytes: 0,
            rows: self.levels.rows,
            entries: self.levels.entries(),
            values,
            nans: statistics.nans,
            string_bytes: self.interned_bytes + staged_bytes,
            bounds: statistics.bounds,
            histograms: self.levels.histograms(values),
        }
    }

    pub fn clear(&mut self) {
        self.levels.clear();
        self.values.clear();
        self.weight = 0;
        self.interned_bytes = 0;
    }
}
