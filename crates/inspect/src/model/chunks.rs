//! A column in one row group, and in all of them.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::Range;

use lamella_file_metadata::ColumnMetaData;
use lamella_statistics::{SortOrder, stated_bounds};
use serde::Serialize;

use super::overview::physical_type;
use super::statistics::{Statistics, doubt};
use crate::column::LeafColumn;
use crate::{Inspector, Result};

/// What the footer says of a column chunk.
#[derive(Clone, Debug, Serialize)]
pub struct ChunkSummary {
    /// Its row group.
    pub row_group: usize,
    /// Its leaf's number.
    pub column: usize,
    /// Its leaf's path, joined by dots.
    pub name: String,
    /// Where its pages lie.
    pub bytes: Option<Range<u64>>,
    /// Their size once decompressed.
    pub size: i64,
    /// How they are compressed.
    pub codec: String,
    /// The encodings of its levels and values.
    pub encodings: Vec<String>,
    /// Its pages by type and encoding, if the writer counted them.
    pub page_counts: Vec<PageCount>,
    /// Its values, nulls and empty lists.
    pub entries: i64,
    /// What the writer claims of them.
    pub statistics: Statistics,
    /// Where its Bloom filter lies.
    pub bloom_filter: Option<Range<u64>>,
    /// Where its column index lies.
    pub column_index: Option<Range<u64>>,
    /// Where its offset index lies.
    pub offset_index: Option<Range<u64>>,
    /// Whether it is encrypted.
    pub encrypted: bool,
    /// Whether its key is missing. What is zero or absent here may then only be hidden.
    pub needs_key: bool,
}

/// How many pages have one type and encoding.
#[derive(Clone, Debug, Serialize)]
pub struct PageCount {
    /// The type, such as `DATA_PAGE`.
    pub kind: String,
    /// The encoding of their values.
    pub encoding: String,
    /// How many there are.
    pub count: i32,
}

/// A leaf column, over all row groups.
#[derive(Clone, Debug, Serialize)]
pub struct ColumnSummary {
    /// Its number.
    pub column: usize,
    /// Its path, joined by dots.
    pub name: String,
    /// How it is stored.
    pub physical_type: String,
    /// What it means.
    pub logical_type: Option<String>,
    /// The size of its chunks in the file.
    pub stored_size: u64,
    /// Their size once decompressed.
    pub size: u64,
    /// Each codec that it uses.
    pub codecs: Vec<String>,
    /// Each encoding that it uses.
    pub encodings: Vec<String>,
    /// What holds for the whole column: only what every chunk with values states.
    pub statistics: Statistics,
    /// How many of its chunks have a Bloom filter.
    pub bloom_filters: usize,
    /// Whether a key of its chunks is missing. What is zero or absent here may then only be hidden.
    pub needs_key: bool,
}

impl Inspector {
    /// One column chunk.
    pub fn chunk(&self, row_group: usize, column: usize) -> Result<ChunkSummary> {
        let leaf = self.column(column)?;
        let entry = self.chunk_entry(row_group, column)?;
        let chunk = &entry.chunk;
        let absent = ColumnMetaData::default();
        let meta = chunk.meta_data.as_ref().unwrap_or(&absent);
        let page_counts = meta.encoding_stats.iter().flatten().map(|pages| PageCount {
            kind: pages.page_type.to_string(),
            encoding: pages.encoding.to_string(),
            count: pages.count,
        });
        Ok(ChunkSummary {
            row_group,
            column,
            name: leaf.name(),
            bytes: chunk.location().ok().map(|location| location.range),
            size: meta.total_uncompressed_size,
            codec: meta.codec.to_string(),
            encodings: distinct(meta.encodings.iter()),
            page_counts: page_counts.collect(),
            entries: meta.num_values,
            statistics: Statistics::of(&meta.statistics.unwrap_or_default(), &leaf, meta),
            bloom_filter: entry.bloom_range(),
            column_index: entry.column_index_range(),
            offset_index: entry.offset_index_range(),
            encrypted: chunk.crypto_metadata.is_some(),
            needs_key: self.needs_key(row_group, column),
        })
    }

