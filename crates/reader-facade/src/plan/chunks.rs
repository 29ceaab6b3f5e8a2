//! The column chunks that one row group's read draws on.

use std::mem::take;
use std::ops::Range;

use lamella_arrow_mapping::Node;
use lamella_column_reader::{Chunk, ensure_room, least_bytes, leaves};

use super::Plan;
use super::sizes::{self, Sizes};
use crate::Result;
use crate::filter::PageMap;

/// About what a leaf takes in small allocations, for its reader and its arrays.
const LEAF_BYTES: usize = 2048;

/// The leaves of some fields in one row group, with estimates of their sizes.
pub(crate) struct Chunks {
    pub(super) leaves: Vec<Leaf>,
    pub(super) sizes: Sizes,
}

pub(super) struct Leaf {
    pub(super) field: usize,
    column: usize,
    pub(super) row_bytes: f64,
    pub(super) page_bytes: u64,
    pub(super) chunk: Chunk,
}

impl Chunks {
    /// The chunks of `fields`, which come with ascending numbers.
    pub(crate) fn new<'a>(
        plan: &Plan,
        row_group: usize,
        pages: &PageMap,
        fields: impl Iterator<Item = (usize, &'a Node)>,
    ) -> Result<Self> {
        let mut columns = Vec::with_capacity(fields.size_hint().0);
        for (field, node) in fields {
            // Null lists of a fixed size take room that their pages give no sign of.
            let mut least = least_bytes(node.field.data_type());
            leaves(node, &mut |leaf, column| {
                columns.push((field, column, leaf.field.data_type(), take(&mut least)))
            });
        }
        ensure_room(columns.len() * LEAF_BYTES)?;
        let mut leaves = Vec::with_capacity(columns.len());
        let mut fixed = 0_usize;
        for (field, column, data_type, least) in columns {
            let width = plan.file.footer().schema().column(column).type_length();
            fixed = fixed.saturating_add(least.max(width));
            let (chunk, page_bytes) = pages.chunk(plan, row_group, column)?;
            let row_bytes = sizes::row_bytes(&chunk, page_bytes, data_type).max(least as f64);
            leaves.push(Leaf { field, column, row_bytes, page_bytes, chunk });
        }
        plan.file.limits().check_row(fixed)?;
        Ok(Self {
            sizes: Sizes::new(leaves.iter().map(|leaf| leaf.row_bytes), &plan.options),
            leaves,
        })
    }

    /// How many rows a window should have.
    pub(crate) fn window_rows(&self, plan: &Plan) -> usize {
        self.sizes.window_rows(&plan.options)
    }

    /// Each leaf's number and bytes.
    pub(crate) fn ranges(&self) -> Vec<(usize, Range<u64>)> {
        self.leaves.iter().map(|leaf| (leaf.column, leaf.chunk.range.clone())).collect()
    }

    /// The chunks of `field`, each with its budget of bytes.
    pub(crate) fn budgeted(&self, field: usize) -> Vec<(Chunk, usize)> {
        self.of(field).map(|leaf| (leaf.chunk.clone(), self.sizes.budget(leaf.row_bytes))).collect()
    }

    /// What a row of `field` takes in its pages, once they are decompressed.
    pub(crate) fn stored_row_bytes(&self, field: usize) -> f64 {
        self.of(field).map(|leaf| leaf.page_bytes as f64 / leaf.chunk.rows as f64).sum()
    }

    fn of(&self, field: usize) -> impl Iterator<Item = &Leaf> {
        let first = self.leaves.partition_point(|leaf| leaf.field < field);
        self.leaves[first..].iter().take_while(move |leaf| leaf.field == field)
    }
}
