//! The bounds of all row groups of a column, or of all pages of a chunk, on one axis.

use lamella_column_reader::Page;
use lamella_page_header::PageHeader;
use lamella_statistics::SortOrder;
use serde::Serialize;

use super::sorting::{PartBounds, Sortedness};
use crate::chunk::{ChunkEntry, as_statistics, parse_column_index};
use crate::column::LeafColumn;
use crate::pages::{data_layout, header_statistics};
use crate::{Inspector, Result};

/// How the bounds of some row groups or pages lie to each other.
#[derive(Clone, Debug, Serialize)]
pub struct BoundsChart {
    /// What they show of the order of the values.
    pub order: Sortedness,
    /// Where the minimum and the maximum of each lie, on an axis from 0 to 1. Numbers and times are
    /// to scale. Other values are evenly spaced, in the order in which Parquet sorts them.
    pub bars: Vec<Option<[f64; 2]>>,
}

impl Inspector {
    /// The bounds of `column` in each row group.
    pub fn row_group_chart(&self, column: usize) -> Result<BoundsChart> {
        let leaf = self.column(column)?;
        let row_groups = 0..self.footer().row_groups().len();
        let parts: Vec<_> = row_groups.map(|number| self.chunk_bounds(number, &leaf)).collect();
        Ok(BoundsChart::of(&parts, leaf.order))
    }

    /// The bounds of each page of a chunk: by its column index, or else by the page's header.
    pub fn page_chart(&self, row_group: usize, column: usize) -> Result<BoundsChart> {
        let leaf = self.column(column)?;
        let entry = self.chunk_entry(row_group, column)?;
        let mut walk = self.walk(row_group, column)?;
        let meta = entry.chunk.meta_data.as_ref();
        let meta = meta.ok_or(lamella_file_metadata::Error::NoColumnMetaData)?;
        let indexed = entry.indexed_bounds(&leaf).unwrap_or_default();
        let in_index = |page: &Page| {
            let found = indexed.binary_search_by_key(&page.position.offset, |(offset, _)| *offset);
            found.ok().map(|position| indexed[position].1.clone())
        };

        let mut parts = Vec::new();
        loop {
            let page = match walk.next_page() {
                Ok(Some(page)) => page,
                Ok(None) => break,
                Err(_) => {
                    parts.push(PartBounds::Missing("a page header is damaged".into()));
                    break;
                }
            };
            parts.push(match (data_layout(&page), in_index(&page)) {
                (None, _) => PartBounds::NoValues,
                (Some(_), Some(bounds)) => bounds,
                (Some(layout), None) => {
                    let bytes = walk.stream.header(&page, &mut walk.input)?;
                    let (header, _) = PageHeader::parse(&bytes)?;
                    let stated = header_statistics(&header).unwrap_or_default();
                    PartBounds::of(&leaf, meta, &stated, layout.entries as u64)
                }
            });
        }
        Ok(BoundsChart::of(&parts, leaf.order))
    }

    fn chunk_bounds(&self, row_group: usize, leaf: &LeafColumn) -> PartBounds {
        let column = leaf.field.index();
        if self.footer().row_groups()[row_group].num_rows == 0 {
            return PartBounds::NoValues;
        }
        if self.needs_key(row_group, column) {
            return PartBounds::Missing("the column needs its key".into());
        }
        match self.column_chunk(row_group, column).ok().and_then(|chunk| chunk.meta_data) {
            Some(meta) => {
                let stated = meta.statistics.unwrap_or_default();
                PartBounds::of(leaf, &meta, &stated, meta.num_values as u64)
            }
            None => PartBounds::Missing("the footer's entry for a chunk is damaged".into()),
        }
    }
}

