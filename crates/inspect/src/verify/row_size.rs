//! Whether a chunk has a row that is over the limit `row_bytes`.
//!
//! Only a scan knows what a row weighs once decoded. So the pages' tallies give a generous upper
//! bound, and the few chunks whose bound is over the limit are scanned.

use lamella::{ColumnError, ErrorKind};
use lamella_schema::Column;

use super::checked::CheckedChunk;
use super::report::Finding;
use crate::Inspector;

/// The most bytes that an entry takes beyond its stored value: a 256-bit decimal and a level.
const ENTRY_BYTES: u64 = 33;

/// No row of `chunk` takes more bytes than this.
pub(super) fn upper_bound(chunk: &CheckedChunk, column: Column) -> u64 {
    let entry_bytes = ENTRY_BYTES + column.type_length() as u64;
    if column.max_repetition() == 0 {
        // A value is no longer than the page that holds it.
        let pages = chunk.parsed_pages();
        return entry_bytes + pages.map(|page| page.layout.len as u64).max().unwrap_or(0);
    }
    let tallies = chunk.pages.iter().flat_map(|checked| &checked.tally);
    tallies
        .map(|tally| tally.entries.saturating_mul(entry_bytes).saturating_add(tally.value_bytes))
        .fold(0, u64::saturating_add)
}

impl Inspector {
    /// Scans one chunk, and reports the first row that the scan refuses as too large.
    pub(super) fn check_row_sizes(&self, row_group: usize, column: usize) -> Option<Finding> {
        let scan = self.file().scan().row_groups([row_group]).leaves([column]).threads(1);
        let error = match scan.batches() {
            Ok(mut batches) => batches.find_map(Result::err)?,
            Err(error) => error,
        };
        // Any other failure has been found in its page.
        let ErrorKind::Column(cause @ ColumnError::Limit { .. }) = error.kind() else {
            return None;
        };
        let finding = Finding::error("limit", cause.to_string());
        let leaf = self.footer().schema().column(column);
        Some(Finding { row_group: Some(row_group), ..finding.in_column(leaf) })
    }
}
