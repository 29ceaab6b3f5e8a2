//! Fields that are decoded together.

use std::sync::Arc;

use lamella_column_reader::{Chunk, Reader, Selection, Workspace};

use super::chunks::{Chunks, Leaf};
use super::{Piece, Plan};
use crate::Result;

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

impl Chunks {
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
            // Many small row groups keep the threads busy by themselves.
            threads if rows == group_rows && plan.splits.len() >= 4 * threads => f64::INFINITY,
            threads => (self.sizes.row_bytes / (threads as f64 * LANES_PER_THREAD))
                .max(LEAST_BYTES / rows as f64),
        };

        let mut lanes = Vec::new();
        let mut rest = &self.leaves[..];
        while !rest.is_empty() {
            let mut fields = Vec::new();
            let mut len = 0;
            let mut bytes = 0.0;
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
                    let schema = plan.file.footer().schema();
                    let chunks = std::mem::take(&mut self.chunks);
                    let mut reader = Reader::new(plan.input(), schema, fields(), chunks)?;
                    if self.shares_pages {
                        reader.share_pages(2 + (self.share * plan.threads as f64 * 1.5) as usize);
                    }
                    self.reader.insert(reader)
                }
            };
            window.inspect(|rows| reader.request(rows));
            let columns = reader.read(workspace)?;
            let rows = columns.rows();
            let weight = columns.weight();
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