impl ChunkEntry<'_> {
    /// Each page's offset and bounds, if the chunk has a page index that can be used.
    fn indexed_bounds(&self, leaf: &LeafColumn) -> Option<Vec<(u64, PartBounds)>> {
        let meta = self.chunk.meta_data.as_ref()?;
        let pages = self.indexed_pages().ok()??;
        let bytes = self.column_index_bytes().ok()??;
        let index = parse_column_index(&bytes).ok()?;
        let entries = index.pages(&pages, leaf.field.max_definition() > 0).ok()?;
        let bounds = pages.iter().zip(&entries).map(|(page, entry)| {
            let rows = page.rows.end - page.rows.start;
            let bounds = match entry.bounds {
                Some(_) => PartBounds::of(leaf, meta, &as_statistics(entry), rows),
                None => PartBounds::NoValues,
            };
            (page.bytes.start, bounds)
        });
        Some(bounds.collect())
    }
}

impl BoundsChart {
    fn of(parts: &[PartBounds], order: SortOrder) -> Self {
        let ranges = parts.iter().map(|part| match part {
            PartBounds::Stated(range) => Some([&range.min[..], &range.max[..]]),
            _ => None,
        });
        let axis = Axis::over(ranges.clone().flatten().flatten().collect(), order);
        let bars = ranges.map(|range| {
            let [min, max] = range?;
            Some([axis.place(min, order)?, axis.place(max, order)?])
        });
        Self { order: Sortedness::of(parts, order), bars: bars.collect() }
    }
}

/// What lies at the two ends of a chart.
enum Axis<'a> {
    Integers {
        low: i128,
        high: i128,
    },
    /// The ends are finite.
    Floats {
        low: f64,
        high: f64,
    },
    /// Every distinct bound, in order.
    Ranks(Vec<&'a [u8]>),
}

impl<'a> Axis<'a> {
    fn over(mut bounds: Vec<&'a [u8]>, order: SortOrder) -> Self {
        if order == SortOrder::Float {
            let floats = bounds.iter().filter_map(|bound| float(bound));
            let finite = floats.filter(|number| number.is_finite());
            let low = finite.clone().fold(f64::INFINITY, f64::min);
            let high = finite.fold(f64::NEG_INFINITY, f64::max);
            if low < high {
                return Self::Floats { low, high };
            }
        } else {
            let numbers: Option<Vec<_>> = bounds.iter().map(|bound| order.rank(bound)).collect();
            let numbers = numbers.unwrap_or_default();
            if let (Some(&low), Some(&high)) = (numbers.iter().min(), numbers.iter().max())
                && low < high
            {
                return Self::Integers { low, high };
            }
        }
        bounds.retain(|bound| order.compare(bound, bound).is_some());
        bounds.sort_unstable_by(|left, right| order.compare_bounds(left, right));
        bounds.dedup();
        Self::Ranks(bounds)
    }

    /// `None` for NaN, and for bytes that are no value.
    fn place(&self, bound: &[u8], order: SortOrder) -> Option<f64> {
        match *self {
            Self::Integers { low, high } => {
                Some(order.rank(bound)?.abs_diff(low) as f64 / high.abs_diff(low) as f64)
            }
            Self::Floats { low, high } => {
                // Halved, so that the widest range of doubles does not overflow.
                let share = (float(bound)? / 2.0 - low / 2.0) / (high / 2.0 - low / 2.0);
                (!share.is_nan()).then(|| share.clamp(0.0, 1.0))
            }
            Self::Ranks(ref all) => {
                let rank = all.binary_search_by(|other| order.compare_bounds(other, bound)).ok()?;
                Some(if all.len() > 1 { rank as f64 / (all.len() - 1) as f64 } else { 0.5 })
            }
        }
    }
}

fn float(plain: &[u8]) -> Option<f64> {
    match *plain {
        [a, b] => Some(half::f16::from_le_bytes([a, b]).into()),
        [a, b, c, d] => Some(f32::from_le_bytes([a, b, c, d]).into()),
        _ => Some(f64::from_le_bytes(plain.try_into().ok()?)),
    }
}
