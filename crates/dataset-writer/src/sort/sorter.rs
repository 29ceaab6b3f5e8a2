//! Taking in batches, and giving them back in order.

use std::fmt;

use arrow_array::RecordBatch;
use arrow_schema::Schema;
use lamella_writer::SortKey;

use super::keys::SortKeys;
use super::merge_runs::{SortedBatches, merge_runs};
use super::options::SorterOptions;
use super::order::order;
use super::run::{MOST_RUNS, Run, RunWriter};
use crate::error::{Error, Result};
use crate::row_buffer::{RowBuffer, take_rows};

/// A large batch is taken in by pieces of this many rows, so that it cannot overshoot the budget.
const PIECE_ROWS: usize = 1 << 16;
/// About what sorting takes for each row, beside the row itself.
const SORTING_BYTES: usize = 48;
/// With a larger run, strings could outgrow their 32-bit offsets.
const LARGEST_RUN: usize = 3 << 29;
/// About the size of the batches that are given back.
const OUTPUT_BYTES: usize = 16 << 20;

type Emit<'a> = &'a mut dyn FnMut(RecordBatch) -> Result<()>;

/// Sorts any number of rows in bounded memory. Rows with equal keys keep their order.
///
/// Keys compare as in Parquet: text by its bytes, categories by their values, and NaN after all
/// other floats.
pub struct Sorter {
    keys: SortKeys,
    options: SorterOptions,
    buffer: RowBuffer,
    /// In the order in which their rows came.
    runs: Vec<Run>,
    /// The most bytes that a row has taken, on average over one buffer.
    row_bytes: usize,
}

impl Sorter {
    /// A sorter of batches that have the columns of `schema`.
    pub fn new(schema: &Schema, keys: &[SortKey], options: SorterOptions) -> Result<Self> {
        if keys.is_empty() {
            return Err(Error::Option("a sort needs at least one column".into()));
        }
        Ok(Self::with_keys(SortKeys::resolve(keys, schema.fields())?, options))
    }

    pub(crate) fn with_keys(keys: SortKeys, options: SorterOptions) -> Self {
        Self { keys, options, buffer: RowBuffer::default(), runs: Vec::new(), row_bytes: 1 }
    }

    /// Adds the rows of `batch`.
    pub fn push(&mut self, batch: &RecordBatch) -> Result<()> {
        // The rest of the budget is for joining columns and for the batches that go out.
        let run_bytes = (self.options.memory_bytes / 4 * 3).min(LARGEST_RUN);
        for start in (0..batch.num_rows()).step_by(PIECE_ROWS) {
            self.buffer.push(&batch.slice(start, PIECE_ROWS.min(batch.num_rows() - start)))?;
            if self.buffer.bytes + self.buffer.rows * SORTING_BYTES >= run_bytes {
                self.spill()?;
            }
        }
        Ok(())
    }

    /// Passes all the rows to `emit`, in order. Dictionaries come back with 32-bit keys.
    pub fn finish(mut self, mut emit: impl FnMut(RecordBatch) -> Result<()>) -> Result<()> {
        if self.runs.is_empty() {
            return self.emit_buffer(&mut emit);
        }
        self.emit_merged(0, &mut emit)
    }

    fn spill(&mut self) -> Result<()> {
        self.add_run(0, Self::emit_buffer)?;
        // Merging only runs of one size keeps the number of passes over the rows logarithmic.
        while let Some(first) = self.runs.len().checked_sub(MOST_RUNS)
            && self.runs[first..].iter().all(|run| run.merges == self.runs[first].merges)
        {
            self.add_run(self.runs[first].merges + 1, |sorter, emit| {
                sorter.emit_merged(first, emit)
            })?;
        }
        Ok(())
    }

    /// Adds a run of the rows that `produce` emits, if there are any.
    fn add_run(
        &mut self,
        merges: usize,
        produce: impl FnOnce(&mut Self, Emit<'_>) -> Result<()>,
    ) -> Result<()> {
        let options = self.options;
        let mut writer = None;
        produce(self, &mut |batch| match &mut writer {
            None => writer.insert(RunWriter::new(&batch, &options)?).write(&batch),
            Some(writer) => writer.write(&batch),
        })?;
        if let Some(writer) = writer {
            self.runs.push(writer.finish(merges)?);
        }
        Ok(())
    }

    fn emit_buffer(&mut self, emit: Emit<'_>) -> Result<()> {
        self.note_row_bytes();
        self.sort_buffer((OUTPUT_BYTES / self.row_bytes).max(1))?.try_for_each(|it| emit(it?))
    }

    fn note_row_bytes(&mut self) {
        self.row_bytes = self.row_bytes.max(self.buffer.bytes / self.buffer.rows.max(1));
    }

    /// Takes out the rows that are in memory, in order and in batches of `batch_rows`.
    fn sort_buffer(&mut self, batch_rows: usize) -> Result<SortedBatches> {
        let threads = self.options.threads;
        let Some(batch) = self.buffer.join(threads)? else {
            return Ok(Box::new(std::iter::empty()));
        };
        let order = order(&batch, &self.keys, threads)?;
        Ok(Box::new((0..order.len()).step_by(batch_rows).map(move |start| {
            let numbers = order.slice(start, batch_rows.min(order.len() - start));
            Ok(take_rows(&batch, &numbers, threads)?)
        })))
    }

    /// Merges the runs from the position `first` on, and the rows that are still in memory.
    fn emit_merged(&mut self, first: usize, emit: Emit<'_>) -> Result<()> {
        self.note_row_bytes();
        let spilled = self.runs.split_off(first);
        // A step holds its rows three times: as they were read, joined, and sorted.
        let step_bytes = (self.options.memory_bytes / 8).min(2 * OUTPUT_BYTES);
        let held_rows = (step_bytes / (spilled.len() + 1) / self.row_bytes).max(2);
        let batch_rows = held_rows.div_ceil(2);
        let mut runs: Vec<SortedBatches> = Vec::new();
        for run in spilled {
            runs.push(Box::new(run.read(batch_rows)?));
        }
        runs.push(self.sort_buffer(batch_rows)?);
        merge_runs(runs, &self.keys, held_rows, self.options.threads, emit)
    }
}

impl fmt::Debug for Sorter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sorter").field("runs", &self.runs.len()).finish_non_exhaustive()
    }
}
