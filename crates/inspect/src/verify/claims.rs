//! Whether statistics and annotations tell the truth about the values.

use std::cmp::Ordering;

use lamella_column_reader::Page;
use lamella_file_metadata::ColumnMetaData;
use lamella_page_header::{PageHeader, Statistics};
use lamella_schema::{LogicalType, Nesting, PhysicalType, TimeUnit};

use super::Finding;
use super::tally::Tally;
use crate::column::Column;
use crate::model::{header_statistics, stated_bounds};
use crate::order::Order;

/// Judges what is claimed of one chunk and of its pages.
pub(super) struct Claims<'a> {
    pub column: &'a Column<'a>,
    pub meta: &'a ColumnMetaData<'a>,
    pub order: Order,
}

impl Claims<'_> {
    /// Everything that `whose` statistics get wrong about `tally`.
    pub fn statistics(&self, whose: &str, stated: &Statistics, tally: &Tally) -> Vec<Finding> {
        let mut findings = Vec::new();
        for check in [Self::bounds, Self::exactness, Self::counts] {
            if let Some(finding) = check(self, whose, stated, tally) {
                findings.push(finding);
            }
        }
        findings
    }

    /// A bound that some value of `tally` lies beyond. It is a quirk if filters already ignore it.
    pub fn bounds(&self, whose: &str, stated: &Statistics, tally: &Tally) -> Option<Finding> {
        let bounds = stated_bounds(stated);
        let extremes = tally.extremes.0.as_ref()?;
        let sides = [("minimum", Ordering::Less), ("maximum", Ordering::Greater)];
        sides.into_iter().enumerate().find_map(|(side, (name, beyond))| {
            let bound = bounds[side]?;
            let value = &extremes[side];
            if self.order.compare(value, bound).is_some_and(|order| order != beyond) {
                return None;
            }
            let bound = self.column.literal(bound);
            let value = self.column.literal(value);
            let message =
                format!("the {name} in {whose} is {bound}, but there is a value of {value}");
            Some(match self.column.leaf.bounds(self.meta, stated) {
                Ok(trusted) => Finding::error("bounds", message).tolerated(trusted[side].is_none()),
                Err(doubt) => {
                    Finding::quirk("bounds", format!("{message}; filters ignore it, since {doubt}"))
                }
            })
        })
    }

    pub fn exactness(&self, whose: &str, stated: &Statistics, tally: &Tally) -> Option<Finding> {
        let extremes = tally.extremes.0.as_ref()?;
        let sides = [
            ("minimum", stated.is_min_value_exact, stated.min_value, Ordering::Greater),
            ("maximum", stated.is_max_value_exact, stated.max_value, Ordering::Less),
        ];
        sides.into_iter().zip(extremes).find_map(|((name, exact, bound, within), value)| {
            let bound = bound.filter(|bound| exact == Some(true) && self.order.compare(value, bound) == Some(within))?;
            let bound = self.column.literal(bound);
            let value = self.column.literal(value);
            Some(Finding::quirk("inexact_bounds", format!("the {name} in {whose} is {bound} and said to be exact, but the real one is {value}")))
        })
    }

    pub fn counts(&self, whose: &str, stated: &Statistics, tally: &Tally) -> Option<Finding> {
        let field = self.column.field;
        let is_possible = |count: i64| (0..=tally.entries as i64).contains(&count);
        if let Some(count) = stated.null_count.filter(|&count| count != tally.nulls() as i64) {
            // Writers differ on whether an empty list counts.
            let believed = is_possible(count)
                && (field.max_definition() > 0 && field.max_repetition() == 0)
                && self.column.leaf.trusts_null_count(self.meta);
            let message =
                format!("the null count in {whose} is {count}, but there are {}", tally.nulls());
            return Some(Finding::error("null_count", message).tolerated(!believed));
        }
        let count = stated.nan_count.filter(|&count| count != tally.nans as i64)?;
        let message = format!("the NaN count in {whose} is {count}, but there are {}", tally.nans);
        Some(
            Finding::error("nan_count", message)
                .tolerated(!is_possible(count) || self.order != Order::Float),
        )
    }

    /// Adds what the whole `header` of `page` gets wrong, beyond the fields that reading it takes.
    pub fn header(
        &self,
        page: &Page,
        header: &PageHeader,
        tally: &Tally,
        findings: &mut Vec<Finding>,
    ) {
        if header.crc.is_some() && page.layout.crc.is_none() {
            let message = "this writer puts 0 where it means that there is no CRC";
            findings.push(Finding::quirk("zero_crc", message));
        }
        if let Some(v2) = &header.data_page_header_v2 {
            let stated = (v2.num_rows, v2.num_nulls);
            let found = (tally.rows, tally.nulls());
            if (stated.0 as u64, stated.1 as u64) != found {
                let message = format!(
                    "the header states {} rows and {} nulls, but there are {} and {}",
                    stated.0, stated.1, found.0, found.1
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
    }

    /// What is wrong with a page, whatever is claimed of it.
    pub fn levels(&self, page: &Tally) -> Option<Finding> {
        if page.has_stray_level {
            return Some(Finding::error(
                "levels",
                "an entry adds to a list that its definition level says is null or empty",
            ));
        }
        let from = |level: u8| page.definition.iter().skip(level.into()).sum::<u64>();
        let has_null_key = self.column.field.ancestry().any(|field| match field.nesting() {
            Nesting::Map { entries, key, .. }
                if key.column_range().contains(&self.column.field.index()) =>
            {
                from(key.max_definition()) < from(entries.max_definition())
            }
            _ => false,
        });
        has_null_key.then(|| Finding::error("levels", "a map key is null"))
    }

    pub fn bloom_filter(&self, page: &Tally) -> Option<Finding> {
        let value = self.column.literal(page.denied.as_ref()?);
        let finding = Finding::error(
            "bloom_filter",
            format!("the Bloom filter denies {value}, which is there"),
        );
        Some(finding.tolerated(!self.column.leaf.trusts_bloom_filter(self.meta)))
    }

    /// A value of the chunk that its logical type does not allow. Readers return it as it is.
    pub fn range(&self, chunk: &Tally) -> Option<Finding> {
        let logical = self.column.field.logical_type()?;
        let allowed = match logical {
            LogicalType::Decimal(decimal) => {
                let end = 10_i128.checked_pow(decimal.precision.try_into().ok()?)?;
                1 - end..=end - 1
            }
            LogicalType::Time(time) => match time.unit {
                TimeUnit::Millis => 0..=86_400_000,
                TimeUnit::Micros => 0..=86_400_000_000,
                _ => 0..=86_400_000_000_000,
            },
            _ => return None,
        };
        let mut extremes = chunk.extremes.0.iter().flatten();
        let value = extremes
            .find(|value| self.order.rank(value).is_some_and(|it| !allowed.contains(&it)))?;
        Some(Finding::quirk(
            "range",
            format!("{} is out of range for {logical}", self.column.literal(value)),
        ))
    }

    /// Size statistics only help a reader to allocate.
    pub fn sizes(&self, chunk: &Tally) -> Option<Finding> {
        let stated = self.meta.size_statistics.as_ref()?;
        let differs = |stated: &Option<Vec<i64>>, counts: &[u64]| {
            let stated = stated.as_deref().unwrap_or_default();
            !stated.is_empty() && !stated.iter().map(|&it| it as u64).eq(counts.iter().copied())
        };
        let flat = [chunk.nulls(), chunk.values];
        let rows = [chunk.rows];
        let [repetition, definition] = match chunk.definition.is_empty() {
            true => [&rows[..], &flat[usize::from(self.column.field.max_definition() == 0)..]],
            false => [&chunk.repetition[..], &chunk.definition],
        };
        let has_arrays = self.column.field.physical_type() == PhysicalType::ByteArray;
        let message = match stated.unencoded_byte_array_data_bytes {
            Some(bytes) if has_arrays && bytes as u64 != chunk.value_bytes => {
                format!(
                    "the byte arrays are said to take {bytes} bytes, but take {}",
                    chunk.value_bytes
                )
            }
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
