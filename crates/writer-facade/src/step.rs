//! How many rows of a batch are encoded in one step.
//!
//! Between steps the writer ends a full row group and sees whether it has been cancelled, so a step
//! must fit the row group and take well under a second.

use std::ops::Range;

use lamella_column_writer::{Leaf, Settings};
use lamella_compression::{Codec, Compression};

/// Steps no longer than this keep the weighing of a vast batch in proportion.
const MOST_ROWS: usize = 1 << 16;
/// The most of one column in a step, if every codec is quick.
const QUICK_COLUMN_BYTES: usize = 8 << 20;
/// The same with a codec that may compress only a megabyte a second.
const SLOW_COLUMN_BYTES: usize = 512 << 10;

pub(crate) struct StepSize {
    column_bytes: usize,
}

pub(crate) struct Step {
    pub rows: Range<usize>,
    /// For each column, the [`Leaf::weight`] of the rows.
    pub weights: Vec<usize>,
}

impl StepSize {
    pub fn new(settings: &[Settings]) -> Self {
        let is_slow = settings.iter().any(|column| is_slow(column.compression));
        Self { column_bytes: if is_slow { SLOW_COLUMN_BYTES } else { QUICK_COLUMN_BYTES } }
    }

    /// The first of `offered`, at least one, that together weigh about `room` at most.
    pub fn choose(&self, leaves: &[Leaf], offered: Range<usize>, room: usize) -> Step {
        let room = room.max(1);
        let mut len = offered.len().min(MOST_ROWS).min(room);
        loop {
            let rows = offered.start..offered.start + len;
            let weights: Vec<_> = leaves.iter().map(|leaf| leaf.weight(rows.clone())).collect();
            let total: usize = weights.iter().sum();
            let heaviest = weights.iter().copied().max().unwrap_or(0);
            let parts = total.div_ceil(room).max(heaviest.div_ceil(self.column_bytes));
            if parts <= 1 || len == 1 {
                return Step { rows, weights };
            }
            len = len.div_ceil(parts);
        }
    }
}

fn is_slow(compression: Compression) -> bool {
    let level = compression.level().unwrap_or(0);
    match compression.codec() {
        Codec::Zstd => level > 9,
        Codec::Gzip => level > 6,
        _ => level > 5,
    }
}
