//! What checking a chunk leaves behind, for the report and for salvaging.

use std::ops::Range;

use lamella_column_reader::Page;

use super::report::{Finding, Severity};
use super::tally::Tally;
use crate::model::Region;

/// What became of a chunk.
#[derive(Default)]
pub(crate) struct CheckedChunk {
    pub row_group: usize,
    pub column: usize,
    /// In the order of their bytes. Empty if the chunk cannot be read at all.
    pub pages: Vec<CheckedPage>,
    /// The quirks come first.
    pub findings: Vec<Finding>,
    /// The pages that its offset index lists, if they tile it.
    pub index: Option<Vec<lamella_page_index::Page>>,
    /// Whether its pages have another number of entries than the footer states.
    pub miscounted: bool,
    /// See [`Tally::occurrences`]. Empty unless every page is sound.
    pub occurrences: Vec<u64>,
    pub regions: [Option<Region>; 4],
}

/// A page, or damaged bytes that should be pages.
pub(crate) struct CheckedPage {
    pub bytes: Range<u64>,
    /// `None` where no header parses.
    pub page: Option<Page>,
    /// What it holds, or why that is not known. A dictionary page holds no entries.
    pub tally: Result<Tally, String>,
    /// What the file says elsewhere that these values contradict. Only a CRC can tell which is right.
    pub contradiction: Option<String>,
}

impl CheckedChunk {
    /// The pages whose headers parse.
    pub fn parsed_pages(&self) -> impl Iterator<Item = &Page> {
        self.pages.iter().filter_map(|checked| checked.page.as_ref())
    }

    /// Adds a finding. A writer's quirk tends to be in every page, so it is noted once for a chunk.
    pub(super) fn note(&mut self, finding: Finding) {
        if finding.severity != Severity::Quirk {
            self.findings.push(finding);
            return;
        }
        let mut quirks = self.findings.iter().take_while(|noted| noted.severity == Severity::Quirk);
        if !quirks.any(|noted| noted.code == finding.code) {
            self.findings.insert(0, finding);
        }
    }

    /// Adds a finding that something claimed of the pages at these `positions` is not so.
    pub(super) fn contradict(&mut self, positions: Range<usize>, finding: Finding) {
        let pages = &mut self.pages[positions];
        if finding.is_error() {
            for page in pages.iter_mut() {
                page.contradiction.get_or_insert_with(|| finding.message.clone());
            }
        }
        let finding = match pages {
            [CheckedPage { page: Some(page), .. }] => finding.in_page(page),
            _ => finding,
        };
        self.note(finding);
    }
}

impl CheckedPage {
    /// Whether its first entry continues a row of the page before.
    pub fn starts_inside_row(&self) -> bool {
        self.tally.as_ref().is_ok_and(|tally| tally.starts_inside_row)
    }
}
