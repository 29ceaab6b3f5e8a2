//! Whether statistics and annotations tell the truth about the values.

use std::cmp::Ordering;

use lamella_column_reader::Page;
use lamella_file_metadata::ColumnMetaData;
use lamella_page_header::{PageHeader, Statistics};
use lamella_schema::{LogicalType, PhysicalType, TimeUnit};
use lamella_statistics::{SortOrder, stated_bounds};

use super::report::Finding;
use super::tally::Tally;
use crate::column::LeafColumn;
use crate::pages::header_statistics;

/// The name of each bound, and how a value compares with it that lies beyond it.
const SIDES: [(&str, Ordering); 2] = [("minimum", Ordering::Less), ("maximum", Ordering::Greater)];

/// Judges what is claimed of one chunk and of its pages.
///
/// Each method holds what is `stated` in some `source`, such as "the footer", against a [`Tally`] of
/// what is really there.
pub(super) struct Claims<'a> {
    pub column: &'a LeafColumn<'a>,
    pub meta: &'a ColumnMetaData<'a>,
}

impl Claims<'_> {
    /// Everything that a page's statistics get wrong.
    pub fn statistics(&self, source: &str, stated: &Statistics, tally: &Tally) -> Vec<Finding> {
        let findings = [
            self.bounds(source, stated, tally),
            self.exactness(source, stated, tally),
            self.counts(source, stated, tally),
        ];
        findings.into_iter().flatten().collect()
    }

    /// A bound that some value lies beyond. It is a quirk if filters already ignore it.
    pub fn bounds(&self, source: &str, stated: &Statistics, tally: &Tally) -> Option<Finding> {
        let extremes = tally.extremes.get()?;
        let bounds = stated_bounds(stated);
        for (side, (name, beyond)) in SIDES.into_iter().enumerate() {
            let Some(bound) = bounds[side] else { continue };
            if self.column.order.compare(extremes[side], bound).is_some_and(|it| it != beyond) {
                continue;
            }
            let bound = self.column.literal(bound);
            let value = self.column.literal(extremes[side]);
            let message =
                format!("the {name} in {source} is {bound}, but there is a value of {value}");
            return Some(match self.column.trust().bounds(self.meta, stated) {
                Ok(trusted) => Finding::error("bounds", message).quirk_if(trusted[side].is_none()),
                Err(doubt) => {
                    Finding::quirk("bounds", format!("{message}; filters ignore it, since {doubt}"))
                }
            });
        }
        None
    }

    /// A bound that is said to be one of the values, and lies beyond them all.
    pub fn exactness(&self, source: &str, stated: &Statistics, tally: &Tally) -> Option<Finding> {
        let extremes = tally.extremes.get()?;
        let exact_bounds = [
            stated.min_value.filter(|_| stated.is_min_value_exact == Some(true)),
            stated.max_value.filter(|_| stated.is_max_value_exact == Some(true)),
        ];
        for (side, (name, beyond)) in SIDES.into_iter().enumerate() {
            let Some(bound) = exact_bounds[side] else { continue };
            if self.column.order.compare(bound, extremes[side]) == Some(beyond) {
                let bound = self.column.literal(bound);
                let value = self.column.literal(extremes[side]);
                let message = format!(
                    "the {name} in {source} is {bound} and said to be exact, but the real one is {value}"
                );
                return Some(Finding::quirk("inexact_bounds", message));
            }
        }
        None
    }

    /// A wrong count of nulls, or else of NaNs.
    pub fn counts(&self, source: &str, stated: &Statistics, tally: &Tally) -> Option<Finding> {
        let field = self.column.field;
        let is_possible = |count: i64| (0..=tally.entries as i64).contains(&count);
        if let Some(count) = stated.null_count.filter(|&count| count != tally.nulls() as i64) {
            // Writers differ on whether an empty list counts, so filters ignore counts in lists.
            let is_believed = is_possible(count)
                && field.max_definition() > 0
                && field.max_repetition() == 0
                && self.column.trust().trusts_null_count(self.meta);
            let message =
                format!("the null count in {source} is {count}, but there are {}", tally.nulls());
            return Some(Finding::error("null_count", message).quirk_if(!is_believed));
        }
        let count = stated.nan_count.filter(|&count| count != tally.nans as i64)?;
        let is_believed = is_possible(count) && self.column.order == SortOrder::Float;
        let message = format!("the NaN count in {source} is {count}, but there are {}", tally.nans);
        Some(Finding::error("nan_count", message).quirk_if(!is_believed))
    }

    /// What the `header` of `page` gets wrong, beyond the fields that reading the page takes.
    pub fn header(&self, page: &Page, header: &PageHeader, tally: &Tally) -> Vec<Finding> {
        let mut findings = Vec::new();
        if header.crc.is_some() && page.layout.crc.is_none() {
            let message = "this writer puts 0 where it means that there is no CRC";
            findings.push(Finding::quirk("zero_crc", message));
        }
        if let Some(v2) = &header.data_page_header_v2 {
            let rows = tally.rows;
            let nulls = tally.nulls();
            if v2.num_rows as u64 != rows || v2.num_nulls as u64 != nulls {
                let message = format!(
                    "the header states {} rows and {} nulls, but there are {rows} and {nulls}",
                    v2.num_rows, v2.num_nulls
                );
                findings.push(Finding::quirk("header_counts", message));
            }
            if tally.starts_inside_row {
                findings.push(Finding::quirk("split_row", "a version 2 page starts inside a row"));
            }
        }
        if let Some(stated) = header_statistics(header) {
            findings.extend(self.statistics("the page header", &stated, tally));
        }
        findings
    }

    /// A value of the page that the chunk's Bloom filter denies.
    pub fn bloom_filter(&self, page: &Tally) -> Option<Finding> {
        let value = self.column.literal(page.denied.as_ref()?);
        let message = format!("the Bloom filter denies {value}, which is there");
        let is_believed = self.column.trust().trusts_bloom_filter(self.meta);
        Some(Finding::error("bloom_filter", message).quirk_if(!is_believed))
    }

    /// A value of the chunk that its logical type does not allow. Readers return it as it is.
    pub fn range(&self, chunk: &Tally) -> Option<Finding> {
        let logical_type = self.column.field.logical_type()?;
        let allowed = match logical_type {
            LogicalType::Decimal(decimal) => {
                let largest = 10_i128.checked_pow(decimal.precision.try_into().ok()?)? - 1;
                -largest..=largest
            }
            LogicalType::Time(time) => match time.unit {
                TimeUnit::Millis => 0..=86_400_000,
                TimeUnit::Micros => 0..=86_400_000_000,
                _ => 0..=86_400_000_000_000,
            },
            _ => return None,
        };
        let is_outside = |value: &&[u8]| {
            self.column.order.rank(value).is_some_and(|number| !allowed.contains(&number))
        };
        let value = self.column.literal(chunk.extremes.get()?.into_iter().find(is_outside)?);
        Some(Finding::quirk("range", format!("{value} is out of range for {logical_type}")))
    }

    /// Wrong size statistics are a quirk, since they only help a reader to allocate.
    pub fn sizes(&self, chunk: &Tally) -> Option<Finding> {
        let stated = self.meta.size_statistics.as_ref()?;
        let field = self.column.field;
        let differs = |stated: &Option<Vec<i64>>, counts: &[u64]| {
            let stated = stated.as_deref().unwrap_or_default();
            let stated_counts = stated.iter().map(|&count| count as u64);
            !stated.is_empty() && !stated_counts.eq(counts.iter().copied())
        };
        // The tally of a column in no group has no histograms, since its other counts give them.
        let rows = [chunk.rows];
        let nulls_and_values = [chunk.nulls(), chunk.values];
        let (repetition, definition) = match field.max_definition() {
            _ if !chunk.definition.is_empty() => (&chunk.repetition[..], &chunk.definition[..]),
            0 => (&rows[..], &nulls_and_values[1..]),
            _ => (&rows[..], &nulls_and_values[..]),
        };
        let has_arrays = field.physical_type() == PhysicalType::ByteArray;
        let message = match stated.unencoded_byte_array_data_bytes {
            Some(bytes) if has_arrays && bytes as u64 != chunk.value_bytes => format!(
                "the byte arrays are said to take {bytes} bytes, but take {}",
                chunk.value_bytes
            ),
            _ if differs(&stated.repetition_level_histogram, repetition) => {
                format!("the histogram of repetition levels should be {repetition:?}")
            }
            _ if differs(&stated.definition_level_histogram, definition) => {
                format!("the histogram of definition levels should be {definition:?}")
            }
            _ => return None,
        };
        Some(Finding::quirk("size_statistics", message))
    }
}
