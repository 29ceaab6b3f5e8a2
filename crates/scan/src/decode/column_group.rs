//! Fields that are decoded together, by one thread at a time.

use std::sync::Arc;

use lamella_column_reader::{Chunk, Reader, Selection, Workspace};

use super::chunk_set::{ChunkSet, LeafChunk};
use super::context::Context;
use super::partial_batch::PartialBatch;
use crate::error::Result;

/// More leaves than this would push each other's state out of the cache.
const MOST_LEAVES: usize = 32;
/// With this many groups for each thread, no thread waits long for the others.
const GROUPS_PER_THREAD: usize = 4;
/// A group with less to decode in a window spends too much of its time being scheduled.
const LEAST_WINDOW_BYTES: f64 = (64 << 10) as f64;

/// Some top-level fields of one row group.
pub(crate) struct ColumnGroup {
    /// Their positions among the returned fields.
    fields: Arc<[usize]>,
    /// Each leaf's chunk and its budget of bytes, until the reader is made.
    chunks: Vec<(Chunk, usize)>,
    reader: Option<Reader>,
    /// Its share of the row group's work, by the bytes of its pages.
    share: f64,
    /// How many pages of each leaf idle threads may load ahead of it.
    pages_offered: Option<usize>,
    /// About how many bytes all its rows decode to.
    pub(crate) decoded_bytes: usize,
}

impl ColumnGroup {
    /// Divides the fields of `chunks` into groups, but for those that are `decoded_elsewhere`.
    pub(super) fn divide(
        context: &Context,
        mut chunks: ChunkSet,
        decoded_elsewhere: &[usize],
    ) -> Vec<Self> {
        chunks.leaves.retain(|leaf| !decoded_elsewhere.contains(&leaf.field));
        let Some(rows) = chunks.leaves.first().map(|leaf| leaf.chunk.rows) else {
            return Vec::new();
        };
        let most_row_bytes = most_row_bytes(context, &chunks, rows);
        let all_page_bytes = page_bytes(&chunks.leaves);

        let mut groups = Vec::new();
        let mut rest = &chunks.leaves[..];
        while !rest.is_empty() {
            let (leaves, later) = rest.split_at(leaves_in_first_group(rest, most_row_bytes));
            groups.push(Self {
                fields: by_field(leaves).map(|field| field[0].field).collect(),
                chunks: chunks.with_budgets(leaves),
                reader: None,
                share: page_bytes(leaves) / all_page_bytes,
                pages_offered: None,
                decoded_bytes: (row_bytes(leaves) * rows as f64) as usize,
            });
            rest = later;
        }
        if context.threads > 1 {
            // The longest step starts first, so that the others end during it.
            groups.sort_by(|a, b| b.share.total_cmp(&a.share));
        }
        groups
    }

    /// Says that every row of the row group will be read. If this group would then hold the others
    /// up, idle threads may load its pages for it.
    pub(super) fn expect_every_row(&mut self, threads: usize) {
        self.pages_offered = pages_to_offer(self.share, threads);
    }

    /// Whether rows of its last window are left, because they did not fit one batch.
    pub(crate) fn has_pending_rows(&self) -> bool {
        self.reader.as_ref().is_some_and(|reader| reader.pending() > 0)
    }

    /// Decodes as many rows as fit a batch: of a new `window`, or else of those that are pending.
    pub(crate) fn read(
        &mut self,
        context: &Context,
        window: Option<Selection>,
        workspace: &mut Workspace,
    ) -> Result<PartialBatch> {
        self.decode(context, window, workspace).map_err(|error| context.query().column_error(error))
    }

    fn decode(
        &mut self,
        context: &Context,
        window: Option<Selection>,
        workspace: &mut Workspace,
    ) -> Result<PartialBatch, lamella_column_reader::Error> {
        let query = context.query();
        let nodes = || self.fields.iter().map(|&field| &query.output.fields()[field]);
        let reader = match &mut self.reader {
            Some(reader) => reader,
            None => {
                let schema = query.footer().schema();
                let chunks = std::mem::take(&mut self.chunks);
                let mut reader = Reader::new(context.page_input(), schema, nodes(), chunks)?;
                if let Some(depth) = self.pages_offered {
                    reader.share_pages(depth);
                }
                self.reader.insert(reader)
            }
        };
        if let Some(rows) = window {
            reader.request(&rows);
        }
        let columns = reader.read(workspace)?;
        Ok(PartialBatch {
            rows: columns.rows(),
            bytes: columns.weight(),
            fields: self.fields.clone(),
            arrays: columns.into_arrays(nodes())?,
        })
    }
}

/// How many pages idle threads may load ahead of a reader that has this `share` of the work, if it
/// would hold them up.
pub(super) fn pages_to_offer(share: f64, threads: usize) -> Option<usize> {
    let threads_worth = share * threads as f64;
    (threads > 1 && threads_worth > 2.0 / 3.0).then(|| 2 + (threads_worth * 1.5) as usize)
}

/// The most that a row of one group should decode to, so that every thread has work.
fn most_row_bytes(context: &Context, chunks: &ChunkSet, group_rows: u64) -> f64 {
    if context.threads == 1 {
        return f64::INFINITY;
    }
    let wanted_groups = context.threads * GROUPS_PER_THREAD;
    let window_rows = group_rows.min(chunks.batch_size.window_rows(group_rows) as u64);
    // Many small row groups keep the threads busy by themselves.
    if window_rows == group_rows && context.plan.row_groups.len() >= wanted_groups {
        return f64::INFINITY;
    }
    let even_share = chunks.batch_size.row_bytes / wanted_groups as f64;
    even_share.max(LEAST_WINDOW_BYTES / window_rows as f64)
}

/// A group has whole fields, and at least one.
fn leaves_in_first_group(leaves: &[LeafChunk], most_row_bytes: f64) -> usize {
    let mut count = 0;
    let mut bytes = 0.0;
    for field in by_field(leaves) {
        bytes += row_bytes(field);
        if count > 0 && (bytes > most_row_bytes || count + field.len() > MOST_LEAVES) {
            break;
        }
        count += field.len();
    }
    count
}

fn by_field(leaves: &[LeafChunk]) -> impl Iterator<Item = &[LeafChunk]> {
    leaves.chunk_by(|a, b| a.field == b.field)
}

fn row_bytes(leaves: &[LeafChunk]) -> f64 {
    leaves.iter().map(|leaf| leaf.row_bytes).sum()
}

fn page_bytes(leaves: &[LeafChunk]) -> f64 {
    leaves.iter().map(|leaf| leaf.page_bytes as f64).sum()
}
