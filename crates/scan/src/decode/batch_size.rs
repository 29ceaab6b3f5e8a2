//! How many rows a batch has. The sizes are estimates from the footer, and a wrong one costs only speed.

use std::sync::OnceLock;

use arrow_schema::DataType;
use lamella_column_reader::Chunk;

use crate::options::ScanOptions;

/// Below 16 KiB, building an array costs more than filling it.
const LEAST_ARRAY_BYTES: f64 = (16 << 10) as f64;
/// Above 256 KiB, a longer array saves less than it loses by leaving the second-level cache.
const MOST_ARRAY_BYTES: f64 = (256 << 10) as f64;
/// A filter leaves only a part of a window's rows, so its windows may be this many times as long.
const FILTERED_GROWTH: f64 = 4.0;
const MOST_ROWS: usize = 64 << 10;
/// The bytes of a string's view.
const VIEW_BYTES: f64 = 16.0;

/// A batch of this size stays in the cache of any processor.
const LEAST_CACHED_BYTES: usize = 1 << 20;
/// A larger batch is no quicker, however large the cache, and with its pages it outgrows the pool.
const MOST_CACHED_BYTES: usize = 6 << 20;

/// About how many bytes a row of `chunk` takes as `data_type`, if its pages hold `page_bytes`.
pub(super) fn decoded_row_bytes(chunk: &Chunk, page_bytes: u64, data_type: &DataType) -> f64 {
    let entries = chunk.entries.max(chunk.rows) as f64;
    let bytes = match (data_type, data_type.primitive_width()) {
        (_, Some(width)) => entries * width as f64,
        (DataType::Boolean | DataType::Null, _) => entries,
        (&DataType::FixedSizeBinary(width), _) => entries * f64::from(width.max(1)),
        _ => entries * VIEW_BYTES + page_bytes as f64,
    };
    bytes / chunk.rows as f64
}

/// How the bytes of a row group's batches are shared out among its leaves.
pub(super) struct BatchSize {
    /// The estimate for a row of all the leaves.
    pub(super) row_bytes: f64,
    leaves: f64,
    most_array_bytes: f64,
    most_bytes: f64,
    most_rows: Option<usize>,
}

impl BatchSize {
    /// The sizes for leaves whose rows take `row_bytes` each.
    pub(super) fn new(
        row_bytes: impl ExactSizeIterator<Item = f64>,
        options: &ScanOptions,
    ) -> Self {
        let growth = if options.is_filtered() { FILTERED_GROWTH } else { 1.0 };
        Self {
            most_array_bytes: MOST_ARRAY_BYTES * growth,
            leaves: row_bytes.len().max(1) as f64,
            row_bytes: row_bytes.sum(),
            most_bytes: options.batch_bytes as f64,
            most_rows: options.batch_rows,
        }
    }

    /// The rows of a window, in a row group of `group_rows`. They fill at most half the bytes
    /// allowed, so that uneven rows seldom cut a batch short.
    pub(super) fn window_rows(&self, group_rows: u64) -> usize {
        let rows = self.most_rows.unwrap_or_else(|| self.rows_in_cache(group_rows));
        rows.min(self.rows_in(self.most_bytes / 2.0)).max(1)
    }

    /// A leaf's share of a batch's bytes: half by its estimate, and half the same for all leaves.
    pub(super) fn budget(&self, row_bytes: f64) -> usize {
        let share = (row_bytes / self.row_bytes + 1.0 / self.leaves) / 2.0;
        (self.most_bytes * share) as usize
    }

    fn rows_in_cache(&self, group_rows: u64) -> usize {
        // Asking the processor is slow in a virtual machine, and a small row group need not.
        if group_rows as f64 * self.row_bytes <= LEAST_CACHED_BYTES as f64 {
            return MOST_ROWS;
        }
        let least = LEAST_ARRAY_BYTES * self.leaves;
        let most = self.most_array_bytes * self.leaves;
        let bytes = (cached_batch_bytes() as f64).clamp(least, most);
        nearest_power_of_two(self.rows_in(bytes).clamp(1, MOST_ROWS))
    }

    fn rows_in(&self, bytes: f64) -> usize {
        (bytes / self.row_bytes.max(0.001)) as usize
    }
}

fn nearest_power_of_two(number: usize) -> usize {
    1 << (number * 4 / 3).ilog2()
}

/// How large a batch can be, and still be in a fast cache when the caller gets it.
fn cached_batch_bytes() -> usize {
    static BYTES: OnceLock<usize> = OnceLock::new();
    *BYTES.get_or_init(|| fast_cache_bytes().clamp(LEAST_CACHED_BYTES, MOST_CACHED_BYTES))
}

/// AMD's L3 cache belongs to a few cores, and is nearly as quick as their L2. Intel's is shared by
/// the whole chip and is much slower, so there a batch should stay in L2.
#[cfg(target_arch = "x86_64")]
fn fast_cache_bytes() -> usize {
    const CACHE_SIZES: u32 = 0x8000_0006;
    let sizes = std::arch::x86_64::__cpuid(CACHE_SIZES);
    let level_2 = (sizes.ecx >> 16) as usize * 1024;
    // Only AMD fills in this register.
    let level_3 = (sizes.edx >> 18) as usize * (512 << 10);
    level_2.max(level_3 / 16 * 3)
}

/// Other processors do not tell. Arm's servers have 1 or 2 MiB of L2 for each core.
#[cfg(not(target_arch = "x86_64"))]
fn fast_cache_bytes() -> usize {
    2 << 20
}
