//! Fields, columns and chunks, some at a time.

use std::collections::BTreeSet;

use lamella_inspect::Inspector;
use lamella_inspect::model::{
    BoundsChart, ChunkSummary, ColumnSummary, KeyValue, Region, RegionKind, SchemaNode,
};
use serde::Serialize;

use super::query::{Listing, Query, shorten};
use crate::error::Result;

/// A line of the schema's outline.
#[derive(Serialize)]
pub(super) struct Field {
    pub path: String,
    depth: usize,
    /// `None` for a group.
    pub column: Option<usize>,
    /// Without its children, which follow it.
    #[serde(flatten)]
    node: SchemaNode,
}

/// A chunk, or why the footer cannot describe it.
#[derive(Serialize)]
pub(super) struct ChunkSlot {
    row_group: usize,
    column: usize,
    chunk: Option<ChunkSummary>,
    problem: Option<String>,
}

/// Every field, depth first.
pub(super) fn fields(inspector: &Inspector) -> Vec<Field> {
    fn add(nodes: Vec<SchemaNode>, prefix: &str, depth: usize, out: &mut Vec<Field>) {
        for mut node in nodes {
            let path = format!("{prefix}{}", node.name);
            let children = std::mem::take(&mut node.children);
            let prefix = format!("{path}.");
            let column = node.physical_type.as_ref().map(|_| node.columns.start);
            out.push(Field { path, depth, column, node });
            add(children, &prefix, depth + 1, out);
        }
    }
    let mut fields = Vec::new();
    add(inspector.schema().children, "", 0, &mut fields);
    fields
}

/// The fields whose paths hold the text searched for, in upper or lower case.
pub(super) fn search<'a>(
    fields: impl Iterator<Item = &'a Field>,
    query: &Query,
) -> Listing<&'a Field> {
    let text = query.search.to_lowercase();
    let found = fields.filter(|it| text.is_empty() || it.path.to_lowercase().contains(&text));
    Listing::of(found.collect(), query)
}

/// The columns that have a Bloom filter in any row group, or may have one behind a missing key.
pub(super) fn bloom_columns(inspector: &Inspector, map: &[Region]) -> BTreeSet<usize> {
    let overview = inspector.overview();
    let mut columns = BTreeSet::from_iter(overview.columns_without_keys);
    let is_filter = |region: &Region| region.kind == RegionKind::BloomFilter;
    if map.iter().any(is_filter) {
        let regions = (0..overview.row_groups).flat_map(|group| inspector.regions(group));
        columns.extend(regions.filter(is_filter).filter_map(|region| region.column));
    }
    columns
}

pub(super) fn key_values(inspector: &Inspector, query: &Query) -> Listing<KeyValue> {
    let mut listing = Listing::of(inspector.overview().key_values, query);
    for value in listing.items.iter_mut().filter_map(|entry| entry.value.as_mut()) {
        shorten(value);
    }
    listing
}

/// The columns that are searched for, among `leaves`.
pub(super) fn columns<'a>(
    inspector: &Inspector,
    leaves: impl Iterator<Item = &'a Field>,
    query: &Query,
) -> Result<Listing<ColumnSummary>> {
    let Listing { total, items } = search(leaves, query);
    let columns = items.iter().filter_map(|leaf| leaf.column);
    let summaries = columns.map(|column| inspector.column_summary(column));
    Ok(Listing { total, items: summaries.collect::<Result<_, _>>()? })
}

/// The chunks of one row group that are searched for, or else all chunks of one column.
pub(super) fn chunks<'a>(
    inspector: &Inspector,
    leaves: impl Iterator<Item = &'a Field>,
    query: &Query,
) -> Result<Listing<ChunkSlot>> {
    let slot = |row_group, column| {
        let chunk = inspector.chunk(row_group, column);
        let problem = chunk.as_ref().err().map(ToString::to_string);
        ChunkSlot { row_group, column, chunk: chunk.ok(), problem }
    };
    if let Some(group) = query.group {
        let Listing { total, items } = search(leaves, query);
        let columns = items.iter().filter_map(|leaf| leaf.column);
        return Ok(Listing { total, items: columns.map(|column| slot(group, column)).collect() });
    }
    let column = query.column()?;
    let total = inspector.file().footer().row_groups().len();
    Ok(Listing { total, items: query.items(total).map(|group| slot(group, column)).collect() })
}

/// The bars that are wanted of a chunk's pages, or else of a column's row groups. Their axis and
/// their order are those of all.
pub(super) fn chart(inspector: &Inspector, query: &Query) -> Result<BoundsChart> {
    let mut chart = match query.group {
        Some(group) => inspector.page_chart(group, query.column()?)?,
        None => inspector.row_group_chart(query.column()?)?,
    };
    chart.bars = Listing::of(chart.bars, query).items;
    Ok(chart)
}
