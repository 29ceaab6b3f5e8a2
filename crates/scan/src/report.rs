//! What a scan skipped, as a plain value.

use std::fmt;
use std::ops::Range;

/// A part of a file that can rule out rows without their being decoded.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Pruner {
    /// The footer's bounds, counts and bounding boxes, for row groups.
    Statistics,
    /// Bloom filters, for row groups.
    BloomFilter,
    /// The column index, for pages, and the offset index to find them by.
    PageIndex,
    /// Dictionaries, for row groups that hold no other values.
    Dictionary,
}

impl Pruner {
    /// All of them, in the order in which they are asked.
    pub const ALL: [Self; 4] =
        [Self::Statistics, Self::BloomFilter, Self::PageIndex, Self::Dictionary];
}

/// The work that a scan did, and the work that it avoided.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Explanation {
    /// The filter, as SQL.
    pub filter: Option<String>,
    /// The rows of the file.
    pub file_rows: u64,
    /// The rows that the scan returned.
    pub rows_returned: u64,
    /// The size of the file.
    pub file_bytes: u64,
    /// The bytes read, with the footer and the indexes. One that was read twice counts once.
    pub bytes_read: u64,
    /// The dictionary and data pages that were decoded.
    pub pages_decoded: u64,
    /// Each row group that the filter was applied to.
    pub row_groups: Vec<GroupReport>,
}

/// What became of one row group.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct GroupReport {
    /// Its position in the file.
    pub row_group: usize,
    /// Its rows, or those of them that were asked for by number.
    pub rows: u64,
    /// The pruners that were asked, until nothing was left to ask.
    pub steps: Vec<PruningStep>,
    /// The rows that they left to be read, counted within the row group.
    pub rows_left: Vec<Range<u64>>,
    /// The rows found to match. A limit may end the search.
    pub rows_matched: u64,
}

/// What one pruner made of one row group.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct PruningStep {
    /// Which one.
    pub pruner: Pruner,
    /// The rows that it ruled out.
    pub rows_skipped: u64,
    /// Its answer for each condition that it was asked about.
    pub findings: Vec<Finding>,
}

/// One pruner's answer for one condition.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Finding {
    /// The condition's column, as a path joined by dots.
    pub column: String,
    /// The answer.
    pub outcome: Outcome,
}

/// What a pruner can say of a condition.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Outcome {
    /// No row passes.
    NoRow,
    /// Every row passes, so none is tested.
    EveryRow,
    /// Some rows may pass.
    Undecided,
    /// No row passes in some pages.
    Pages {
        /// How many such pages there are.
        ruled_out: usize,
        /// The data pages of the column chunk.
        of: usize,
    },
    /// It could not be asked, for this reason.
    Unusable(String),
}

impl GroupReport {
    /// The rows that the pruners ruled out.
    pub fn rows_skipped(&self) -> u64 {
        self.steps.iter().map(|step| step.rows_skipped).sum()
    }
}

impl fmt::Display for Pruner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Statistics => "statistics",
            Self::BloomFilter => "Bloom filter",
            Self::PageIndex => "page index",
            Self::Dictionary => "dictionary",
        })
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoRow => f.write_str("no row matches"),
            Self::EveryRow => f.write_str("every row matches"),
            Self::Undecided => f.write_str("some rows may match"),
            Self::Pages { ruled_out, of } => write!(f, "rules out {ruled_out} of {of} pages"),
            Self::Unusable(reason) => write!(f, "not used: {reason}"),
        }
    }
}
