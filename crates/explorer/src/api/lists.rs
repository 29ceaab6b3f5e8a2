//! Fields, columns and chunks, some at a time.

use std::collections::BTreeSet;

use lamella_inspect::Inspector;
use lamella_inspect::model::{
    ChunkSummary, ColumnSummary, KeyValue, Region, RegionKind, SchemaNode,
};
use serde::Serialize;

use super::{Listing, Query, shorten};
use crate::error::Result;

/// A line of the schema's outline.
#[derive(Serialize)]
pub(super) struct Field {
    pub path: String,
    depth: usize,
    pub column: Option<usize>,
    /// Without its children, which follow it.
    #[serde(flatten)]
    node: SchemaNode,
}

impl Field {
    pub fn is_leaf(&self) -> bool {
        self.column.is_some()
    }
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
            let children = node.children.split_off(0);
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

/// The columns that have a Bloom filter in any row group.
pub(super) fn filtered_columns(inspector: &Inspector, map: &[Region]) -> BTreeSet<usize> {
    let is_filter = |region: &Region| region.kind == RegionKind::BloomFilter;
    let groups =
        if map.iter().any(is_filter) { inspector.file().footer().row_groups() } else { &[] };
    let regions = (0..groups.len()).flat_map(|group| inspector.regions(group));
    regions.filter(is_filter).filter_map(|region| region.column).collect()
}

pub(super) fn key_values(inspector: &Inspector, query: &Query) -> Listing<KeyValue> {
    let mut listing = Listing::of(inspector.overview().key_values, query);
    listing.items.iter_mut().flat_map(|entry| &mut entry.value).for_each(shorten);
    listing
}

pub(super) fn columns(inspector: &Inspector, query: &Query) -> Result<Listing<ColumnSummary>> {
    let total = inspector.file().footer().schema().num_columns();
    let items = query.items(total).map(|column| inspector.column_summary(column));
    Ok(Listing { total, items: items.collect::<Result<_, _>>()? })
}

/// The chunks of one row group, or else those of one column.
pub(super) fn chunks(inspector: &Inspector, query: &Query) -> Result<Listing<ChunkSlot>> {
    let footer = inspector.file().footer();
    let total = query.group.map_or(footer.row_groups().len(), |_| footer.schema().num_columns());
    let items = query.items(total).map(|number| {
        let (row_group, column) = match query.group {
            Some(group) => (group, number),
            None => (number, query.column()?),
        };
        let chunk = inspector.chunk(row_group, column);
        let problem = chunk.as_ref().err().map(ToString::to_string);
        Ok(ChunkSlot { row_group, column, chunk: chunk.ok(), problem })
    });
    Ok(Listing { total, items: items.collect::<Result<_>>()? })
}
