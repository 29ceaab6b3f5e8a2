//! A column in one row group, and in all of them.

use std::cmp::Ordering;
use std::ops::Range;

use lamella_file_metadata::ColumnMetaData;
use serde::Serialize;

use super::overview::physical_type;
use super::{Statistics, stated_bounds};
use crate::inspector::stated_range;
use crate::order::Order;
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
}

/// How many pages have one type and encoding.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
pub struct PageCount {
    pub kind: String,
    pub encoding: String,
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
}

impl Inspector {
    /// One column chunk.
    pub fn chunk(&self, row_group: usize, column: usize) -> Result<ChunkSummary> {
        let leaf = self.column(column)?;
        let entry = self.stated_chunk(row_group, column)?;
        let chunk = &entry.chunk;
        let absent = ColumnMetaData::default();
        let meta = chunk.meta_data.as_ref().unwrap_or(&absent);
        let stated = |offset: Option<i64>, len: Option<i32>| stated_range(offset?, len?.into());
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
            column_index: stated(chunk.column_index_offset, chunk.column_index_length),
            offset_index: stated(chunk.offset_index_offset, chunk.offset_index_length),
            encrypted: chunk.crypto_metadata.is_some(),
        })
    }

    /// One column over all row groups. A chunk whose metadata does not parse is left out.
    pub fn column_summary(&self, column: usize) -> Result<ColumnSummary> {
        let leaf = self.column(column)?;
        let groups =
            self.footer().row_groups().iter().enumerate().filter(|(_, it)| it.num_rows > 0);
        let chunks: Vec<_> = groups
            .filter_map(|(group, _)| self.column_chunk(group, column).ok()?.meta_data)
            .collect();
        let total = |size: fn(&ColumnMetaData) -> i64| {
            chunks.iter().map(|it| size(it).max(0) as u64).fold(0, u64::saturating_add)
        };
        let stated = || chunks.iter().map(|chunk| (chunk, chunk.statistics.unwrap_or_default()));
        let sum = |count: fn(&lamella_page_header::Statistics) -> Option<i64>| {
            stated().try_fold(0_i64, |sum, (_, stated)| sum.checked_add(count(&stated)?))
        };
        let with_values = || stated().filter(|(chunk, it)| it.null_count != Some(chunk.num_values));
        let order = Order::of(&leaf);
        let extreme = |side: usize, beyond: Ordering| {
            let bounds = with_values().map(|(_, stated)| stated_bounds(&stated)[side]);
            let bound = bounds.reduce(|a, b| if order.compare(b?, a?)? == beyond { b } else { a });
            Some(leaf.scalar(bound??))
        };
        let doubt = with_values().find_map(|(chunk, stated)| {
            leaf.leaf.bounds(chunk, &stated).err().filter(|_| stated_bounds(&stated) != [None; 2])
        });
        Ok(ColumnSummary {
            column,
            name: leaf.name(),
            physical_type: physical_type(leaf.field),
            logical_type: leaf.field.logical_type().map(ToString::to_string),
            stored_size: total(|chunk| chunk.total_compressed_size),
            size: total(|chunk| chunk.total_uncompressed_size),
            codecs: distinct(chunks.iter().map(|chunk| chunk.codec)),
            encodings: distinct(chunks.iter().flat_map(|chunk| &chunk.encodings)),
            statistics: Statistics {
                min: extreme(0, Ordering::Less),
                max: extreme(1, Ordering::Greater),
                nulls: sum(|stated| stated.null_count),
                nans: sum(|stated| stated.nan_count),
                distinct: sum(|stated| stated.distinct_count).filter(|_| chunks.len() == 1),
                doubt: doubt.map(|doubt| doubt.to_string()),
            },
            bloom_filters: chunks.iter().filter(|it| it.bloom_filter_offset > Some(0)).count(),
        })
    }
}

fn distinct(names: impl Iterator<Item: ToString>) -> Vec<String> {
    let names: std::collections::BTreeSet<_> = names.map(|name| name.to_string()).collect();
    names.into_iter().collect()
}
