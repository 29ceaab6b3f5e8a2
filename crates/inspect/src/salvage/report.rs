//! What salvaging gets back, and what it does not.

use std::ops::Range;

use lamella::Footer;
use serde::Serialize;

use super::placement::Placement;
use super::ranges::{complement, merge};

/// The outcome. Rows are numbered through the damaged file, from 0.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Recovery {
    /// The rows that the file is known to have had.
    pub rows: u64,
    /// The rows that are handed out.
    pub recovered: u64,
    /// The rows that are left out.
    pub dropped: Vec<Range<u64>>,
    /// Each column's lost values.
    pub losses: Vec<Loss>,
    /// In a file with no footer, what follows the last row group that was found.
    pub tail: Option<Tail>,
    /// How many pages look sound but have no CRC to prove it.
    pub unchecked_pages: u64,
}

/// Rows for which a column has no value that can be trusted.
#[derive(Clone, Debug, Serialize)]
pub struct Loss {
    /// The rows.
    pub rows: Range<u64>,
    /// Their row group.
    pub row_group: usize,
    /// The leaf's path, joined by dots.
    pub column: String,
    /// The top-level field around it, all of which is null in those of the rows that are kept.
    pub field: String,
    /// What happened.
    pub cause: String,
}

/// An unknown number of rows, after all those that are counted.
#[derive(Clone, Debug, Serialize)]
pub struct Tail {
    /// What is left of them in the file.
    pub bytes: Range<u64>,
    /// Whether they are whole, but can be shared among the columns in more than one way.
    pub ambiguous: bool,
    /// Why they are not recovered.
    pub cause: String,
}

impl Recovery {
    /// Whether nothing is lost.
    pub fn is_complete(&self) -> bool {
        self.losses.is_empty() && self.tail.is_none()
    }

    /// Adds a row group, of which the rows `kept` are handed out.
    pub(super) fn add(
        &mut self,
        footer: &Footer,
        row_group: usize,
        columns: &[Placement],
        kept: &[Range<u64>],
    ) {
        let group = &footer.row_groups()[row_group];
        let in_file = |rows: &Range<u64>| group.first_row + rows.start..group.first_row + rows.end;
        self.recovered += kept.iter().map(|rows| rows.end - rows.start).sum::<u64>();
        let dropped = complement(kept.to_vec(), group.num_rows);
        // The rows dropped at the end of the row group before may join those at the start of this.
        let before = self.dropped.pop();
        self.dropped.extend(merge(before.into_iter().chain(dropped.iter().map(in_file))));
        for (column, placement) in footer.schema().columns().zip(columns) {
            for (rows, cause) in &placement.lost {
                self.losses.push(Loss {
                    rows: in_file(rows),
                    row_group,
                    column: column.path().join("."),
                    field: column.path()[0].into(),
                    cause: cause.clone(),
                });
            }
        }
    }
}
