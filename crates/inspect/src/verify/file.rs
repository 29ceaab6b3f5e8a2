//! Putting the checks of the footer and of each chunk together.

use super::checked::CheckedChunk;
use super::report::{Finding, Report};
use super::row_size;
use crate::Inspector;
use crate::model::Region;

/// What is kept of the chunks of one task, for the report and for the checks between chunks.
#[derive(Default)]
struct TaskOutcome {
    findings: Vec<Finding>,
    /// The chunks that are in a group, each with its [`CheckedChunk::occurrences`].
    nested: Vec<NestedChunk>,
    regions: Vec<Region>,
    pages: u64,
    checksums: u64,
}

struct NestedChunk {
    row_group: usize,
    column: usize,
    occurrences: Vec<u64>,
}

impl Inspector {
    /// Reads and checks every byte that the footer refers to, on up to `threads` threads. 0 means
    /// one for each core.
    pub fn verify(&self, threads: usize) -> Report {
        let mut findings = self.check_footer();
        let row_limit = self.file().chunk_input().limits.row_bytes as u64;
        let mut outcomes = self.check_chunks(threads, |outcome: &mut TaskOutcome, chunk| {
            let column = self.footer().schema().column(chunk.column);
            if row_size::upper_bound(&chunk, column) > row_limit {
                outcome.findings.extend(self.check_row_sizes(chunk.row_group, chunk.column));
            }
            outcome.add(chunk);
        });
        for outcome in &mut outcomes {
            findings.append(&mut outcome.findings);
        }

        let nested: Vec<_> = outcomes.iter().flat_map(|outcome| &outcome.nested).collect();
        for (before, chunk) in nested.iter().zip(nested.iter().skip(1)) {
            if before.row_group == chunk.row_group && before.column + 1 == chunk.column {
                findings.extend(self.check_neighbours(
                    chunk.row_group,
                    chunk.column,
                    &before.occurrences,
                    &chunk.occurrences,
                ));
            }
        }
        let regions = outcomes.iter().flat_map(|outcome| &outcome.regions);
        findings.extend(self.check_regions(regions.collect()));

        findings.sort_by_key(|finding| (finding.row_group, finding.column));
        Report {
            pages: outcomes.iter().map(|outcome| outcome.pages).sum(),
            checksums: outcomes.iter().map(|outcome| outcome.checksums).sum(),
            ..Report::of(findings)
        }
    }
}

impl TaskOutcome {
    fn add(&mut self, chunk: CheckedChunk) {
        for page in chunk.parsed_pages() {
            self.pages += 1;
            self.checksums += u64::from(page.layout.crc.is_some());
        }
        let CheckedChunk { row_group, column, findings, occurrences, regions, .. } = chunk;
        self.findings.extend(findings);
        self.regions.extend(regions.into_iter().flatten());
        if !occurrences.is_empty() {
            self.nested.push(NestedChunk { row_group, column, occurrences });
        }
    }
}
