//! Estimates from the footer, which size batches and balance lanes. A wrong one costs only speed.

use arrow_schema::DataType;
use lamella_column_reader::Chunk;

use crate::scan::Options;

/// By default a batch is about this large, so that it is still in cache when the caller gets it.
const CACHED_BYTES: f64 = (12 << 20) as f64;
/// But its arrays should be large enough to be worth building, and gain nothing past a point.
const ARRAY_BYTES: [f64; 2] = [(16 << 10) as f64, (1 << 20) as f64];
const MOST_ROWS: usize = 64 << 10;

/// About how many bytes a row of `chunk` takes as `data_type`, if its pages hold `page_bytes`.
pub(super) fn row_bytes(chunk: &Chunk, page_bytes: u64, data_type: &DataType) -> f64 {
    let rows = chunk.rows as f64;
    let entries = chunk.entries.max(chunk.rows) as f64;
    match (data_type, data_type.primitive_width()) {
        (_, Some(width)) => entries * width as f64 / rows,
        (DataType::Boolean | DataType::Null, _) => entries / rows,
        (&DataType::FixedSizeBinary(width), _) => entries * f64::from(width.max(1)) / rows,
        _ => (entries * 16.0 + page_bytes as f64) / rows,
    }
}

/// How the bytes of a row group's batches are shared out.
pub(super) struct Sizes {
    /// The estimate for a row of all the leaves.
    pub(super) row_bytes: f64,
    leaves: f64,
    batch_bytes: f64,
}

impl Sizes {
    pub(super) fn new(row_bytes: impl ExactSizeIterator<Item = f64>, options: &Options) -> Self {
        Self {
            leaves: row_bytes.len().max(1) as f64,
            row_bytes: row_bytes.sum(),
            batch_bytes: options.batch_bytes as f64,
        }
    }

    /// The rows of a window. They fill at most half the bytes allowed, so that uneven rows seldom
    /// cut a batch short.
    pub(super) fn window_rows(&self, options: &Options) -> usize {
        let rows_in = |bytes: f64| (bytes / self.row_bytes.max(0.001)) as usize;
        let [least, most] = ARRAY_BYTES.map(|bytes| bytes * self.leaves);
        let cached = || rows_in(CACHED_BYTES.clamp(least, most)).clamp(1, MOST_ROWS);
        let rows = rows_in(self.batch_bytes / 2.0).max(1);
        options.batch_rows.unwrap_or_else(|| 1 << (cached() * 4 / 3).ilog2()).min(rows)
    }

    /// A leaf's share of a batch: half by its estimate, and half the same for all.
    pub(super) fn budget(&self, row_bytes: f64) -> usize {
        (self.batch_bytes / 2.0 * (row_bytes / self.row_bytes + 1.0 / self.leaves)) as usize
    }
}
