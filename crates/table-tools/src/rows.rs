//! The last rows, and rows chosen at random.

use std::collections::HashSet;

use arrow_array::{RecordBatch, UInt64Array};
use arrow_schema::SchemaRef;
use arrow_select::take::take_record_batch;
use lamella::{DatasetBatches, DatasetScan, Result};

/// The scan of the last `rows` of `scan`, which must have no offset or limit of its own.
pub fn tail(scan: DatasetScan, rows: u64) -> Result<DatasetScan> {
    let all = scan.count()?;
    Ok(scan.offset(all.saturating_sub(rows)))
}

/// `rows` of the rows of `scan`, or all if there are fewer, in the table's order. Each is as likely
/// as any other, and the same `seed` gives the same rows. The scan may choose rows only by a filter.
///
/// Without a filter, only the pages that hold those rows are read.
pub fn sample(scan: DatasetScan, rows: u64, seed: Option<u64>) -> Result<Sample> {
    let all = scan.count()?;
    if rows >= all {
        return Ok(Sample { batches: scan.batches()?, picker: None });
    }
    let mut random = seed.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed);
    let chosen = choose(rows, all, &mut random);
    if !scan.scan_options().is_filtered() {
        let batches = scan.rows(chosen.into_iter().map(|row| row..row + 1)).batches()?;
        return Ok(Sample { batches, picker: None });
    }
    let batches = scan.limit(chosen.last().map_or(0, |last| last + 1)).batches()?;
    Ok(Sample { batches, picker: Some(Picker { chosen, rows_passed: 0 }) })
}

/// The batches of a [`sample`].
pub struct Sample {
    batches: DatasetBatches,
    /// Under a filter, the chosen rows are counted among those that pass it.
    picker: Option<Picker>,
}

struct Picker {
    chosen: Vec<u64>,
    rows_passed: u64,
}

impl Sample {
    /// The schema of each batch.
    pub fn schema(&self) -> SchemaRef {
        self.batches.schema()
    }
}

impl Iterator for Sample {
    type Item = Result<RecordBatch>;

    fn next(&mut self) -> Option<Self::Item> {
        let batch = self.batches.next()?;
        match &mut self.picker {
            Some(picker) => Some(batch.and_then(|batch| picker.pick(&batch))),
            None => Some(batch),
        }
    }
}

impl Picker {
    fn pick(&mut self, batch: &RecordBatch) -> Result<RecordBatch> {
        let start = self.rows_passed;
        self.rows_passed += batch.num_rows() as u64;
        let chosen_before = |end| self.chosen.partition_point(|&row| row < end);
        let in_batch = &self.chosen[chosen_before(start)..chosen_before(self.rows_passed)];
        let places = UInt64Array::from_iter_values(in_batch.iter().map(|row| row - start));
        Ok(take_record_batch(batch, &places)?)
    }
}

/// `count` different numbers below `all`, in order, by Floyd's algorithm.
fn choose(count: u64, all: u64, random: &mut fastrand::Rng) -> Vec<u64> {
    let mut chosen = HashSet::new();
    for highest in all - count..all {
        if !chosen.insert(random.u64(..=highest)) {
            chosen.insert(highest);
        }
    }
    let mut chosen = Vec::from_iter(chosen);
    chosen.sort_unstable();
    chosen
}
