//! The column chunks of some fields in one row group, with estimates of their sizes.

use arrow_schema::DataType;
use lamella_arrow_mapping::Node;
use lamella_column_reader::{Chunk, ensure_room, least_bytes, leaves};

use super::batch_size::{BatchSize, decoded_row_bytes};
use super::page_map::{ChunkRange, PageMap};
use crate::error::Result;
use crate::file::SizedChunk;
use crate::query::Query;

/// About what a leaf takes in small allocations, for its reader and its arrays.
const LEAF_BYTES: usize = 2048;

pub(super) struct ChunkSet {
    /// In the order of their fields.
    pub(super) leaves: Vec<LeafChunk>,
    pub(super) batch_size: BatchSize,
}

pub(super) struct LeafChunk {
    /// The number that the caller gave to the field that it is in.
    pub(super) field: usize,
    /// Its number in the Parquet schema.
    column: usize,
    pub(super) chunk: Chunk,
    /// The bytes of its pages, decompressed.
    pub(super) page_bytes: u64,
    /// About how many bytes a row decodes to.
    pub(super) row_bytes: f64,
}

/// A leaf whose chunk is yet to be looked up.
struct WantedLeaf<'a> {
    field: usize,
    column: usize,
    data_type: &'a DataType,
    /// What a row takes even if it is null.
    least_bytes: usize,
}

impl ChunkSet {
    /// The chunks of `fields`, which come with ascending numbers.
    pub(super) fn new<'a>(
        query: &Query,
        row_group: usize,
        pages: &PageMap,
        fields: impl Iterator<Item = (usize, &'a Node)>,
    ) -> Result<Self> {
        let wanted = wanted_leaves(fields);
        ensure_room(wanted.len() * LEAF_BYTES)?;
        let mut leaves = Vec::with_capacity(wanted.len());
        let mut fixed_bytes = 0_usize;
        for WantedLeaf { field, column, data_type, least_bytes } in wanted {
            let width = query.footer().schema().column(column).type_length();
            fixed_bytes = fixed_bytes.saturating_add(least_bytes.max(width));

            let SizedChunk { mut chunk, uncompressed_bytes: page_bytes } =
                query.file.sized_chunk(row_group, column)?;
            chunk.locations = pages.locations(column);
            let row_bytes =
                decoded_row_bytes(&chunk, page_bytes, data_type).max(least_bytes as f64);
            leaves.push(LeafChunk { field, column, chunk, page_bytes, row_bytes });
        }
        query.file.limits().check_row(fixed_bytes)?;
        let batch_size = BatchSize::new(leaves.iter().map(|leaf| leaf.row_bytes), &query.options);
        Ok(Self { leaves, batch_size })
    }

    pub(super) fn ranges(&self) -> Vec<ChunkRange> {
        let range =
            |leaf: &LeafChunk| ChunkRange { column: leaf.column, bytes: leaf.chunk.range.clone() };
        self.leaves.iter().map(range).collect()
    }

    /// The chunks of `leaves`, each with the most bytes that it may add to a batch.
    pub(super) fn with_budgets(&self, leaves: &[LeafChunk]) -> Vec<(Chunk, usize)> {
        let budgeted =
            |leaf: &LeafChunk| (leaf.chunk.clone(), self.batch_size.budget(leaf.row_bytes));
        leaves.iter().map(budgeted).collect()
    }

    pub(super) fn leaves_of(&self, field: usize) -> &[LeafChunk] {
        let start = self.leaves.partition_point(|leaf| leaf.field < field);
        let end = self.leaves.partition_point(|leaf| leaf.field <= field);
        &self.leaves[start..end]
    }

    /// What a row of `field` takes in its pages, once they are decompressed.
    pub(super) fn page_bytes_per_row(&self, field: usize) -> f64 {
        let leaves = self.leaves_of(field).iter();
        leaves.map(|leaf| leaf.page_bytes as f64 / leaf.chunk.rows as f64).sum()
    }
}

fn wanted_leaves<'a>(fields: impl Iterator<Item = (usize, &'a Node)>) -> Vec<WantedLeaf<'a>> {
    let mut wanted = Vec::with_capacity(fields.size_hint().0);
    for (field, node) in fields {
        // Null lists of a fixed size take room that their pages give no sign of. It is counted
        // once, for the field's first leaf.
        let mut uncounted = least_bytes(node.field.data_type());
        leaves(node, &mut |leaf, column| {
            let data_type = leaf.field.data_type();
            wanted.push(WantedLeaf { field, column, data_type, least_bytes: uncounted });
            uncounted = 0;
        });
    }
    wanted
}
