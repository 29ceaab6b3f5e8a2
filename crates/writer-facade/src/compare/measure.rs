//! Writing rows to see how large they get and how long that takes.

use std::io;
use std::time::Instant;

use lamella::{Footer, ParquetFile, RecordBatch};

use super::error::Error;
use super::sample::{stored_size, stretches};
use crate::options::Options;
use crate::writer::Writer;

/// The most that is encoded to estimate a file's size, in PLAIN. It is enough to fill a row group,
/// so that dictionaries pay off as they would in the whole file.
const ESTIMATE_BYTES: f64 = (192 << 20) as f64;
/// A file with more than that is estimated from this many stretches of rows.
const ESTIMATE_STRETCHES: u64 = 32;
/// Shorter work is timed twice.
const TRUSTED_SECONDS: f64 = 0.01;

/// `batches` as a file in memory.
pub(super) fn write(batches: &[RecordBatch], options: &Options) -> Result<ParquetFile, Error> {
    Ok(ParquetFile::from_bytes(encode(batches, options)?)?)
}

fn encode(batches: &[RecordBatch], options: &Options) -> Result<Vec<u8>, Error> {
    let schema = batches.first().ok_or(Error::Empty)?.schema();
    let mut writer = Writer::new(Vec::new(), schema, &options.clone().threads(1))?;
    for batch in batches {
        writer.write(batch)?;
    }
    Ok(writer.into_inner()?)
}

/// The size of each column's pages.
pub(super) fn column_sizes(footer: &Footer) -> Vec<u64> {
    let size = |column| {
        let groups = 0..footer.row_groups().len();
        let chunks = groups.flat_map(|group| footer.chunk_location(group, column));
        chunks.map(|chunk| chunk.range.end - chunk.range.start).sum()
    };
    (0..footer.schema().num_columns()).map(size).collect()
}

pub(super) struct Timed {
    pub column_sizes: Vec<u64>,
    pub write_seconds: f64,
    pub read_seconds: f64,
}

/// Writes `batches` and reads them back, on one thread.
pub(super) fn timed(batches: &[RecordBatch], options: &Options) -> Result<Timed, Error> {
    let (bytes, write_seconds) = quickest(|| encode(batches, options))?;
    let file = ParquetFile::from_bytes(bytes)?;
    let ((), read_seconds) = quickest(|| {
        for batch in file.scan().threads(1).batches()? {
            batch?;
        }
        Ok(())
    })?;
    Ok(Timed { column_sizes: column_sizes(file.footer()), write_seconds, read_seconds })
}

/// Does `work`, and once more if it is too short for one timing to be trusted.
fn quickest<T>(work: impl Fn() -> Result<T, Error>) -> Result<(T, f64), Error> {
    let start = Instant::now();
    let outcome = work()?;
    let mut seconds = start.elapsed().as_secs_f64();
    if seconds < TRUSTED_SECONDS {
        let start = Instant::now();
        work()?;
        seconds = seconds.min(start.elapsed().as_secs_f64());
    }
    Ok((outcome, seconds))
}

/// The size that a file would have if it were written anew.
pub(super) struct Estimate {
    /// For each of the columns that were written.
    pub column_sizes: Vec<u64>,
    /// The footer, the indexes, the Bloom filters, and the other columns as they are now.
    pub other_bytes: u64,
}

impl Estimate {
    /// Writes the columns numbered `leaves`, whose rows take about `row_bytes` in PLAIN. It is exact
    /// if they are small enough to be written whole.
    pub fn new(
        file: &ParquetFile,
        leaves: &[usize],
        row_bytes: f64,
        options: &Options,
    ) -> Result<Self, Error> {
        let rows = file.footer().num_rows();
        let affordable = (ESTIMATE_BYTES / row_bytes) as u64;
        let mut scan = file.scan().leaves(leaves.iter().copied());
        if affordable < rows {
            scan = scan.row_ranges(stretches(rows, affordable, ESTIMATE_STRETCHES));
        }
        let mut writer = Writer::new(io::sink(), scan.schema()?, options)?;
        for batch in scan.batches()? {
            writer.write(&batch?)?;
        }
        let finished = writer.close()?;
        let footer = Footer::parse(finished.footer.into()).map_err(crate::error::Error::from)?;

        let scale = rows as f64 / finished.summary.rows.max(1) as f64;
        let scaled = |bytes: u64| (bytes as f64 * scale) as u64;
        let sizes = column_sizes(&footer);
        // The schema and the key-value metadata are there once, however many rows there are.
        let entries = footer.key_values();
        let values = entries.iter().filter_map(|entry| entry.value);
        let fixed_bytes: u64 = values.map(|value| value.len() as u64).sum();
        let growing_bytes = finished.summary.bytes - sizes.iter().sum::<u64>() - fixed_bytes;
        let all_columns = 0..file.footer().schema().num_columns();
        let left_out = all_columns.filter(|column| leaves.binary_search(column).is_err());
        let left_out_bytes: u64 = left_out.map(|column| stored_size(file, column).compressed).sum();
        Ok(Self {
            column_sizes: sizes.into_iter().map(scaled).collect(),
            other_bytes: fixed_bytes + scaled(growing_bytes) + left_out_bytes,
        })
    }

    pub fn total(&self) -> u64 {
        self.other_bytes + self.column_sizes.iter().sum::<u64>()
    }

    /// The total if each column changed as a sample of it did, from `before` to `after`.
    pub fn total_after(&self, before: &[u64], after: &[u64]) -> u64 {
        let mut total = self.other_bytes as f64;
        for ((&size, &before), &after) in self.column_sizes.iter().zip(before).zip(after) {
            total += size as f64 * after as f64 / before.max(1) as f64;
        }
        total.round() as u64
    }
}