    /// One column over all row groups. A chunk whose metadata does not parse is left out.
    pub fn column_summary(&self, column: usize) -> Result<ColumnSummary> {
        let leaf = self.column(column)?;
        let mut chunks = Vec::new();
        let mut needs_key = false;
        let mut is_whole = true;
        for (row_group, group) in self.footer().row_groups().iter().enumerate() {
            if group.num_rows == 0 {
                continue;
            }
            let chunk = self.column_chunk(row_group, column).ok();
            let is_encrypted = chunk.as_ref().is_some_and(|chunk| chunk.crypto_metadata.is_some());
            needs_key |= is_encrypted && self.needs_key(row_group, column);
            let meta = chunk.and_then(|chunk| chunk.meta_data);
            is_whole &= meta.is_some();
            chunks.extend(meta);
        }
        let total = |size: fn(&ColumnMetaData) -> i64| {
            chunks.iter().map(|chunk| size(chunk).max(0) as u64).fold(0, u64::saturating_add)
        };
        Ok(ColumnSummary {
            column,
            name: leaf.name(),
            physical_type: physical_type(leaf.field),
            logical_type: leaf.field.logical_type().map(ToString::to_string),
            stored_size: total(|chunk| chunk.total_compressed_size),
            size: total(|chunk| chunk.total_uncompressed_size),
            codecs: distinct(chunks.iter().map(|chunk| chunk.codec)),
            encodings: distinct(chunks.iter().flat_map(|chunk| &chunk.encodings)),
            statistics: if is_whole { combined(&chunks, &leaf) } else { Statistics::default() },
            bloom_filters: chunks.iter().filter(|it| it.bloom_filter_offset > Some(0)).count(),
            needs_key,
        })
    }
}

/// What the statistics of all of a column's `chunks` say together.
fn combined(chunks: &[ColumnMetaData], column: &LeafColumn) -> Statistics {
    let stated = chunks.iter().map(|chunk| (chunk, chunk.statistics.unwrap_or_default()));
    let sum = |count: fn(&lamella_page_header::Statistics) -> Option<i64>| {
        stated.clone().try_fold(0_i64, |sum, (_, stated)| sum.checked_add(count(&stated)?))
    };
    let mut with_values =
        stated.clone().filter(|(chunk, stated)| stated.null_count != Some(chunk.num_values));
    let bounds = with_values.clone().map(|(_, stated)| stated_bounds(&stated));
    let min = furthest(bounds.clone().map(|[min, _]| min), column.order, Ordering::Less);
    let max = furthest(bounds.map(|[_, max]| max), column.order, Ordering::Greater);
    Statistics {
        min: min.map(|bound| column.scalar(bound)),
        max: max.map(|bound| column.scalar(bound)),
        nulls: sum(|stated| stated.null_count),
        nans: sum(|stated| stated.nan_count),
        distinct: sum(|stated| stated.distinct_count).filter(|_| chunks.len() == 1),
        doubt: with_values.find_map(|(chunk, stated)| doubt(&stated, column, chunk)),
    }
}

/// The bound that lies furthest in `direction`. `None` if any is absent, or has no place in `order`.
fn furthest<'a>(
    mut bounds: impl Iterator<Item = Option<&'a [u8]>>,
    order: SortOrder,
    direction: Ordering,
) -> Option<&'a [u8]> {
    let mut furthest = bounds.next()??;
    for bound in bounds {
        let bound = bound?;
        if order.compare(bound, furthest)? == direction {
            furthest = bound;
        }
    }
    Some(furthest)
}

fn distinct(names: impl Iterator<Item: ToString>) -> Vec<String> {
    let names: BTreeSet<_> = names.map(|name| name.to_string()).collect();
    names.into_iter().collect()
}
