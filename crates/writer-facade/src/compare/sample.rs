//! Reading some rows from all over a file.

use std::ops::Range;

use lamella::{ParquetFile, RecordBatch};
use lamella_column_writer::{Leaf, flatten};

use super::error::Error;
use super::report::SkippedColumn;

/// The sample is this many stretches of rows.
const STRETCHES: u64 = 4;
/// About the most that the sample's values take, in PLAIN.
pub(super) const SAMPLE_BYTES: usize = 4 << 20;

pub(super) struct Sample {
    pub batches: Vec<RecordBatch>,
    pub rows: u64,
    /// The mean size of a row's values in PLAIN, as the stretches suggest.
    pub row_bytes: f64,
}

impl Sample {
    /// At most `most_rows` of the columns numbered `leaves`.
    pub fn read(file: &ParquetFile, leaves: &[usize], most_rows: u64) -> Result<Self, Error> {
        let rows = file.footer().num_rows();
        let stored_bytes: u64 =
            leaves.iter().map(|&leaf| stored_size(file, leaf).uncompressed).sum();
        let fitting = (SAMPLE_BYTES as f64 / stored_bytes as f64 * rows as f64) as u64;
        let stretches = stretches(rows, most_rows.min(fitting), STRETCHES);

        let mut sample = Self { batches: Vec::new(), rows: 0, row_bytes: 0.0 };
        for stretch in &stretches {
            let row_bytes = sample.add_stretch(file, leaves, stretch.clone())?;
            sample.row_bytes += row_bytes / stretches.len() as f64;
        }
        if sample.rows == 0 { Err(Error::Empty) } else { Ok(sample) }
    }

    /// Adds `rows`, or fewer if they outweigh their share. A dictionary can make values far larger
    /// than the footer suggests. Returns the mean size of those that were added.
    fn add_stretch(
        &mut self,
        file: &ParquetFile,
        leaves: &[usize],
        rows: Range<u64>,
    ) -> Result<f64, Error> {
        let share = SAMPLE_BYTES / STRETCHES as usize;
        let scan = file.scan().leaves(leaves.iter().copied()).row_ranges([rows]);
        let mut taken_rows = 0;
        let mut taken_bytes = 0;
        for batch in scan.batch_bytes(share).threads(1).batches()? {
            let batch = batch?;
            let columns = columns_of(&batch);
            let weigh = |len| columns.iter().map(|leaf| leaf.weight(0..len)).sum::<usize>();
            let mut len = batch.num_rows();
            while len > 1 && taken_bytes + weigh(len) > 2 * share {
                len = len.div_ceil(2);
            }
            taken_rows += len;
            taken_bytes += weigh(len);
            self.batches.push(batch.slice(0, len));
            if len < batch.num_rows() || taken_bytes >= 2 * share {
                break;
            }
        }
        self.rows += taken_rows as u64;
        Ok(taken_bytes as f64 / taken_rows.max(1) as f64)
    }
}

fn columns_of(batch: &RecordBatch) -> Vec<Leaf> {
    let mut leaves = Vec::new();
    for (field, array) in batch.schema_ref().fields().iter().zip(batch.columns()) {
        // Writing the sample is what reports an array that cannot be written.
        let _ = flatten(field, array, &mut leaves);
    }
    leaves
}

/// About `wanted` of a file's `rows`, in up to `count` stretches that are spread evenly over it.
pub(super) fn stretches(rows: u64, wanted: u64, count: u64) -> Vec<Range<u64>> {
    let stride = rows.div_ceil(count).max(1);
    let len = wanted.div_ceil(count).clamp(1, stride);
    let margin = (stride - len) / 2;
    let starts = (0..count).map(|stretch| stretch * stride + margin).filter(|&start| start < rows);
    starts.map(|start| start..rows.min(start + len)).collect()
}

/// The size of all the chunks of one column.
#[derive(Clone, Copy, Default)]
pub(super) struct StoredSize {
    pub compressed: u64,
    pub uncompressed: u64,
}

pub(super) fn stored_size(file: &ParquetFile, leaf: usize) -> StoredSize {
    let footer = file.footer();
    let mut size = StoredSize::default();
    for chunk in (0..footer.row_groups().len()).flat_map(|group| footer.chunk_location(group, leaf))
    {
        // A damaged footer can state any size.
        let compressed = (chunk.range.end - chunk.range.start).min(file.source().len());
        size.compressed += compressed;
        size.uncompressed += chunk.uncompressed_size.clamp(compressed, compressed << 16);
    }
    size
}

/// What `attempt` makes of `leaves`. If it cannot read them all, those that it cannot read alone
/// are moved to `skipped` and it is given the rest.
pub(super) fn of_readable<T>(
    file: &ParquetFile,
    leaves: &mut Vec<usize>,
    skipped: &mut Vec<SkippedColumn>,
    attempt: impl Fn(&[usize]) -> Result<T, Error>,
) -> Result<T, Error> {
    let first_error = match attempt(leaves) {
        Err(Error::Read(error)) => error,
        outcome => return outcome,
    };
    leaves.retain(|&column| {
        let Err(Error::Read(error)) = attempt(&[column]) else { return true };
        if !skipped.iter().any(|known| known.column == column) {
            let name = file.footer().schema().column(column).path().join(".");
            skipped.push(SkippedColumn { column, name, reason: error.to_string() });
        }
        false
    });
    if leaves.is_empty() { Err(first_error.into()) } else { attempt(leaves) }
}
