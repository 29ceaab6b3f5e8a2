//! Each column's nulls, least and greatest value, distinct values and stored size.
//!
//! These come from the values themselves. A footer's statistics may be missing, cut short or wrong,
//! and counting distinct values takes a read of each one anyway.

mod bytes;
mod columns;
mod distinct;
mod numbers;
mod tally;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::FieldRef;
use lamella::{DatasetScan, Result};
use lamella_workers::{map_in_order, thread_count};

use self::columns::{ColumnTree, add_array, add_stored_sizes};
use self::tally::Tally;

/// What [`stats`] finds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TableStats {
    /// The rows that were read.
    pub rows: u64,
    /// Each column, followed by the fields inside it.
    pub columns: Vec<ColumnStats>,
}

/// One column, or one field inside a column.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ColumnStats {
    /// The names from the top. A list holds an `element`, and a map a `key` and a `value`.
    pub path: Vec<String>,
    /// Its type.
    pub field: FieldRef,
    /// The values that are not null.
    pub values: u64,
    /// The nulls. A field of a null struct is null, and a null list has no elements.
    pub nulls: u64,
    /// The NaNs, which `min` and `max` leave out.
    pub nans: u64,
    /// The least value, as an array of one, if the type has an order. Text is ordered by its bytes.
    pub min: Option<ArrayRef>,
    /// The greatest value.
    pub max: Option<ArrayRef>,
    /// An estimate of the distinct values, usually within 2%. A nested type has none.
    pub distinct: Option<u64>,
    /// Its compressed bytes in all files that were read, whatever rows a filter kept.
    pub stored_bytes: u64,
}

impl ColumnStats {
    /// The path, joined by dots.
    pub fn name(&self) -> String {
        self.path.join(".")
    }
}

/// Reads all that `scan` returns, and sums up each column.
pub fn stats(scan: DatasetScan) -> Result<TableStats> {
    let mut stored_sizes = HashMap::new();
    for (_, file_scan) in scan.scans()? {
        add_stored_sizes(file_scan?.file(), &mut stored_sizes)?;
    }
    let threads = thread_count(scan.scan_options().threads);
    let batches = scan.batches()?;
    let trees: Arc<[_]> = batches.schema().fields().iter().map(ColumnTree::of_column).collect();
    let nodes: Vec<_> = trees.iter().flat_map(ColumnTree::nodes).collect();

    // A job takes whichever set of tallies is free, so there are as many sets as busy threads.
    let idle_tallies = Arc::new(Mutex::new(Vec::<Vec<Tally>>::new()));
    let add_batch = {
        let idle_tallies = idle_tallies.clone();
        let trees = trees.clone();
        let node_count = nodes.len();
        move |batch: Result<RecordBatch>| -> Result<u64> {
            let batch = batch?;
            let idle = idle_tallies.lock().unwrap_or_else(PoisonError::into_inner).pop();
            let mut tallies = idle.unwrap_or_else(|| vec![Tally::default(); node_count]);
            let mut remaining = tallies.iter_mut();
            for (tree, array) in trees.iter().zip(batch.columns()) {
                add_array(tree, array, None, 0, &mut remaining);
            }
            idle_tallies.lock().unwrap_or_else(PoisonError::into_inner).push(tallies);
            Ok(batch.num_rows() as u64)
        }
    };
    let rows = map_in_order(batches, threads, 2 * threads - 1, add_batch).sum::<Result<u64>>()?;

    let all_tallies = idle_tallies.lock().unwrap_or_else(PoisonError::into_inner);
    let mut columns = Vec::new();
    for (place, node) in nodes.into_iter().enumerate() {
        let mut tally = Tally::default();
        for tallies in all_tallies.iter() {
            tally.merge(&tallies[place]);
        }
        let (min, max) = tally.bounds(&node.field)?.unzip();
        columns.push(ColumnStats {
            path: node.path.clone(),
            field: node.field.clone(),
            values: tally.values,
            nulls: tally.nulls,
            nans: tally.nans,
            min,
            max,
            distinct: node.children.is_empty().then(|| tally.distinct.estimate().min(tally.values)),
            stored_bytes: stored_sizes.get(&node.path).copied().unwrap_or(0),
        });
    }
    Ok(TableStats { rows, columns })
}
