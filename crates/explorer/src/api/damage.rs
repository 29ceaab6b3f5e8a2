//! Scanning past the parts of a file that cannot be read.

use std::collections::BTreeSet;

use lamella::{ParquetFile, Scan};
use serde::Serialize;

use crate::error::Result;

/// After this many failures, a scan is given up.
const MOST_FAILURES: usize = 64;

/// Why some values are not shown.
#[derive(Clone, PartialEq, Serialize)]
pub(super) struct Obstacle {
    pub message: String,
    pub needs_key: bool,
    /// The row group that was left out because of it. Otherwise a column was.
    pub row_group: Option<usize>,
}

impl Obstacle {
    pub fn of(error: &lamella::Error) -> Self {
        let message = error.to_string();
        // The page is about one file, so its name says nothing.
        let file = error.place().file.as_ref().map(|name| format!("{name}: "));
        let message = message.strip_prefix(&file.unwrap_or_default()).unwrap_or(&message);
        Self { message: message.into(), needs_key: error.needs_key(), row_group: None }
    }
}

/// What `run` makes of a scan of `leaves`, and what had to be left out for it to succeed.
///
/// A column that fails is left out, with its whole top-level field. If it fails all the same, since
/// a filter tests it, so is the row group that it fails in.
pub(super) fn scan_what_is_readable<T>(
    file: &ParquetFile,
    mut leaves: BTreeSet<usize>,
    run: impl Fn(Scan) -> lamella::Result<T>,
) -> Result<(T, Vec<Obstacle>)> {
    let mut row_groups: Vec<_> = (0..file.footer().row_groups().len()).collect();
    let mut obstacles: Vec<Obstacle> = Vec::new();
    loop {
        let scan = file.scan().leaves(leaves.iter().copied());
        let error = match run(scan.row_groups(row_groups.iter().copied())) {
            Ok(outcome) => return Ok((outcome, obstacles)),
            Err(error) if obstacles.len() >= MOST_FAILURES => return Err(error.into()),
            Err(error) => error,
        };
        let mut obstacle = Obstacle::of(&error);
        if !remove_field(&mut leaves, file, error.place().column.as_deref()) {
            // Without its key a column fails in every row group.
            let failed = error.place().row_group.filter(|_| !obstacle.needs_key);
            let Some(position) = row_groups.iter().position(|&group| Some(group) == failed) else {
                return Err(error.into());
            };
            obstacles.retain(|earlier| earlier.message != obstacle.message);
            obstacle.row_group = Some(row_groups.remove(position));
        }
        obstacles.push(obstacle);
    }
}

/// Removes the top-level field that has the leaf at `path`. Returns whether any of it was there.
fn remove_field(leaves: &mut BTreeSet<usize>, file: &ParquetFile, path: Option<&str>) -> bool {
    let schema = file.footer().schema();
    let before = leaves.len();
    for field in schema.root().children() {
        let columns = field.column_range();
        let is_at_path = |column| Some(schema.column(column).path().join(".").as_str()) == path;
        if columns.clone().any(is_at_path) {
            leaves.retain(|leaf| !columns.contains(leaf));
        }
    }
    leaves.len() < before
}
