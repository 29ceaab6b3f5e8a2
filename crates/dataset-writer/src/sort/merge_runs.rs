//! Merging sorted runs, many rows at a time.
//!
//! The next rows of each run are held in memory. Of the runs that have more to come, one holds the
//! smallest last row. Every row up to that one is in memory, so all of those are taken out together
//! and sorted.

use std::cmp::Ordering;
use std::collections::VecDeque;

use arrow_array::RecordBatch;
use arrow_ord::ord::make_comparator;

use super::keys::SortKeys;
use super::order::order;
use crate::error::Result;
use crate::row_buffer::{RowBuffer, in_parallel, take_rows};

/// The rows of a run, from a file or from memory.
pub(super) type SortedBatches = Box<dyn Iterator<Item = Result<RecordBatch>> + Send>;

/// The rows of a run that have not been merged yet.
struct Cursor {
    /// No batch is empty.
    held: VecDeque<RecordBatch>,
    /// Absent once it has ended.
    unread: Option<SortedBatches>,
}

/// Passes the rows of `runs` to `emit`, in order. About `held_rows` of each run are in memory.
pub(super) fn merge_runs(
    runs: Vec<SortedBatches>,
    keys: &SortKeys,
    held_rows: usize,
    threads: usize,
    emit: &mut dyn FnMut(RecordBatch) -> Result<()>,
) -> Result<()> {
    let start = |run| Cursor { held: VecDeque::new(), unread: Some(run) };
    let mut cursors: Vec<_> = runs.into_iter().map(start).collect();
    let mut ready = RowBuffer::default();
    loop {
        in_parallel(&mut cursors, threads, |cursor| cursor.fill(held_rows))
            .collect::<Result<()>>()?;
        let bound = smallest_last_row(&cursors, keys)?;
        let mut contributors = 0;
        for (position, cursor) in cursors.iter_mut().enumerate() {
            let rows_before = ready.rows;
            // Rows that tie with the bound must wait if an earlier run may have more of them.
            let bound = bound.as_ref().map(|(run, row)| (row, position <= *run));
            cursor.take_up_to(bound, keys, &mut ready)?;
            contributors += usize::from(ready.rows > rows_before);
        }
        let Some(batch) = ready.join(threads)? else {
            return Ok(());
        };
        if contributors == 1 {
            emit(batch)?;
        } else {
            emit(take_rows(&batch, &order(&batch, keys, threads)?, threads)?)?;
        }
    }
}

/// The position of the run that limits the next step and its last row, unless all runs have ended.
fn smallest_last_row(cursors: &[Cursor], keys: &SortKeys) -> Result<Option<(usize, RecordBatch)>> {
    let mut smallest: Option<(usize, RecordBatch)> = None;
    for (position, cursor) in cursors.iter().enumerate() {
        let Some(batch) = cursor.held.back().filter(|_| cursor.unread.is_some()) else {
            continue;
        };
        let last = batch.slice(batch.num_rows() - 1, 1);
        let is_smaller = match &smallest {
            Some((_, earlier)) => compare_with(&last, earlier, keys)?(0).is_lt(),
            None => true,
        };
        if is_smaller {
            smallest = Some((position, last));
        }
    }
    Ok(smallest)
}

/// A function that compares a row of `batch` with the one row of `bound`.
fn compare_with(
    batch: &RecordBatch,
    bound: &RecordBatch,
    keys: &SortKeys,
) -> Result<impl Fn(usize) -> Ordering + use<>> {
    let mut comparators = Vec::new();
    for ((values, bound), key) in keys.values(batch)?.iter().zip(keys.values(bound)?).zip(&keys.0) {
        comparators.push(make_comparator(values, &bound, key.options)?);
    }
    Ok(move |row| {
        let mut orders = comparators.iter().map(|compare| compare(row, 0));
        orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    })
}

impl Cursor {
    fn fill(&mut self, rows: usize) -> Result<()> {
        while self.held.iter().map(RecordBatch::num_rows).sum::<usize>() < rows
            && let Some(unread) = &mut self.unread
        {
            match unread.next() {
                Some(batch) => self.held.push_back(batch?),
                None => self.unread = None,
            }
        }
        Ok(())
    }

    /// Moves to `ready` the rows before `bound`, and those that tie with it if it says so.
    fn take_up_to(
        &mut self,
        bound: Option<(&RecordBatch, bool)>,
        keys: &SortKeys,
        ready: &mut RowBuffer,
    ) -> Result<()> {
        while let Some(batch) = self.held.pop_front() {
            let rows = batch.num_rows();
            let taken = match bound {
                Some((bound, takes_ties)) => {
                    let compare = compare_with(&batch, bound, keys)?;
                    leading_rows(rows, |row| {
                        compare(row).is_lt() || takes_ties && compare(row).is_eq()
                    })
                }
                None => rows,
            };
            if taken > 0 {
                ready.push(&batch.slice(0, taken))?;
            }
            if taken < rows {
                self.held.push_front(batch.slice(taken, rows - taken));
                break;
            }
        }
        Ok(())
    }
}

/// How many of `rows` pass `test`, given that those come first.
fn leading_rows(rows: usize, test: impl Fn(usize) -> bool) -> usize {
    let mut unknown = 0..rows;
    while !unknown.is_empty() {
        let middle = unknown.start.midpoint(unknown.end);
        if test(middle) { unknown.start = middle + 1 } else { unknown.end = middle }
    }
    unknown.start
}
