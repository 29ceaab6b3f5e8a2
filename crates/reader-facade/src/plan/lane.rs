//! Fields that are decoded together.

use std::ops::Range;
use std::sync::Arc;

use lamella_column_reader::{Chunk, Reader, Selection, Workspace, leaves};

use super::sizes::{self, Sizes};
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
}

/// Divides `fields` of `row_group` into lanes, and says how many rows a window should have.
pub(super) fn divide(
    plan: &Plan,
    row_group: usize,
    fields: impl Iterator<Item = usize>,
) -> Result<(Vec<Lane>, usize)> {
    let mut columns = Vec::with_capacity(fields.size_hint().0);
    for field in fields {
        leaves(&plan.mapping.fields[field], &mut |leaf, column| {
            columns.push((field, column, leaf.field.data_type()))
        });
    }
    let mut chunks = Vec::with_capacity(columns.len());
    for (field, column, data_type) in columns {
        let (chunk, page_bytes) = plan.file.chunk(row_group, column)?;
        chunks.push((field, sizes::row_bytes(&chunk, page_bytes, data_type), chunk));
    }
    let sizes = Sizes::new(chunks.iter().map(|&(_, row_bytes, _)| row_bytes), &plan.options);
    let window_rows = sizes.window_rows(&plan.options);
    let rows = plan.file.footer().row_groups()[row_group].num_rows.min(window_rows as u64);
    let share = match plan.threads {
        1 => f64::INFINITY,
        threads => {
            (sizes.row_bytes / (threads as f64 * LANES_PER_THREAD)).max(LEAST_BYTES / rows as f64)
        }
    };

    let (mut lanes, mut rest) = (Vec::new(), &chunks[..]);
    while !rest.is_empty() {
        let (mut fields, mut len, mut bytes) = (Vec::new(), 0, 0.0);
        for field in rest.chunk_by(|a, b| a.0 == b.0) {
            bytes += field.iter().map(|&(_, row_bytes, _)| row_bytes).sum::<f64>();
            if len > 0 && (bytes > share || len + field.len() > MOST_LEAVES) {
                break;
            }
            fields.push(field[0].0);
            len += field.len();
        }
        let chunks = rest[..len]
            .iter()
            .map(|(_, row_bytes, chunk)| (chunk.clone(), sizes.budget(*row_bytes)));
        lanes.push(Lane { fields: fields.into(), chunks: chunks.collect(), reader: None });
        rest = &rest[len..];
    }
    Ok((lanes, window_rows))
}

impl Lane {
    /// The bytes of its chunks, before it has begun to read.
    pub(super) fn ranges(&self) -> impl Iterator<Item = Range<u64>> {
        self.chunks.iter().map(|(chunk, _)| chunk.range.clone())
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
                    let chunks = std::mem::take(&mut self.chunks);
                    self.reader.insert(Reader::new(
                        plan.input(),
                        plan.file.footer().schema(),
                        fields(),
                        chunks,
                    )?)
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
