//! Fields that are decoded together.

use std::ops::Range;
use std::sync::Arc;

use lamella_arrow_mapping::Node;
use lamella_column_reader::{Chunk, Reader, Selection, Workspace, leaves};

use super::sizes::{self, Sizes};
use super::{Piece, Plan};
use crate::Result;
use crate::filter::PageMap;

/// More leaves than this would push each other's state out of the cache.
const MOST_LEAVES: usize = 32;
/// With this many lanes for each thread, no thread waits long for the others.
const LANES_PER_THREAD: f64 = 4.0;
/// A lane with less to do in a window spends too much of its time being scheduled.
const LEAST_BYTES: f64 = (64 << 10) as f64;

/// Some top-level fields of one row group.
pub(crate) struct Lane {
    /// Their positions in the batch.
    fields: Arc<[usize]>,
    /// Each leaf's chunk and its budget of bytes, until the reader is made.
    chunks: Vec<(Chunk, usize)>,
    reader: Option<Reader>,
    /// Its share of the row group's work, by the bytes of its pages.
    share: f64,
    shares_pages: bool,
    /// About how many bytes it decodes to.
    pub(crate) bytes: usize,
}

/// The leaves of some fields in one row group, with estimates of their sizes.
pub(crate) struct Chunks {
    leaves: Vec<Leaf>,
    sizes: Sizes,
}

struct Leaf {
    field: usize,
    column: usize,
    row_bytes: f64,
    page_bytes: u64,
    chunk: Chunk,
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
            leaves(node, &mut |leaf, column| columns.push((field, column, leaf.field.data_type())));
        }
        let mut leaves = Vec::with_capacity(columns.len());
        for (field, column, data_type) in columns {
            let (chunk, page_bytes) = pages.chunk(plan, row_group, column)?;
            let row_bytes = sizes::row_bytes(&chunk, page_bytes, data_type);
            leaves.push(Leaf { field, column, row_bytes, page_bytes, chunk });
        }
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

    /// Divides the fields into lanes, but for those that are `decoded` elsewhere.
    pub(super) fn into_lanes(mut self, plan: &Plan, decoded: &[usize]) -> Vec<Lane> {
        self.leaves.retain(|leaf| !decoded.contains(&leaf.field));
        let group_rows = self.leaves.first().map_or(1, |leaf| leaf.chunk.rows);
        let rows = group_rows.min(self.window_rows(plan) as u64);
        let stored =
            |leaves: &[Leaf]| leaves.iter().map(|leaf| leaf.page_bytes as f64).sum::<f64>();
        let all_stored = stored(&self.leaves);
        let share = match plan.threads {
            1 => f64::INFINITY,
            threads => (self.sizes.row_bytes / (threads as f64 * LANES_PER_THREAD))
                .max(LEAST_BYTES / rows as f64),
        };

        let (mut lanes, mut rest) = (Vec::new(), &self.leaves[..]);
        while !rest.is_empty() {
            let (mut fields, mut len, mut bytes) = (Vec::new(), 0, 0.0);
            for field in rest.chunk_by(|a, b| a.field == b.field) {
                bytes += field.iter().map(|leaf| leaf.row_bytes).sum::<f64>();
                if len > 0 && (bytes > share || len + field.len() > MOST_LEAVES) {
                    break;
                }
                fields.push(field[0].field);
                len += field.len();
            }
            let chunks = rest[..len]
                .iter()
                .map(|leaf| (leaf.chunk.clone(), self.sizes.budget(leaf.row_bytes)));
            let row_bytes: f64 = rest[..len].iter().map(|leaf| leaf.row_bytes).sum();
            lanes.push(Lane {
                fields: fields.into(),
                chunks: chunks.collect(),
                reader: None,
                share: stored(&rest[..len]) / all_stored,
                shares_pages: false,
                bytes: (row_bytes * group_rows as f64) as usize,
            });
            rest = &rest[len..];
        }
        if plan.threads > 1 {
            // The longest step starts first, so that the others end during it.
            lanes.sort_by(|a, b| b.share.total_cmp(&a.share));
        }
        lanes
    }
}

impl Lane {
    /// Says that every row of the row group will be read, so that idle threads can load the pages
    /// of a lane that would hold the others up.
    pub(super) fn reads_all(&mut self, plan: &Plan) {
        self.shares_pages = plan.threads > 1 && self.share * 3.0 * plan.threads as f64 > 2.0;
    }

    /// Whether rows of its last window are left, because they did not fit one batch.
    pub(crate) fn has_pending(&self) -> bool {
        self.reader.as_ref().is_some_and(|reader| reader.pending() > 0)
    }

    /// Reads from the `window`, or else from what is pending.
    pub(crate) fn read(
        &mut self,
        plan: &Plan,
        window: Option<&Selection>,
        workspace: &mut Workspace,
    ) -> Result<Piece> {
        let fields = || self.fields.iter().map(|&field| &plan.mapping.fields[field]);
        let mut read = || {
            let reader = match &mut self.reader {
                Some(reader) => reader,
                None => {
                    let (schema, chunks) =
                        (plan.file.footer().schema(), std::mem::take(&mut self.chunks));
                    let mut reader = Reader::new(plan.input(), schema, fields(), chunks)?;
                    if self.shares_pages {
                        reader.share_pages(2 + (self.share * plan.threads as f64 * 1.5) as usize);
                    }
                    self.reader.insert(reader)
                }
            };
            window.inspect(|rows| reader.request(rows));
            let columns = reader.read(workspace)?;
            let (rows, weight) = (columns.rows(), columns.weight());
            Ok(Piece {
                rows,
                fields: self.fields.clone(),
                arrays: columns.into_arrays(fields())?,
                weight,
            })
        };
        read().map_err(|error| plan.column_error(error))
    }
}
